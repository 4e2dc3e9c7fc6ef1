import { call, get, not, template, type Expr, type Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import type { SecretSource } from '../value/source';
import { jsonField } from '../value/transforms';
import { Options } from './options';
import { storeSource, type Reading } from './read';
import { NOT_BLANK, type Blocks, type Entry, type Store, type StoreOptions } from './store';

/** Names a secret of Vault's KV engine, version 2. */
export interface VaultLocation extends StoreOptions {
  /** Where the engine is mounted, such as `secret`. */
  readonly mount: string;
  /** The secret's path under the mount, without `data/`. */
  readonly path: string;
  /** @default - the provider's namespace */
  readonly namespace?: string;
}

/** Options of `SecretValue.vault`. */
export interface VaultOptions extends VaultLocation {
  /** The key in the secret. It must hold text, a number or a boolean. */
  readonly field: string;
  /** @default - the current version, so a rotation lands with the next apply */
  readonly version?: number;
}

export const VAULT: Store = {
  id: 'vault',
  provider: 'vault',
  requirement: { source: 'hashicorp/vault', version: '>= 5.9.0, < 6.0.0' },
  install: 'npm install @cdktf/provider-vault, then new VaultProvider(...)',
};

export const VAULT_PATH: readonly Rule[] = [
  {
    pattern: /^[^/\r\n]+(\/[^/\r\n]+)*$/,
    message: "must be names joined by '/', with no '/' at either end, such as apps/db.",
  },
  {
    pattern: /(^|\/)\.\.?(\/|$)/,
    forbidden: true,
    message: "must not have '.' or '..' as a name. Give the full path.",
  },
];

export interface VaultPlace {
  readonly mount: Expr;
  readonly path: Expr;
  readonly namespace?: Expr;
}

export function vaultPlace(options: Options<VaultLocation>): VaultPlace {
  return {
    mount: options.text('mount', ...VAULT_PATH),
    path: options.text('path', ...VAULT_PATH),
    namespace: options.optionalText('namespace', NOT_BLANK),
  };
}

export function vaultEntry({ mount, path, namespace }: VaultPlace, provider?: Entry['provider']): Entry {
  const name = template(mount, '/', path);
  return { store: VAULT, provider, place: [name, namespace ?? null], label: template('the Vault secret ', name) };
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

/** Gives the secret's fields as JSON. */
function read(blocks: Blocks, place: VaultPlace, number: Term, version: Term): Reading {
  const { mount, path, namespace } = place;
  const block = blocks.ephemeral(
    'vault_generic_secret',
    'value',
    { path: template(mount, '/data/', path), version: number, namespace },
    'vault_kv_secret_v2 cannot read a secret in which any field is not text.',
  );
  // For a deleted version, the provider gives Vault's answer in place of the fields.
  const isDeleted = (json: Expr): Expr => call('can', get(call('jsondecode', json), 'metadata', 'deletion_time'));
  const message = template(
    'needs ',
    vaultEntry(place).label,
    ', whose version is deleted. Undelete it or write a new one.',
  );
  return { value: get(block, 'data_json'), version, checks: (json) => [{ condition: not(isDeleted(json)), message }] };
}
