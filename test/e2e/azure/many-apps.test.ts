import { ContainerAppJob } from '@cdktf/provider-azurerm/lib/container-app-job';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { ContainerAppSecrets } from 'cdktf-secrets/azure';
import { toProps } from '../../azure/settings';
import { ENVIRONMENT_ID, GROUP, LOCATION } from '../../support/azure';
import { suite } from '../../support/tools';
import { grants, VALUES, VAULT_MARKERS, world } from './world';

const OWN = {
  Web: ['Session-Key', 'Oidc--Secret'],
  Api: ['Db--Password', 'Stripe--Key', 'Sentry'],
  Worker: ['Db--Password', 'Smtp--Password', 'Queue'],
  Migrate: ['Db--Password'],
};
const SHARED = ['Sentry', 'Redis--Url', 'Bus'];

async function deploysExample(kind: 'stackExample' | 'moduleExample') {
  const here = await world();
  const { azure, vault, workspace } = here;
  const valueOf = (owner: string, name: string) => `vault-marker-api ${owner} ${name}`;
  for (const [owner, names] of Object.entries({ ...OWN, Shared: SHARED })) {
    for (const name of names) vault.set(`${owner}--${name}`, valueOf(owner, name));
  }
  const place = { resource_group_name: 'rg', resource_group_id: GROUP, environment_id: ENVIRONMENT_ID };
  workspace.variables = { ...place, vault_id: vault.id, wait_seconds: '0' };
  await workspace[kind]('many-container-apps').deploy();

  for (const [owner, names] of Object.entries(OWN)) {
    const name = owner.toLowerCase();
    const app = azure.apps.get(azure.apps.id(name, name === 'migrate' ? 'jobs' : 'containerApps'))!;
    const variables = (from: string, list: string[]) =>
      list.map((each) => [each.replaceAll('-', '_'), valueOf(from, each)]);
    const expected = Object.fromEntries([...variables('Shared', SHARED), ...variables(owner, names)]);
    expect(app.environment(name)).toEqual(expected);
    expect(Object.values(app.secretValues).sort()).toEqual(Object.values(expected).sort());
    expect(app.writes).toHaveLength(1);
  }
  expect(grants(here)).toHaveLength(12);
  expect(vault.valueReads).toBe(0);
  expect(workspace.leaks(...VAULT_MARKERS)).toEqual([]);
}

suite('apps that share an identity', ['tools'], () => {
  test.concurrent('the stack example gives each only its own secrets', () => deploysExample('stackExample'));

  test.concurrent('one module serves several, and grants their common secret once', async () => {
    const here = await world();
    const { azure, vault, workspace } = here;
    vault.set('ghcr', 'vault-marker-api-ghcr');
    const inputs = {
      secrets: Object.fromEntries(['db', 'api', 'ghcr'].map((name) => [name, vault.url(name)])),
      containers: ['a', 'b'],
      env: { a: { OWN: 'db' }, b: { OWN: 'api' } },
      unbound_secrets: { a: ['ghcr'], b: ['ghcr'] },
      identity: azure.directory.addIdentity('shared').id,
      vault_id: vault.id,
      access: { wait_seconds: 0 },
    };
    const dynamic = (label: string, output: string, ...names: string[]) => ({
      [label]: {
        for_each: `\${module.secrets.${output}[each.key]}`,
        content: Object.fromEntries(names.map((name) => [name, `\${${label}.value.${name}}`])),
      },
    });
    const container = { name: 'main', image: 'main:1', cpu: 0.25, memory: '0.5Gi' };
    const app = {
      for_each: inputs.env,
      name: '${each.key}',
      resource_group_name: 'rg',
      container_app_environment_id: ENVIRONMENT_ID,
      revision_mode: 'Single',
      identity: { type: '${module.secrets.identity_type}', identity_ids: '${module.secrets.identity_ids}' },
      dynamic: dynamic('secret', 'secrets_by_container', 'name', 'key_vault_secret_id', 'identity'),
      template: { container: { ...container, dynamic: dynamic('env', 'env', 'name', 'secret_name') } },
    };
    const configuration = {
      provider: { azurerm: { features: {} } },
      module: { secrets: { source: './modules/container-app-secrets', ...inputs } },
      resource: { azurerm_container_app: { app } },
    };
    await workspace.write('main.tf.json', JSON.stringify(configuration)).succeed('apply', '-auto-approve');
    expect(['a', 'b'].map((name) => azure.apps.get(azure.apps.id(name))!.secretValues)).toEqual([
      { db: VALUES.db, ghcr: 'vault-marker-api-ghcr' },
      { api: VALUES.api, ghcr: 'vault-marker-api-ghcr' },
    ]);
    expect(grants(here)).toHaveLength(3);
  });

  test.concurrent('a common grant is made once, and outlives the app that was first to need it', async () => {
    const here = await world();
    const { azure, vault, workspace } = here;
    const identity = azure.directory.addIdentity('shared').id;
    const configure = (jobs: Record<string, string[]>) =>
      workspace.synth((stack) => {
        new AzurermProvider(stack, 'azurerm', { features: [{}] });
        for (const [name, needs] of Object.entries(jobs)) {
          const app = new ContainerAppJob(stack, name, {
            name,
            resourceGroupName: 'rg',
            location: LOCATION,
            containerAppEnvironmentId: ENVIRONMENT_ID,
            replicaTimeoutInSeconds: 60,
            manualTriggerConfig: {},
            template: { container: [{ name: 'main', image: 'main:1', cpu: 0.25, memory: '0.5Gi' }] },
          });
          const secrets = Object.fromEntries(needs.map((need) => [`${name}-${need}`, vault.url(need)]));
          const settings = { identity, vaultId: vault.id, secrets, access: { waitSeconds: 0 } };
          new ContainerAppSecrets(stack, `${name}-secrets`, { app, ...toProps(settings) });
        }
      }, 'hcl');
    const grantChanges = async (jobs: Record<string, string[]>) =>
      Object.entries(await configure(jobs).plan()).flatMap(([at, action]) => (/role_assign/.test(at) ? action : []));

    await configure({ one: ['db', 'api'], two: ['db'] }).succeed('apply', '-auto-approve');
    expect(azure.apps.get(azure.apps.id('two', 'jobs'))!.secretValues).toEqual({ 'two-db': VALUES.db });
    expect(grants(here)).toEqual(['shared kv1/secrets/api', 'shared kv1/secrets/db']);
    expect(await grantChanges({ zero: ['db'], one: ['db', 'api'], two: ['db', 'api'] })).toEqual(['move']);
    azure.changes.length = 0;
    await configure({ two: ['db'] }).deploy();
    expect(azure.changes.filter((change) => change.includes('roleAssignments'))).toEqual([
      expect.stringMatching(/^DELETE .*secrets\/api\//),
    ]);
    expect(grants(here)).toEqual(['shared kv1/secrets/db']);
  });
});

suite('apps of azapi that share an identity', ['tools', 'azapi'], () => {
  test('the module example gives each only its own secrets', () => deploysExample('moduleExample'));
});
