import { nested, noted } from '../terraform/body';
import { call, get, ref, template, type Expr } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import type { SecretSource } from '../value/source';
import { base64Decoded } from '../value/transforms';
import { Options } from './options';
import { storeSource, type Reading } from './read';
import type { Blocks, Entry, Store, StoreOptions } from './store';
import { ENTRY, fixOwnership, ownSecret, type Destination } from './write';

/** What the options of Google Secret Manager have. */
export interface GcpOptions extends StoreOptions {
  /**
   * The project's ID or number.
   *
   * @default - the provider's project
   */
  readonly project?: string;
}

/** Options of `SecretValue.gcpSecretManager`. */
export interface GcpSecretManagerOptions extends GcpOptions {
  /**
   * A version's number or alias. An alias is followed when it moves.
   *
   * @default 'latest'
   */
  readonly version?: string;
}

export const GCP: Store = {
  id: 'gcp',
  provider: 'google',
  requirement: { source: 'hashicorp/google', version: '>= 7.33.0, < 8.0.0' },
  lowestVersion: '7.33.0',
  defaulted: 'project',
  install: 'npm install @cdktf/provider-google, then new GoogleProvider(...)',
};

export const GCP_SECRET_ID: Rule = {
  pattern: /^[\w-]{1,255}$/,
  message: "must be a secret's short ID: 1 to 255 letters, digits, '_' and '-'. Give the project on its own.",
};

export const GCP_PROJECT: Rule = { pattern: /^[a-z0-9][a-z0-9.:-]*$/, message: "must be a project's ID or number." };

const VERSION: Rule = { pattern: /^([1-9][0-9]*|[A-Za-z][\w-]*)$/, message: "must be a version's number or alias." };

export interface GcpPlace {
  readonly secret: Expr;
  readonly project?: Expr;
}

function gcpEntry({ secret, project }: GcpPlace, provider?: Entry['provider']): Entry {
  return { store: GCP, provider, place: [secret, project ?? null], label: template('the Google secret ', secret) };
}

export function gcpSource(secretId: string, given?: GcpSecretManagerOptions): SecretSource {
  const options = new Options('SecretValue.gcpSecretManager', given, ['project', 'version', 'provider']);
  const secret = options.argument('secretId', secretId, GCP_SECRET_ID);
  const place = { secret, project: options.optionalText('project', GCP_PROJECT) };
  const version = given?.version === 'latest' ? undefined : options.optionalText('version', VERSION);
  const entry = gcpEntry(place, options.provider(GCP));
  return base64Decoded(
    storeSource(entry, [version ?? null], (blocks) => read(blocks, place, lookUp(blocks, place, version))),
  );
}

function lookUp(blocks: Blocks, place: GcpPlace, version?: Expr, dependsOn?: Expr[]): Expr {
  const body = { ...place, version, fetch_secret_data: false, depends_on: dependsOn };
  return blocks.data('google_secret_manager_secret_version', 'version', body);
}

function open(blocks: Blocks, place: GcpPlace, version: Expr, base64?: true): Expr {
  const body = { ...place, version, is_secret_data_base64: base64 };
  return get(blocks.ephemeral('google_secret_manager_secret_version', 'value', body), 'secret_data');
}

/** Gives base64, since a payload may be any bytes. */
function read(blocks: Blocks, place: GcpPlace, found: Expr): Reading {
  return {
    value: open(blocks, place, get(found, 'version'), true),
    // A secret that is removed and made again counts from 1 again.
    version: [get(found, 'version'), get(found, 'create_time')],
  };
}

export function checkedGcpDestination(secretId: string, given?: GcpOptions): Destination {
  const options = new Options('SecretDestination.gcpSecretManager', given, ['project', 'provider']);
  const secret = options.argument('secretId', secretId, GCP_SECRET_ID);
  return gcpDestination({ secret, project: options.optionalText('project', GCP_PROJECT) }, options.provider(GCP));
}

export function gcpDestination(place: GcpPlace, provider?: Entry['provider']): Destination {
  const entry = gcpEntry(place, provider);
  const { project } = place;
  return {
    entry,
    settings: [],
    write(blocks, write) {
      const body = { secret_id: place.secret, project, replication: nested({ auto: nested({}) }) };
      const secret = ownSecret(blocks, 'google_secret_manager_secret', body, write);
      const resource = blocks.resource('google_secret_manager_secret_version', ENTRY, {
        secret: call('try', get(secret, 'id'), place.secret),
        project,
        secret_data_wo: write.value,
        secret_data_wo_version: write.revision,
        deletion_policy: noted('Otherwise the old version is destroyed before the new one is there.', 'ABANDON'),
        depends_on: write.dependsOn,
        lifecycle: nested({ ignore_changes: noted('A version that someone disabled stays so.', [ref('enabled')]) }),
      });
      fixOwnership(blocks, entry, resource, write);
      const current = get(lookUp(blocks, place, undefined, [resource]), 'version');
      return { resource, created: get(resource, 'name'), current, locator: current };
    },
    readBack: (blocks, version) => open(blocks, place, version),
  };
}
