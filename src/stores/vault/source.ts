import { Options } from '../../core/options';
import type { SecretSource } from '../../core/source';
import { entryField } from '../../core/transforms';
import type { Blocks } from '../../terraform/blocks';
import { call, get, not, op, template, when, type Expr, type Term } from '../../terraform/expression';
import type { StackSupport } from '../../terraform/stack-support';
import { tracksPinnedVersion } from '../pinned';
import { storeSource, withRevision, type Reading } from '../read';
import { NOT_BLANK, type Entry } from '../store';
import { checkedMount } from './mount';
import { VAULT, vaultPlace, vaultEntry, open, type VaultLocation, type VaultPlace } from './store';

/** Says which secret of Vault to read. */
export interface VaultEntryOptions extends VaultLocation {
  /**
   * The number of one version to pin.
   *
   * @default - the current version, so a rotation lands with the next apply
   */
  readonly version?: number;
  /**
   * The version of the KV engine, 1 or 2. Version 1 needs a `revision`.
   *
   * @default 2
   */
  readonly kvVersion?: number;
  /**
   * Change it to deliver the secret again. KV version 1 needs it, because its secrets have no versions.
   *
   * @default - only a new version of the secret is delivered
   */
  readonly revision?: number | string;
}

/** Options of `SecretValue.vault`. */
export interface VaultOptions extends VaultEntryOptions {
  /** The key in the secret. An object or a list arrives as JSON. */
  readonly field: string;
}

const ENTRY_OPTIONS = ['mount', 'path', 'version', 'kvVersion', 'revision', 'namespace', 'provider'] as const;

/** `deeper` leads further into a field that holds an object. */
export function vaultSource(given: VaultOptions, deeper: readonly string[] = []): SecretSource {
  const options = new Options('SecretValue.vault', given, [...ENTRY_OPTIONS, 'field']);
  const whole = document(options, given);
  options.text('field', NOT_BLANK);
  return entryField(whole, [given.field, ...deeper]);
}

/** All fields of a secret as one JSON object. `factory` names the call in errors. */
export function vaultDocument(factory: string, given: VaultEntryOptions): SecretSource {
  return document(new Options(factory, given, ENTRY_OPTIONS), given);
}

function document(options: Options<VaultEntryOptions>, given: VaultEntryOptions): SecretSource {
  const place = vaultPlace(options);
  const entry = vaultEntry(place, options.provider(VAULT));
  const pinned = options.optionalNumber('version', 1);
  const revision = options.revision();
  const { kvVersion = 2 } = given;
  if (kvVersion !== 1 && kvVersion !== 2) options.fail('kvVersion', 'must be 1 or 2.');
  if (kvVersion === 1 && pinned) options.fail('version', 'does not exist in KV version 1. Give a revision.');
  if (kvVersion === 1 && !revision) {
    options.fail('revision', 'is required for KV version 1. Give { revision: 1 } and raise it after each rotation.');
  }
  const source =
    kvVersion === 1
      ? storeSource(entry, [null, 'kv1'], (blocks, support) => readKv1(blocks, support, entry, place))
      : storeSource(entry, [pinned ?? null], (blocks, support) => readKv2(blocks, support, entry, place, pinned));
  return withRevision(source, revision);
}

function readKv1(blocks: Blocks, support: StackSupport, entry: Entry, place: VaultPlace): Reading {
  const { mount, path, namespace } = place;
  const body = { path: template(mount, '/', path), namespace, depends_on: [checkedMount(support, entry, place, 1)] };
  return { value: get(blocks.ephemeral('vault_generic_secret', 'value', body), 'data_json'), version: null };
}

function readKv2(blocks: Blocks, support: StackSupport, entry: Entry, place: VaultPlace, pinned?: Expr): Reading {
  // A version that only the apply knows puts every read off until then, when the mount may be new as well.
  const isLate = pinned !== undefined && pinned.kind !== 'literal';
  const dependsOn = isLate ? undefined : [checkedMount(support, entry, place, 2)];
  const lookUp = (): Expr => {
    const path = template(place.mount, '/metadata/', place.path);
    const body = {
      path: isLate ? when(op(pinned, '>', 0), path, null) : path,
      namespace: place.namespace,
      depends_on: dependsOn,
    };
    return call('nonsensitive', get(blocks.data('vault_kv_secret', 'version', body), 'data'));
  };
  const read = (number: Term, version: Term): Reading => ({
    value: open(blocks, place, number, dependsOn),
    version,
    shownVersion: number,
    checks: (json) => [
      {
        // For a deleted version, the provider gives Vault's answer in place of the fields.
        condition: not(call('can', get(call('jsondecode', json), 'metadata', 'deletion_time'))),
        message: template('needs ', entry.label, ', whose version is deleted. Undelete it or write a new one.'),
      },
    ],
  });
  if (pinned && !tracksPinnedVersion(support, entry)) return read(pinned, pinned);
  const metadata = lookUp();
  const number = pinned ?? call('tonumber', get(metadata, 'current_version'));
  // A secret that is removed and made again counts from 1 again.
  return read(number, [number, get(metadata, 'created_time')]);
}
