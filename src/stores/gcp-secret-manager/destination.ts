import { Options } from '../../core/options';
import { nested, noted } from '../../terraform/body';
import { call, get, ref } from '../../terraform/expression';
import type { Entry } from '../store';
import { ENTRY, fixOwnership, ownSecret, type Destination } from '../write';
import { GCP, GCP_SECRET_ID, GCP_PROJECT, gcpEntry, lookUp, open, type GcpOptions, type GcpPlace } from './store';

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
