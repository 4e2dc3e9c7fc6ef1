import { suite } from '../../support/tools';
import { native, patch } from './forms';
import { ALL_MARKERS, VALUES, VAULT_MARKERS, world } from './world';

// The limits that the docs state, shown to be real.

suite('what azurerm stores', ['tools'], () => {
  test('every plain secret of its app, also one that it did not set, and no referenced value', async () => {
    const { azure, vault, reader, workspace } = await world();
    native(workspace, 'json', { app: { identity: reader.id, secrets: { db: vault.url('db') } } });
    await workspace.succeed('apply', '-auto-approve');
    const app = azure.apps.get(azure.apps.id('ours'))!;
    app.edit(({ properties }) => properties.configuration.secrets.push({ name: 'theirs', value: VALUES.legacy }));
    await workspace.succeed('apply', '-refresh-only', '-auto-approve');
    expect(JSON.stringify(workspace.state())).toContain(VALUES.legacy);
    expect(workspace.leaks(...VAULT_MARKERS)).toEqual([]);
  });
});

suite('what azapi stores', ['tools', 'azapi'], () => {
  test("a digest that the app's plain secrets alone decide, and none of their values", async () => {
    const { vault, reader, workspace, foreignApp } = await world();
    const app = foreignApp();
    patch(workspace, 'json', { appId: app.id, identity: reader.id, secrets: { db: vault.url('db') } });
    const digestWith = async (value: string) => {
      app.edit(({ properties }) => (properties.configuration.secrets[0].value = value));
      await workspace.deploy();
      const { instances } = workspace.state().resources.find(({ type }: any) => type === 'azapi_update_resource');
      const decoded = (base64: string) => JSON.parse(Buffer.from(base64, 'base64').toString());
      return Buffer.from(decoded(decoded(instances[0].private).sensitive_body).hash, 'base64');
    };
    const first = await digestWith(VALUES.plain);
    expect(first).toHaveLength(32);
    expect(await digestWith(VALUES.legacy)).not.toEqual(first);
    vault.set('api', 'rotated');
    expect(await digestWith(VALUES.plain)).toEqual(first);
    expect(workspace.leaks(...ALL_MARKERS)).toEqual([]);
  });
});
