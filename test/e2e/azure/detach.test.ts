import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { AzapiProvider } from 'cdktf-secrets/azure';
import { suite } from '../../support/tools';
import { patch } from './forms';
import { ALL_MARKERS, grants, NEW_IDENTITY, THEIR_SECRETS, VALUES, world } from './world';

const STOP = 'This patch is still on the app. Apply it with detach set to true, and only then destroy it.';

/** The app without what any write changes: the suffix, the case of IDs, the order of secrets, and empty lists. */
function essence(document: unknown) {
  const hidden = ['revisionSuffix', 'provisioningState'];
  const text = JSON.stringify(document, (key, value) => {
    if (hidden.includes(key) || value?.length === 0) return undefined;
    return key === 'secrets' ? Object.fromEntries(value.map((secret: any) => [secret.name, secret])) : value;
  });
  return JSON.parse(text.replaceAll('resourcegroups', 'resourceGroups'));
}

suite('a patch is taken off', ['tools', 'azapi'], () => {
  test.concurrent.each([
    ['json', 'containerApps', 'current'],
    ['module', 'containerApps', 'current'],
    ['hcl', 'jobs', 'opentofu'],
    ['module', 'jobs', 'minimum'],
  ] as const)('%s, %s, on %s: in one apply, and a destroy stops until then', async (form, kind, toolset) => {
    const here = await world(toolset);
    const { azure, vault, workspace, foreignApp } = here;
    const app = foreignApp(kind);
    const before = essence(app.document);
    const settings = {
      appId: app.id,
      newIdentity: NEW_IDENTITY,
      vaultId: vault.id,
      access: { waitSeconds: 0 },
      secrets: { db: vault.url('db') },
      env: { main: { DB: 'db' }, migrate: { DB: 'db' } },
      registries: { 'ghcr.io': { username: 'ci', passwordSecret: 'db' } },
      volumes: { chosen: { mounts: { main: '/mnt/chosen' }, files: { 'db.txt': 'db' } } },
      scaleRules: { queue: { connection: 'db' } },
    };
    await patch(workspace, form, settings).succeed('apply', '-auto-approve');
    expect(await workspace.refused('destroy')).toContain(STOP);
    expect(grants(here)).toEqual(['made kv1/secrets/db']);
    expect(app.secretValues).toEqual({ ...THEIR_SECRETS, db: VALUES.db });

    await patch(workspace, form, { ...settings, detach: true }).deploy();
    expect(essence(app.document)).toEqual(before);
    await workspace.succeed('destroy', '-auto-approve');
    expect([grants(here), azure.directory.identities.size]).toEqual([[], 1]);
    app.edit(({ properties }) => (properties.template.containers[0].image = 'main:2'));
    expect(app.secretValues).toStrictEqual(THEIR_SECRETS);
    expect(workspace.leaks(...ALL_MARKERS)).toEqual([]);
  });

  test.concurrent.each(['json', 'module'] as const)(
    '%s: with the last secret and the last identity, past a failure, and is put back',
    async (form) => {
      const { azure, vault, reader, workspace } = await world();
      const template = { containers: [{ name: 'main', image: 'main:1' }] };
      const app = azure.apps.add(azure.apps.id('bare'), { properties: { configuration: {}, template } });
      const settings = {
        appId: app.id,
        identity: reader.id,
        assignIdentity: true,
        stopDestroy: true,
        secrets: { db: vault.url('db') },
        env: { main: { DB: 'db' } },
      };
      await patch(workspace, form, settings).succeed('apply', '-auto-approve');
      app.failure = { mode: 'asynchronously', after: 2 };
      expect(await patch(workspace, form, { ...settings, detach: true }).refused('apply')).toContain('Operation');
      await workspace.deploy();
      expect([app.secretValues, app.environment('main'), app.read().identity.type]).toEqual([{}, {}, 'None']);

      await patch(workspace, form, settings).deploy();
      expect(app.environment('main')).toEqual({ DB: VALUES.db });
      expect(workspace.leaks(...ALL_MARKERS)).toEqual([]);

      // Deleting it from the configuration stops too, and so it does when the app is gone.
      azure.apps.delete(app.id);
      rmSync(join(workspace.dir, 'main.tf.json'), { force: true });
      workspace.synth((stack) => new AzapiProvider(stack, 'azapi', {}));
      expect(await workspace.refused('apply')).toContain('If the app is gone, take this resource out');
      const stop = /\S*detach_?before_?destroy\S*/i.exec(await workspace.succeed('state', 'list'))![0];
      await workspace.succeed('state', 'rm', stop);
      await workspace.succeed('apply', '-auto-approve');
      expect(workspace.state().resources).toEqual([]);
    },
  );
});
