import { PostgresqlFlexibleServer } from '@cdktf/provider-azurerm/lib/postgresql-flexible-server';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { SecretValue, WriteOnlyArgument } from 'cdktf-secrets';
import { AzapiProvider, ContainerAppSecrets, ContainerAppSecretsPatch, KeyVaultReference } from 'cdktf-secrets/azure';
import { GeneratedSecret, PushSecret, SecretDestination } from 'cdktf-secrets/stores';
import { reference, toArguments } from '../../azure/settings';
import { LOCATION, type App } from '../../support/azure';
import { suite } from '../../support/tools';
import { native, ownApp, patch, type Form } from './forms';
import { ALL_MARKERS, grants, THEIR_SECRETS, VALUES, VAULT_MARKERS, world, type World } from './world';

const SERVER = {
  name: 'db1',
  resourceGroupName: 'rg',
  location: LOCATION,
  version: '16',
  skuName: 'B_Standard_B1ms',
  administratorLogin: 'shop',
};
const ARGUMENT = 'administrator_password_wo';

/** A generated password, the database that takes it, and an app that reads it: ours, or `theirs` with a patch. */
function configure({ vault, workspace }: World, form: Form, revision: number, identity: string, theirs?: App) {
  const env = { main: { DB: 'db' } };
  const access = { identity, access: { waitSeconds: 0 }, checkExistence: true };
  if (form !== 'module') {
    return workspace.synth((stack) => {
      new AzurermProvider(stack, 'azurerm', { features: [{}] });
      const destination = SecretDestination.keyVault({ vaultId: vault.id, name: 'fresh' });
      const password = new GeneratedSecret(stack, 'password', { destination, revision });
      const wiring = { ...access, env, secrets: { db: password.keyVaultReference } };
      if (theirs) {
        new AzapiProvider(stack, 'azapi', {});
        new ContainerAppSecretsPatch(stack, 'patch', { appId: theirs.id, assignIdentity: true, ...wiring });
      } else new ContainerAppSecrets(stack, 'secrets', { app: ownApp(stack, 'app'), ...wiring });
      const resource = new PostgresqlFlexibleServer(stack, 'db', SERVER);
      new WriteOnlyArgument(stack, 'set', { resource, argument: ARGUMENT, value: password.value });
    }, form);
  }
  const server = 'azurerm_postgresql_flexible_server.db';
  const module = {
    password: { source: './modules/generated-secret/key-vault', vault_id: vault.id, name: 'fresh', revision },
    set: {
      source: './modules/write-only-argument',
      address: 'module.set',
      value: '${module.password.value}',
      revision: '${module.password.revision}',
      resource: server,
      resource_id: `\${${server}.id}`,
      accepted_version: `\${${server}.${ARGUMENT}_version}`,
    },
  };
  const db = {
    ...toArguments(SERVER),
    [ARGUMENT]: '${module.set.argument}',
    [`${ARGUMENT}_version`]: '${module.set.argument_version}',
  };
  workspace.write('db.tf.json', JSON.stringify({ module, resource: { azurerm_postgresql_flexible_server: { db } } }));
  const wiring = {
    ...access,
    env,
    vaultId: vault.id,
    secrets: { db: reference('module.password.url') },
    secretVersions: { db: reference('module.password.version') },
  };
  const depends_on = ['module.set'];
  if (theirs) return patch(workspace, form, { ...wiring, appId: theirs.id, assignIdentity: true, depends_on });
  return native(workspace, form, { app: { ...wiring, after: 'module.set' } });
}

async function rotates(here: World, form: Form, theirs?: App) {
  const { azure, vault, workspace } = here;
  const { id } = azure.directory.addIdentity('given');
  const at = (revision: number) => configure(here, form, revision, id, theirs);
  await at(1).succeed('apply', '-auto-approve');
  const [app, database] = [theirs ?? azure.apps.get(azure.apps.id('ours'))!, azure.databases.get('db1')!];
  const expectInStep = (versions: number) => {
    const { value, version } = vault.get('fresh')!;
    expect([vault.versions('fresh').length, database.password]).toEqual([versions, value]);
    expect(app.listSecrets().find(({ name }) => name === 'db').keyVaultUrl).toBe(`${vault.url('fresh')}/${version}`);
    expect(app.revisions.at(-1)!.db).toBe(value);
    expect(Object.keys(app.environment('main')).filter((name) => name.startsWith('SECRET_VERSIONS'))).toHaveLength(1);
  };
  expectInStep(1);

  azure.changes.length = 0;
  const revisions = app.revisions.length;
  await at(2).deploy();
  expectInStep(2);
  expect(app.revisions).toHaveLength(revisions + 1);
  const written = azure.changes.map((change) => /secrets\/fresh$|flexibleServers|containerApps/.exec(change)?.[0]);
  expect([...new Set(written.filter(Boolean))]).toEqual(['secrets/fresh', 'flexibleServers', 'containerApps']);
  expect(azure.changes.join()).not.toContain('roleAssignments');

  // While the database has the old password, so has the app.
  database.refusesNextUpdate = true;
  expect(await at(3).refused('apply')).toContain('ServerIsBusy');
  const [, flag] = /Send it again: terraform apply (\S+)/.exec(await workspace.refused('apply'))!;
  expect([app.secretValues.db, app.revisions.length]).toEqual([database.password, revisions + 1]);
  await workspace.succeed('apply', '-auto-approve', flag!.replaceAll("'", ''));
  expectInStep(3);
  expect(grants(here)).toEqual(['given kv1/secrets/fresh']);
  expect(workspace.leaks(...database.passwords)).toEqual([]);
}

