import { ContainerApp } from '@cdktf/provider-azurerm/lib/container-app';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { TerraformVariable } from 'cdktf';
import { ContainerAppSecrets, KeyVaultReference } from 'cdktf-secrets/azure';
import { ENVIRONMENT_ID } from '../../support/azure';
import { suite } from '../../support/tools';
import type { Toolset } from '../../support/toolsets';
import { native, type Form } from './forms';
import { VALUES, VAULT_MARKERS, world } from './world';

const RUNS: [Form, Toolset][] = [
  ['json', 'current'],
  ['hcl', 'opentofu'],
  ['module', 'minimum'],
];

suite('ContainerAppSecrets with the real azurerm provider', ['tools'], () => {
  test.each(RUNS)('%s on %s: the whole life of a secret, on an app and on a job', async (form, toolset) => {
    const { azure, vault, oldVersion, reader, workspace } = await world(toolset);
    const both = () => [azure.apps.id('ours'), azure.apps.id('ours', 'jobs')].map((id) => azure.apps.get(id)!);
    const username = 'robot$"${ci}%{x}\\';
    const pinned = `${vault.url('db')}/${oldVersion}`;
    const step = async (secrets: object, main: object, plain: Record<string, string>, values: object) => {
      const settings = {
        identity: reader.id.replace('resourceGroups', 'resourcegroups'),
        secrets: { steady: 'https://KV1.Vault.Azure.Net//secrets/api/', ...secrets },
        env: { main, migrate: { STEADY: 'steady', OWN: 'own' } },
        registries: { 'ghcr.io': { username, passwordSecret: 'steady' } },
        volumes: { all: { mounts: { main: '/mnt/all' } } },
        scaleRules: { queue: { connection: 'steady' } },
      };
      await native(workspace, form, { app: settings, job: settings }, { own: 'own value', ...plain }).deploy();
      for (const app of both()) {
        const { configuration, template } = app.document.properties;
        const rule = template.scale?.rules[0].custom ?? configuration.eventTriggerConfig.scale.rules[0];
        expect(app.secretValues).toStrictEqual({ steady: VALUES.api, own: 'own value', ...values });
        expect(app.environment('migrate')).toEqual({ STEADY: VALUES.api, OWN: 'own value' });
        expect(configuration.registries).toEqual([{ server: 'ghcr.io', username, passwordSecretRef: 'steady' }]);
        expect(template.volumes).toEqual([{ name: 'all', storageType: 'Secret' }]);
        expect(template.containers[0].volumeMounts).toEqual([{ volumeName: 'all', mountPath: '/mnt/all' }]);
        expect(rule.auth).toEqual([{ triggerParameter: 'connection', secretRef: 'steady' }]);
        app.reorders = 'secrets';
      }
      return both().map((app) => app.environment('main'));
    };

    const first = { a: vault.url('db'), b: pinned, c: vault.url('db'), leaving: vault.url('api') };
    const firstValues = { a: VALUES.db, b: VALUES.oldDb, c: VALUES.db, leaving: VALUES.api, d: 'plain' };
    expect(await step(first, { A: 'a', LEAVING: 'leaving' }, { d: 'plain' }, firstValues)).toEqual(
      Array(2).fill({ MODE: 'fast', A: VALUES.db, LEAVING: VALUES.api }),
    );

    // a is pinned, b unpinned, c changed, d converted, e added, and the last use of another goes.
    const second = { a: pinned, b: vault.url('db'), c: vault.url('api'), d: vault.url('db'), e: vault.url('api') };
    const values = { a: VALUES.oldDb, b: VALUES.db, c: VALUES.api, d: VALUES.db, e: VALUES.api };
    expect(
      await step({ ...second, leaving: first.leaving }, { A: 'a' }, {}, { ...values, leaving: VALUES.api }),
    ).toEqual(Array(2).fill({ MODE: 'fast', A: VALUES.oldDb }));

    const [app, job] = both();
    [app!.failure, job!.failure] = [{ mode: 'asynchronously' }, { mode: 'at once' }];
    await expect(step(second, { A: 'a' }, {}, values)).rejects.toThrow('ContainerAppOperation');
    for (const each of both()) expect(each.secretValues).toMatchObject({ ...values, leaving: VALUES.api });
    await step(second, { A: 'a' }, {}, values);

    expect(vault.valueReads).toBe(0);
    expect(workspace.leaks(...VAULT_MARKERS)).toEqual([]);
  });

  test('keeps identities that are a token, and blocks that are set after the construct', async () => {
    const { azure, vault, reader, workspace } = await world();
    const theirs = azure.directory.addIdentity('theirs');
    const container = { name: 'main', image: 'main:1', cpu: 0.25, memory: '0.5Gi' };
    workspace.synth((stack) => {
      new AzurermProvider(stack, 'azurerm', { features: [{}] });
      const ids = new TerraformVariable(stack, 'ids', { type: 'list(string)', default: [theirs.id] });
      const app = new ContainerApp(stack, 'app', {
        name: 'ours',
        resourceGroupName: 'rg',
        containerAppEnvironmentId: ENVIRONMENT_ID,
        revisionMode: 'Single',
        identity: { type: 'SystemAssigned, UserAssigned', identityIds: ids.listValue },
        template: { container: [container] },
      });
      for (const name of ['db', 'api']) {
        const secrets = { [name]: KeyVaultReference.fromVault(vault.uri, name) };
        new ContainerAppSecrets(stack, name, { app, identity: reader.id, secrets, env: { main: { [name]: name } } });
      }
      app.putSecret([{ name: 'late', value: 'late' }]);
      app.putTemplate({ container: [{ ...container, env: [{ name: 'late', secretName: 'late' }] }] });
    }, 'hcl');
    await workspace.deploy();
    const app = azure.apps.get(azure.apps.id('ours'))!;
    expect(app.environment('main')).toEqual({ late: 'late', db: VALUES.db, api: VALUES.api });
    expect(app.document.identity.type).toMatch(/^SystemAssigned, ?UserAssigned$/);
    expect(Object.keys(app.document.identity.userAssignedIdentities).sort()).toEqual([reader.id, theirs.id]);
  });
});
