import { Options } from '../../core/options';
import type { Blocks } from '../../terraform/blocks';
import { nested, noted } from '../../terraform/body';
import { call, get, object, ref, template, when, type Expr } from '../../terraform/expression';
import { NOT_BLANK, type Entry } from '../store';
import { ENTRY, lifecycleOf, type Destination, type Stored, type Write } from '../write';
import { VAULT, vaultPlace, vaultEntry, open, type VaultLocation, type VaultPlace } from './store';

/** Options of `SecretDestination.vault`. */
export interface VaultDestinationOptions extends VaultLocation {
  /**
   * The secret's one field.
   *
   * @default - the keys of a PushSecret's `values`
   */
  readonly field?: string;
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
