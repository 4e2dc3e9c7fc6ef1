import { AzureStandIn, ENVIRONMENT_ID, LOCATION, type App } from '../../support/azure';
import type { Toolset } from '../../support/toolsets';
import { Workspace } from '../../support/workspace';

export const VALUES = {
  db: 'vault-marker-db-2',
  oldDb: 'vault-marker-db-1',
  api: 'vault-marker-api',
  plain: 'plain-marker-kept "${x}" \\n\r\n',
  legacy: 'plain-marker-legacy',
};
export const VAULT_MARKERS = ['vault-marker-db', 'vault-marker-api'];
export const ALL_MARKERS = [...VAULT_MARKERS, 'plain-marker-kept', 'plain-marker-legacy'];

const started: AzureStandIn[] = [];
afterAll(() => Promise.all(started.splice(0).map((azure) => azure.stop())));

/** A subscription with a vault, an identity that may read it, and a workspace that points there. */
export async function world(toolset?: Toolset, { rbac = true } = {}) {
  const azure = await AzureStandIn.start();
  started.push(azure);
  const vault = azure.directory.addVault('kv1', { rbac });
  const oldVersion = vault.set('db', VALUES.oldDb);
  vault.set('db', VALUES.db);
  vault.set('api', VALUES.api);
  const reader = azure.directory.addIdentity('reader');
  azure.directory.grant(reader.principalId, vault.id);
  const workspace = new Workspace({ toolset, env: azure.env });

  /** An app or job that someone else made, with plain secrets, a reference, and variables of its own. */
  const foreignApp = (kind: 'containerApps' | 'jobs' = 'containerApps', name = 'theirs'): App => {
    const trigger = { scale: { rules: [{ name: 'queue', type: 'azure-servicebus', metadata: { queueName: 'q' } }] } };
    const rules = [
      {
        name: 'queue',
        custom: { type: 'azure-servicebus', auth: [{ triggerParameter: 'other', secretRef: 'plain' }] },
      },
      { name: 'web', http: { metadata: { concurrentRequests: '10' } } },
    ];
    return azure.apps.add(azure.apps.id(name, kind), {
      tags: { owner: 'them' },
      identity: { type: 'UserAssigned', userAssignedIdentities: { [reader.id]: {} } },
      properties: {
        environmentId: ENVIRONMENT_ID,
        configuration: {
          secrets: [
            { name: 'plain', value: VALUES.plain },
            { name: 'legacy', value: VALUES.legacy },
            { name: 'their-reference', keyVaultUrl: vault.url('api'), identity: reader.id },
          ],
          ...(kind === 'jobs' ? { triggerType: 'Event', eventTriggerConfig: trigger } : {}),
        },
        template: {
          ...(kind === 'jobs' ? {} : { revisionSuffix: 'v1', scale: { maxReplicas: 3, rules } }),
          initContainers: [{ name: 'migrate', image: 'migrate:1' }],
          containers: [
            {
              name: 'main',
              image: 'main:1',
              env: [
                { name: 'MODE', value: 'fast' },
                { name: 'PLAIN', secretRef: 'plain' },
                { name: 'LEGACY', secretRef: 'legacy' },
              ],
            },
            { name: 'sidecar', image: 'sidecar:1', env: [{ name: 'THEIRS', secretRef: 'their-reference' }] },
          ],
        },
      },
    });
  };
  return { azure, vault, oldVersion, reader, workspace, foreignApp };
}

export type World = Awaited<ReturnType<typeof world>>;

/** Who has been granted what by Terraform, as "identity scope". */
export function grants({ azure, vault, reader }: World) {
  const identities = [...azure.directory.identities.values()];
  const nameOf = (id: string) => identities.find(({ properties }) => properties.principalId === id)?.name ?? 'System';
  return [...azure.directory.assignments.values()]
    .filter(({ properties }) => properties.principalId !== reader.principalId)
    .map(({ properties }) => `${nameOf(properties.principalId)} ${properties.scope.replace(vault.id, 'kv1')}`)
    .sort();
}

export const NEW_IDENTITY = { name: 'made', resourceGroupName: 'rg', location: LOCATION };

/** What a foreign app's secrets and its main container's environment start as. */
export const THEIR_SECRETS = { plain: VALUES.plain, legacy: VALUES.legacy, 'their-reference': VALUES.api };
export const THEIR_ENV = { MODE: 'fast', PLAIN: VALUES.plain, LEGACY: VALUES.legacy };

/** Where a document has an empty list. */
export function emptyLists(value: unknown, path = ''): string[] {
  if (Array.isArray(value) && value.length === 0) return [path];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => emptyLists(item, `${path}.${key}`));
}
