import { Options } from '../../core/options';
import type { SecretSource } from '../../core/source';
import { jsonField } from '../../core/transforms';
import type { Blocks } from '../../terraform/blocks';
import { call, get, not, template, type Expr, type Term } from '../../terraform/expression';
import { storeSource, type Reading } from '../read';
import { NOT_BLANK } from '../store';
import { VAULT, vaultPlace, vaultEntry, open, type VaultLocation, type VaultPlace } from './store';

/** Options of `SecretValue.vault`. */
export interface VaultOptions extends VaultLocation {
  /** The key in the secret. It must hold text, a number or a boolean. */
  readonly field: string;
  /** @default - the current version, so a rotation lands with the next apply */
  readonly version?: number;
}

/** `deeper` leads further into a field that holds an object. */
export function vaultSource(given: VaultOptions, deeper: readonly string[] = []): SecretSource {
  const known = ['mount', 'path', 'field', 'version', 'namespace', 'provider'] as const;
  const options = new Options('SecretValue.vault', given, known);
  const place = vaultPlace(options);
  options.text('field', NOT_BLANK);
  const pinned = options.optionalNumber('version', 1);
  const document = storeSource(vaultEntry(place, options.provider(VAULT)), [pinned ?? null], (blocks) => {
    if (pinned) return read(blocks, place, pinned, pinned);
    const { mount, path, namespace } = place;
    const block = blocks.data('vault_kv_secret', 'version', { path: template(mount, '/metadata/', path), namespace });
    const metadata = call('nonsensitive', get(block, 'data'));
    const current = call('tonumber', get(metadata, 'current_version'));
    // A secret that is removed and made again counts from 1 again.
    return read(blocks, place, current, [current, get(metadata, 'created_time')]);
  });
  return jsonField(document, [given.field, ...deeper]);
}

function read(blocks: Blocks, place: VaultPlace, number: Term, version: Term): Reading {
  // For a deleted version, the provider gives Vault's answer in place of the fields.
  const isDeleted = (json: Expr): Expr => call('can', get(call('jsondecode', json), 'metadata', 'deletion_time'));
  const message = template(
    'needs ',
    vaultEntry(place).label,
    ', whose version is deleted. Undelete it or write a new one.',
  );
  return {
    value: open(blocks, place, number),
    version,
    shownVersion: number,
    checks: (json) => [{ condition: not(isDeleted(json)), message }],
  };
}
