import { Options } from '../../core/options';
import type { Blocks } from '../../terraform/blocks';
import { nested, noted } from '../../terraform/body';
import { call, expr, get, ref, when, type Expr } from '../../terraform/expression';
import { ENTRY, type Destination } from '../destination';
import { fixOwnership, ownSecret } from '../own-secret';
import type { Entry } from '../store';
import { knownAfter, lifecycleOf } from '../write';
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
        depends_on: [write.attempt],
        lifecycle: lifecycleOf(
          { ignore_changes: noted('A version that someone disabled stays so.', [ref('enabled')]) },
          write.guards,
        ),
      });
      fixOwnership(blocks, entry, resource, write);
      const ours = get(resource, 'version');
      const latest = get(lookUp(blocks, place, when(write.begins(), ours, null), [resource]), 'version');
      const comment = 'The alias latest may lag behind a write.';
      const current = blocks.local('current', call('tostring', call('max', ours, latest)), comment);
      const name = get(resource, 'secret');
      const before = (reading: Blocks): Expr => {
        const id = blocks.local('existing_secret', knownAfter(name, place.secret));
        return get(lookUp(reading, { secret: id, project }), 'version');
      };
      return {
        resource,
        created: get(resource, 'name'),
        secret: name,
        current,
        locator: current,
        versionBefore: before,
      };
    },
    read: {
      written: (blocks, version) => open(blocks, place, version),
      live: (blocks) => open(blocks, place, expr('latest')),
    },
    readPlain: (blocks, version) =>
      get(blocks.data('google_secret_manager_secret_version', 'text', { ...place, version }), 'secret_data'),
  };
}
