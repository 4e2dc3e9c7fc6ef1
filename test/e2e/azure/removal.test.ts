import { suite } from '../../support/tools';
import { native } from './forms';
import { grants, NEW_IDENTITY, VALUES, VAULT_MARKERS, world } from './world';

const TWO_STEPS = 'Take two steps: first apply with that secret named in secrets but used nowhere, then drop it.';

suite('a secret leaves an app that azurerm owns', ['tools'], () => {
  test.concurrent.each([
    ['hcl', 'current'],
    ['module', 'minimum'],
  ] as const)('%s on %s: in two steps, and the plan refuses one', async (form, toolset) => {
    const here = await world(toolset);
    const { azure, vault, oldVersion, workspace } = here;
    vault.set('Shop--Db--Password', 'vault-marker-api-selected', { tags: { app: 'shop' } });
    vault.set('Shop--Old', 'vault-marker-api-old', { tags: { app: 'shop' } });
    vault.set('Shop--Untagged', 'not selected');
    vault.set('Shop--Disabled', 'not selected', { tags: { app: 'shop' }, attributes: { enabled: false } });
    const [v1, v2] = [oldVersion, vault.get('db')!.version].map((version) => `${vault.url('db')}/${version}`);
    const configure = (secrets: object, DB: string, except: string[] = [], more = {}) => {
      // The module names a grant after its secret, so the second name is given the first one's key.
      const keys = form === 'module' ? { 'db-v2': 'db-v1' } : undefined;
      const app = {
        newIdentity: NEW_IDENTITY,
        vaultId: vault.id,
        access: { waitSeconds: 0, keys, ...more },
        secrets,
        env: { main: { DB } },
        envFrom: { main: [{ prefix: 'shop--', tags: { app: 'shop' }, except }] },
      };
      return native(workspace, form, { app });
    };
    await configure({ 'db-v1': v1 }, 'db-v1').succeed('apply', '-auto-approve');
    const app = azure.apps.get(azure.apps.id('ours'))!;
    const staying = { MODE: 'fast', Db__Password: 'vault-marker-api-selected' };
    expect(app.environment('main')).toEqual({ ...staying, DB: VALUES.oldDb, Old: 'vault-marker-api-old' });
    const granted = ['db', 'shop--db--password', 'shop--old'].map((name) => `made kv1/secrets/${name}`);
    expect(grants(here)).toEqual(granted);

    const refusal = await configure({ 'db-v1': v1 }, 'db-v1', ['shop--OLD']).refused('apply');
    expect(refusal).toContain(TWO_STEPS);
    expect(refusal.match(/(?<=- input += "secret )\S+/g)).toEqual(['shop-old']);
    expect(grants(here)).toEqual(granted);
    const atOnce = await configure({ 'db-v1': v1 }, 'db-v1', ['Shop--Old'], { removeAtOnce: true }).plan();
    expect(Object.entries(atOnce)).toContainEqual([expect.stringMatching(/role_assignment/), 'delete']);

    // Step one also rolls out another version under a new name, which needs no other grant.
    azure.changes.length = 0;
    const both = { 'db-v1': v1, 'db-v2': v2, 'shop-old': vault.url('Shop--Old') };
    await configure(both, 'db-v2', ['Shop--Old']).succeed('apply', '-auto-approve');
    expect(azure.changes).toEqual([`PUT ${app.id}`]);
    await configure({ 'db-v2': v2 }, 'db-v2', ['Shop--Old']).deploy();
    expect(Object.keys(app.secretValues).sort()).toEqual(['db-v2', 'shop-db-password']);
    expect(app.environment('main')).toEqual({ ...staying, DB: VALUES.db });
    expect(grants(here)).toEqual(granted.slice(0, 2));
    expect(vault.valueReads).toBe(0);
    expect(workspace.leaks(...VAULT_MARKERS)).toEqual([]);
  });

  test.concurrent('a job has no revision to wait for, and needs one apply', async () => {
    const here = await world();
    const { azure, vault, workspace } = here;
    for (const names of [['db', 'api'], ['db']]) {
      const secrets = Object.fromEntries(names.map((name) => [name, vault.url(name)]));
      const env = { main: Object.fromEntries(names.map((name) => [name, name])) };
      const job = { newIdentity: NEW_IDENTITY, vaultId: vault.id, access: { waitSeconds: 0 }, secrets, env };
      await native(workspace, 'json', { job }).succeed('apply', '-auto-approve');
    }
    expect(azure.apps.get(azure.apps.id('ours', 'jobs'))!.secretValues).toEqual({ db: VALUES.db });
    expect(grants(here)).toEqual(['made kv1/secrets/db']);
  });
});
