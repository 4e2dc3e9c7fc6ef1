import { nested, noted } from '../terraform/body';
import { call, get, not, object, ref, template, when, type Expr, type Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import type { SecretSource } from '../value/source';
import { jsonField } from '../value/transforms';
import { Options } from './options';
import { storeSource, type Reading } from './read';
import { NOT_BLANK, type Blocks, type Entry, type Store, type StoreOptions } from './store';
import { ENTRY, lifecycleOf, type Destination, type Stored, type Write } from './write';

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

/** Options of `SecretDestination.vault`. */
export interface VaultDestinationOptions extends VaultLocation {
  /**
   * The secret's one field.
   *
   * @default - the keys of a PushSecret's `values`
   */
  readonly field?: string;
}

export const VAULT: Store = {
  id: 'vault',
  provider: 'vault',
  requirement: { source: 'hashicorp/vault', version: '>= 5.9.0, < 6.0.0' },
  lowestVersion: '5.8.0',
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

function vaultPlace(options: Options<VaultLocation>): VaultPlace {
  return {
    mount: options.text('mount', ...VAULT_PATH),
    path: options.text('path', ...VAULT_PATH),
    namespace: options.optionalText('namespace', NOT_BLANK),
  };
}

function vaultEntry({ mount, path, namespace }: VaultPlace, provider?: Entry['provider']): Entry {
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
function open(blocks: Blocks, { mount, path, namespace }: VaultPlace, version: Term): Expr {
  const body = { path: template(mount, '/data/', path), version, namespace };
  const comment = 'Not vault_kv_secret_v2, which cannot read a secret in which any field is not text.';
  return get(blocks.ephemeral('vault_generic_secret', 'value', body, comment), 'data_json');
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
    checks: (json) => [{ condition: not(isDeleted(json)), message }],
  };
}

export function checkedVaultDestination(given: VaultDestinationOptions): Destination {
  const options = new Options('SecretDestination.vault', given, ['mount', 'path', 'field', 'namespace', 'provider']);
  return vaultDestination(vaultPlace(options), options.optionalText('field', NOT_BLANK), options.provider(VAULT));
}

export function vaultDestination(place: VaultPlace, field?: Expr, provider?: Entry['provider']): Destination {
  return {
    entry: vaultEntry(place, provider),
    settings: [],
    holdsFields: { option: 'field', field, keyRule: NOT_BLANK },
    write: (blocks, request) => write(blocks, place, request),
    readBack:
      field && ((blocks, version) => call('try', get(call('jsondecode', open(blocks, place, version)), field), '')),
  };
}

function write(blocks: Blocks, { mount, path, namespace }: VaultPlace, request: Write): Stored {
  const secret = { mount, name: path, namespace, data_json_wo: call('jsonencode', request.value) };
  const first = blocks.resource(
    'vault_kv_secret_v2',
    'first',
    {
      ...secret,
      data_json_wo_version: 1,
      options: when(request.overwrite, null, object({ cas: 0 })),
      depends_on: request.dependsOn,
      lifecycle: nested({ ignore_changes: [ref('options')] }),
    },
    'Writes once, and fails if the secret exists. One resource cannot do both: it would send cas = 0 with each update.',
  );
  const resource = blocks.resource('vault_kv_secret_v2', ENTRY, {
    ...secret,
    data_json_wo_version: noted('The value is sent only when this changes.', request.revision),
    depends_on: [first],
    lifecycle: lifecycleOf(request.protection),
  });
  const metadata = (name: string): Expr => get(resource, 'metadata', name);
  return {
    resource,
    created: get(resource, 'id'),
    current: template(metadata('created_time'), '/', metadata('deletion_time')),
    locator: metadata('version'),
  };
}
