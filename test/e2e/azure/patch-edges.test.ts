import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { TerraformResource, TerraformVariable, type TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { AzapiProvider, ContainerAppSecretsPatch } from 'cdktf-secrets/azure';
import { Resource } from '../../../src/terraform/elements';
import { toProps, type Settings } from '../../azure/settings';
import { suite } from '../../support/tools';
import { ownApp, patch } from './forms';
import { ALL_MARKERS, emptyLists, THEIR_SECRETS, VALUES, world } from './world';

async function patched() {
  const here = await world();
  const app = here.foreignApp();
  return { ...here, app, basics: { appId: app.id, identity: here.reader.id, secrets: { db: here.vault.url('db') } } };
}

function addPatch(stack: TerraformStack, settings: Settings) {
  new AzapiProvider(stack, 'azapi', {});
  return new ContainerAppSecretsPatch(stack, 'patch', toProps(settings));
}

suite('ContainerAppSecretsPatch at its edges', ['tools', 'azapi'], () => {
  test('is the first secret of an app, and stays when its entry is dropped', async () => {
    const { app, basics, vault, workspace } = await patched();
    app.document.properties = { configuration: {}, template: { containers: [{ name: 'main', image: 'main:1' }] } };
    await patch(workspace, 'json', { ...basics, env: { main: { DB: 'db' } } }).deploy();
    await patch(workspace, 'json', { ...basics, secrets: { api: vault.url('api') } }).deploy();
    expect(app.secretValues).toEqual({ db: VALUES.db, api: VALUES.api });
    expect(app.environment('main')).toEqual({ DB: VALUES.db });
  });

  test.each(['json', 'module'] as const)(
    '%s: refuses to hand back a value that Terraform would change',
    async (form) => {
      const { app, basics, workspace } = await patched();
      const setPlain = (value: string) =>
        app.edit(({ properties }) => (properties.configuration.secrets[0].value = value));
      setPlain('plain-marker-kept é 🔑');
      await patch(workspace, form, basics).deploy();
      expect(app.secretValues.plain).toBe('plain-marker-kept é 🔑');

      setPlain('plain-marker-kept e\u0301');
      expect(await workspace.refused('apply')).toContain('has a plain secret that is not in Unicode normal form C');
      expect(app.secretValues.plain).toBe('plain-marker-kept e\u0301');
      expect(workspace.leaks(...ALL_MARKERS)).toEqual([]);
    },
  );

  test.each(['json', 'module'] as const)("%s: keeps the files of the owner's volumes", async (form) => {
    const { app, basics, workspace } = await patched();
    const theirs = { path: 'tls.key', secretRef: 'plain' };
    app.edit(({ properties }) => {
      properties.template.volumes = ['mounted', 'shared'].map((name) => ({
        name,
        storageType: 'Secret',
        secrets: [theirs],
      }));
    });
    const volumes = { mounted: { mounts: { sidecar: '/certs' } }, shared: { mounts: {}, files: { 'db.txt': 'db' } } };
    const rebound = { otherSecrets: ['plain'], env: { main: { LEGACY: 'plain' } } };
    await patch(workspace, form, { ...basics, ...rebound, volumes, remove: ['legacy'] }).deploy();
    const files = app.document.properties.template.volumes.map(({ secrets }: any) => secrets);
    expect(files).toEqual([[theirs], [theirs, { path: 'db.txt', secretRef: 'db' }]]);
    expect(app.environment('main').LEGACY).toBe(VALUES.plain);
    const refusal = await patch(workspace, form, { ...basics, volumes, remove: ['plain'] }).refused('plan');
    expect(refusal).toContain('volume mounted, volume shared');
  });

  test('can be taken out of the configuration when the app is gone', async () => {
    const { azure, app, basics, workspace } = await patched();
    await patch(workspace, 'json', { ...basics, removeEnv: { main: ['LEGACY'] }, remove: ['legacy'] }).deploy();
    azure.apps.delete(app.id);
    expect(await workspace.refused('plan')).toContain('not found');
    await workspace.synth((stack) => new AzapiProvider(stack, 'azapi', {})).deploy();
    expect(workspace.state().resources).toEqual([]);
  });

  test('a step that is forced to update in place loses nothing', async () => {
    const { app, basics, workspace } = await patched();
    const settings = { ...basics, remove: ['never-there'] };
    await patch(workspace, 'json', settings).deploy();
    workspace.synth((stack) => {
      (addPatch(stack, settings).node.findChild('Prepare') as TerraformResource).addOverride('ignore_casing', true);
    });
    expect(await workspace.refused('apply')).toContain('The template needs a container');
    expect(app.secretValues).toEqual({ ...THEIR_SECRETS, db: VALUES.db });
  });

  test.each(['current', 'opentofu'] as const)(
    '%s: a change to what it depends on runs no step in place',
    async (toolset) => {
      const { vault, reader, foreignApp, workspace } = await world(toolset);
      const app = foreignApp();
      const settings = { appId: app.id, identity: reader.id, secrets: { db: vault.url('db') } };
      for (const input of ['before', 'after']) {
        workspace.synth((stack) => {
          const dependsOn = [new Resource(stack, 'other', { type: 'terraform_data', body: { input } })];
          addPatch(stack, { ...settings, removeEnv: { main: ['LEGACY'] }, remove: ['legacy'], dependsOn });
        });
        await workspace.deploy();
      }
      expect(app.secretValues).toEqual({ ...THEIR_SECRETS, legacy: undefined, db: VALUES.db });
      expect(emptyLists(app.puts)).toEqual([]);
    },
  );

  test('refuses at plan two tokens that name one app', async () => {
    const { app, basics, workspace } = await patched();
    workspace.synth((stack) => {
      addPatch(stack, basics);
      const appId = new TerraformVariable(stack, 'id', { default: app.id.toLowerCase() }).stringValue;
      new ContainerAppSecretsPatch(stack, 'second', toProps({ ...basics, appId }));
    });
    expect(await workspace.refused('apply')).toContain('test/second: appId is already patched by test/patch');
    expect(app.writes).toEqual([]);
  });

  test.each(['json', 'hcl'] as const)('%s: works with a provider that is set by its props', async (format) => {
    const { app, basics, workspace } = await patched();
    const { ARM_RESOURCE_MANAGER_ENDPOINT: origin, ARM_CLIENT_SECRET: password } = workspace.env;
    // The environment still keeps the default provider on loopback, but cannot sign it in.
    delete workspace.env.ARM_CLIENT_SECRET;
    workspace.variables.client_secret = `${password}-client-marker`;
    workspace.synth((stack) => {
      const provider = new AzapiProvider(stack, 'azapi', {
        alias: 'other',
        clientSecret: SecretValue.variable('client_secret', { revision: 1 }),
        endpoint: [{ activeDirectoryAuthorityHost: `${origin}/`, resourceManagerEndpoint: origin }],
        defaultTags: { CostCenter: 'a "b" ${c}' },
        useCli: false,
      });
      new ContainerAppSecretsPatch(stack, 'patch', toProps({ ...basics, provider }));
    }, format);
    await workspace.deploy();
    expect(app.secretValues.db).toBe(VALUES.db);
    expect(workspace.leaks('client-marker')).toEqual([]);
  });

  test('an azurerm owner with the documented ignore_changes lives with a patch for its System identity', async () => {
    const { azure, vault, workspace } = await world();
    const deploy = (release: string) =>
      workspace
        .synth((stack) => {
          new AzurermProvider(stack, 'azurerm', { features: [{}] });
          const owner = ownApp(stack, 'app', { plain: 'theirs' });
          owner.putIdentity({ type: 'SystemAssigned' });
          owner.tags = { release };
          const inTemplate = [
            'container[0].env',
            'init_container[0].env',
            'container[0].volume_mounts',
            'volume',
            'custom_scale_rule[0].authentication',
          ];
          owner.lifecycle = {
            ignoreChanges: ['secret', 'registry', ...inTemplate.map((path) => `template[0].${path}`)],
          };
          addPatch(stack, {
            appId: owner.id,
            identity: 'System',
            secrets: { db: vault.url('db') },
            env: { main: { DB: 'db' }, migrate: { DB: 'db' } },
            registries: { 'ghcr.io': { username: 'ci', passwordSecret: 'db' } },
            volumes: { all: { mounts: { main: '/mnt/all' } } },
            scaleRules: { queue: { connection: 'db' } },
            vaultId: vault.id,
            access: { waitSeconds: 0 },
          });
        })
        .deploy();
    await deploy('1');
    expect(Object.keys(await deploy('2'))).toEqual(['azurerm_container_app.app']);
    const app = azure.apps.get(azure.apps.id('ours'))!;
    expect(app.document.tags).toEqual({ release: '2' });
    expect(JSON.stringify(app.document).match(/secretRef":"db"|\/mnt\/all/gi)).toHaveLength(5);
    expect(app.secretValues).toEqual({ plain: 'theirs', db: VALUES.db });
    expect(app.environment('main')).toEqual({ MODE: 'fast', DB: VALUES.db });
    expect(workspace.leaks('vault-marker-db')).toEqual([]);
  });
});