suite('a generated password changes in the vault, the database and the app, in one apply', ['tools'], () => {
  test.concurrent.each(['json', 'module'] as const)('%s', async (form) => rotates(await world(), form));
});

suite('the same with a patch', ['tools', 'azapi'], () => {
  test.concurrent.each(['hcl', 'module'] as const)('patched by %s', async (form) => {
    const here = await world();
    await rotates(here, form, here.foreignApp());
  });
});

suite("someone else's rotation lands with the next apply", ['tools', 'azapi'], () => {
  test.concurrent.each(['json', 'module'] as const)('%s: on apps and jobs, ours and patched', async (form) => {
    const { azure, vault, oldVersion, reader, workspace, foreignApp } = await world();
    const theirs = [foreignApp(), foreignApp('jobs')];
    const urls = { db: vault.url('db'), pinned: `${vault.url('db')}/${oldVersion}` };
    const wiring = { identity: reader.id, env: { main: { DB: 'db', PINNED: 'pinned' } } };
    if (form === 'json') {
      workspace.synth((stack) => {
        new AzurermProvider(stack, 'azurerm', { features: [{}] });
        new AzapiProvider(stack, 'azapi', {});
        const secrets = { db: KeyVaultReference.fromUrl(urls.db), pinned: KeyVaultReference.fromUrl(urls.pinned) };
        const props = { ...wiring, secrets, vaultId: vault.id, followVersions: true };
        for (const kind of ['app', 'job'] as const) {
          new ContainerAppSecrets(stack, `${kind}-secrets`, { app: ownApp(stack, kind), ...props });
        }
        theirs.forEach(({ id }, n) => new ContainerAppSecretsPatch(stack, `patch${n}`, { appId: id, ...props }));
      });
    } else {
      const settings = { ...wiring, secrets: urls, secretVersions: reference('module.latest.versions') };
      const source = './modules/container-app-secrets-patch';
      const module = {
        latest: { source: './modules/key-vault-versions', secrets: urls, vault_id: vault.id },
        ...Object.fromEntries(
          theirs.map(({ id }, n) => [`patch${n}`, { source, app_id: id, ...toArguments(settings) }]),
        ),
      };
      native(workspace, form, { app: settings, job: settings }).write('more.tf.json', JSON.stringify({ module }));
    }
    await workspace.succeed('apply', '-auto-approve');
    const all = [...theirs, ...['containerApps', 'jobs'].map((kind) => azure.apps.get(azure.apps.id('ours', kind))!)];
    const before = all.map(({ revisions }) => revisions.length);

    const version = vault.set('db', 'vault-marker-db-3');
    await workspace.deploy();
    for (const app of all) {
      expect(app.listSecrets().find(({ name }) => name === 'db').keyVaultUrl).toBe(`${urls.db}/${version}`);
      expect(app.environment('main')).toMatchObject({ DB: 'vault-marker-db-3', PINNED: VALUES.oldDb });
    }
    const apps = all.filter(({ id }) => id.includes('containerApps'));
    expect(apps.map((app) => app.revisions.length - before[all.indexOf(app)]!)).toEqual([1, 1]);
    expect(apps.map(({ revisions }) => revisions.at(-1)!.db)).toEqual(Array(2).fill('vault-marker-db-3'));
    expect(theirs[0]!.secretValues).toMatchObject(THEIR_SECRETS);

    vault.set('db', 'vault-marker-db-4', { attributes: { enabled: false } });
    expect(await workspace.refused()).toContain('whose latest version is disabled. Enable it, or add one. Found: db.');
    expect(vault.valueReads).toBe(0);
    expect(workspace.leaks(...ALL_MARKERS)).toEqual([]);
  });

  test.concurrent('in what takes SecretValue.keyVault, as the plan saw it', async () => {
    const { vault, workspace } = await world();
    workspace.synth((stack) => {
      new AzurermProvider(stack, 'azurerm', { features: [{}] });
      new AzapiProvider(stack, 'azapi', {});
      new PushSecret(stack, 'copy', {
        destination: SecretDestination.keyVault({ vaultId: vault.id, name: 'copy' }),
        value: SecretValue.keyVault({ vaultId: vault.id, name: 'db', followVersions: true }),
      });
    });
    await workspace.succeed('apply', '-auto-approve');
    expect(await workspace.plan()).toEqual({});
    vault.set('db', 'vault-marker-db-3');
    await workspace.plan();
    vault.set('db', 'vault-marker-db-4');
    await workspace.applySaved();
    await workspace.succeed('apply', '-auto-approve');
    expect(vault.versions('copy').map(({ value }) => value)).toEqual([2, 3, 4].map((n) => `vault-marker-db-${n}`));
    expect(workspace.leaks(...VAULT_MARKERS)).toEqual([]);
  });
});
