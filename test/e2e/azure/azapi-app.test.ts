import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { TerraformVariable } from 'cdktf';
import { AzapiProvider, ContainerAppSecrets } from 'cdktf-secrets/azure';
import { toProps } from '../../azure/settings';
import { ENVIRONMENT_ID, GROUP, LOCATION } from '../../support/azure';
import { bareResource } from '../../support/bare-resource';
import { suite } from '../../support/tools';
import { ALL_MARKERS, VALUES, world } from './world';

const HIDDEN = { properties: { configuration: { secrets: [{ name: 'own', value: 'own value' }] } } };

function body(kind: string, stage: string) {
  const rule = { type: 'azure-servicebus', metadata: { queueName: 'q' } };
  const trigger = { scale: { rules: [{ name: 'queue', ...rule }] } };
  const job = { triggerType: 'Event', replicaTimeout: 60, eventTriggerConfig: trigger };
  const env = [
    { name: 'MODE', value: 'fast "$${x}"' },
    { name: 'STAGE', value: `${stage}-\${1 + 1}` },
  ];
  const template = {
    containers: [{ name: 'main', image: 'main:1', env }],
    ...(kind === 'jobs' ? {} : { scale: { rules: [{ name: 'queue', custom: rule }] } }),
  };
  const configuration = { secrets: [{ name: 'own' }], ...(kind === 'jobs' && job) };
  return { properties: { environmentId: ENVIRONMENT_ID, template, configuration } };
}

suite('ContainerAppSecrets with an azapi_resource', ['tools', 'azapi'], () => {
  test.concurrent.each(['json', 'hcl'] as const)('%s: wires an app and a job, and rolls them', async (format) => {
    const { azure, vault, reader, workspace } = await world();
    vault.set('Shop--Api--Key', 'vault-marker-api-selected');
    const kinds = ['containerApps', 'jobs'];
    workspace.synth((stack) => {
      new AzapiProvider(stack, 'azapi', {});
      new AzurermProvider(stack, 'azurerm', { features: [{}] });
      const stage = new TerraformVariable(stack, 'stage', { default: 'prod' }).stringValue;
      for (const kind of kinds) {
        const place = { type: `Microsoft.App/${kind}@2025-07-01`, name: 'ours', parent_id: GROUP, location: LOCATION };
        const app = bareResource(stack, kind, 'azapi_resource', {
          ...place,
          body: body(kind, stage),
          sensitive_body: HIDDEN,
        });
        const settings = {
          identity: reader.id,
          vaultId: vault.id,
          followVersions: true,
          secrets: { db: vault.url('db') },
          env: { main: { DB: 'db' } },
          envFrom: { main: [{ prefix: 'Shop--' }] },
          registries: { 'ghcr.io': { username: 'ci', passwordSecret: 'db' } },
          volumes: { chosen: { mounts: { main: '/mnt' }, files: { 'db.txt': 'db' } } },
          scaleRules: { queue: { connection: 'db' } },
        };
        new ContainerAppSecrets(stack, `${kind}-secrets`, { app, ...toProps(settings) });
      }
    }, format);
    await workspace.succeed('apply', '-auto-approve');
    const apps = kinds.map((kind) => azure.apps.get(azure.apps.id('ours', kind))!);
    expect(apps[0]!.revisions.map(({ db }) => db)).toEqual([VALUES.db]);

    vault.set('db', 'vault-marker-db-3');
    await workspace.deploy();
    expect(apps[0]!.revisions.map(({ db }) => db)).toEqual([VALUES.db, 'vault-marker-db-3']);
    for (const app of apps) {
      const { configuration, template } = app.document.properties;
      const rule = template.scale?.rules[0].custom ?? configuration.eventTriggerConfig.scale.rules[0];
      expect(app.environment('main')).toMatchObject({
        MODE: 'fast "${x}"',
        STAGE: 'prod-2',
        DB: 'vault-marker-db-3',
        Api__Key: 'vault-marker-api-selected',
      });
      expect(app.secretValues.own).toBe('own value');
      expect(configuration.registries).toEqual([{ server: 'ghcr.io', username: 'ci', passwordSecretRef: 'db' }]);
      expect(template.volumes[0].secrets).toEqual([{ path: 'db.txt', secretRef: 'db' }]);
      expect(rule.auth).toEqual([{ triggerParameter: 'connection', secretRef: 'db' }]);
    }
    expect(workspace.leaks(...ALL_MARKERS)).toEqual([]);
  });
});
