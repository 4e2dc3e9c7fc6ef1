import { ENVIRONMENT_ID } from '../../support/azure';
import { suite } from '../../support/tools';
import { ALL_MARKERS, THEIR_SECRETS, VALUES, world } from './world';

const KINDS = ['stackExample', 'moduleExample'] as const;

suite('the example container-app-secrets', ['tools'], () => {
  test.concurrent.each(KINDS)('the %s deploys', async (kind) => {
    const { azure, vault, workspace } = await world();
    workspace[kind]('container-app-secrets');
    const place = { resource_group_name: 'rg', environment_id: ENVIRONMENT_ID };
    workspace.variables = { ...place, vault_id: vault.id, vault_uri: vault.uri, wait_seconds: '1' };
    await workspace.deploy();
    expect(azure.apps.get(azure.apps.id('shop'))!.environment('main')).toEqual({ DB_PASSWORD: VALUES.db });
    expect(workspace.leaks(...ALL_MARKERS)).toEqual([]);
  });
});

suite('the example container-app-secrets-patch', ['tools', 'azapi'], () => {
  test.each(KINDS)('the %s deploys', async (kind) => {
    const { reader, workspace, foreignApp } = await world();
    const app = foreignApp();
    app.edit(({ properties }) => {
      properties.configuration.secrets.push({ name: 'old-password', value: VALUES.legacy });
      properties.template.containers[0].env.push({ name: 'DB_PASSWORD', secretRef: 'old-password' });
    });
    workspace[kind]('container-app-secrets-patch');
    workspace.variables = { app_id: app.id, identity_id: reader.id };
    await workspace.deploy();
    expect(app.secretValues).toStrictEqual({ ...THEIR_SECRETS, 'db-password': VALUES.db });
    expect(app.environment('main').DB_PASSWORD).toBe(VALUES.db);
    expect(workspace.leaks(...ALL_MARKERS)).toEqual([]);
  });
});

suite('the example key-vault-versions', ['tools', 'azapi'], () => {
  test('pins the latest version', async () => {
    const { vault, reader, workspace, foreignApp } = await world();
    const app = foreignApp();
    workspace.variables = { app_id: app.id, identity_id: reader.id, vault_id: vault.id };
    await workspace.moduleExample('key-vault-versions').deploy();
    expect(app.listSecrets().at(-1).keyVaultUrl).toBe(`${vault.url('db')}/${vault.get('db')!.version}`);
  });
});
