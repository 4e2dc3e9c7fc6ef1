import { suite } from '../../support/tools';
import type { Toolset } from '../../support/toolsets';
import { FORMS, patch, type Form } from './forms';
import { ALL_MARKERS, emptyLists, THEIR_ENV, THEIR_SECRETS, VALUES, world } from './world';

const RUNS: [Form, Toolset][] = [
  ...FORMS.map((form): [Form, Toolset] => [form, 'current']),
  ['module', 'minimum'],
  ['json', 'opentofu'],
  ['module', 'opentofu'],
];

/** All of an app that is neither a secret nor a variable of `main`, whatever the order of its containers. */
function remainder(document: any) {
  const { tags, identity, properties } = structuredClone(document);
  const { containers, ...template } = properties.template;
  delete properties.configuration.secrets;
  delete template.revisionSuffix;
  delete containers.find(({ name }: any) => name === 'main').env;
  const identities = Object.keys(identity.userAssignedIdentities).map((id) => id.toLowerCase());
  return [tags, identities, properties.configuration, template, new Set(containers)];
}

suite('ContainerAppSecretsPatch with the real azapi provider', ['tools', 'azapi'], () => {
  test.each(RUNS)('%s on %s: the whole life of a secret changes nothing else', async (form, toolset) => {
    const { vault, oldVersion, reader, workspace, foreignApp } = await world(toolset);
    const app = foreignApp();
    app.reorders = 'all';
    const untouched = remainder(app.document);
    const step = async (settings: object, secrets: object, env: object) => {
      await patch(workspace, form, { appId: app.id, identity: reader.id, ...settings }).deploy();
      expect(app.secretValues).toEqual({ ...THEIR_SECRETS, ...secrets });
      expect(app.environment('main')).toEqual({ ...THEIR_ENV, ...env });
      expect(remainder(app.document)).toEqual(untouched);
    };
    const bound = (url: string) => ({ secrets: { db: url }, env: { main: { DB: 'db' } } });

    await step(bound(vault.url('api')), { db: VALUES.api }, { DB: VALUES.api });
    await step(bound(`${vault.url('db')}/${oldVersion}`), { db: VALUES.oldDb }, { DB: VALUES.oldDb });
    await step(bound(vault.url('db')), { db: VALUES.db }, { DB: VALUES.db });

    // A plain secret becomes a reference, and a plain variable a secret one.
    const converted = { secrets: { db: vault.url('db'), plain: vault.url('api') }, env: { main: { MODE: 'db' } } };
    const now = { db: VALUES.db, plain: VALUES.api };
    await step(converted, now, { DB: VALUES.db, MODE: VALUES.db, PLAIN: VALUES.api });

    // One apply removes a plain secret and a reference, rebinds two variables and drops a third.
    const removal = {
      secrets: { next: vault.url('db') },
      env: { main: { LEGACY: 'next', MODE: 'next' } },
      removeEnv: { main: ['DB'] },
      remove: ['legacy', 'db', 'never-there'],
    };
    const left = { plain: VALUES.api, next: VALUES.db, legacy: undefined };
    await step(removal, left, { LEGACY: VALUES.db, MODE: VALUES.db, PLAIN: VALUES.api });
    expect(app.listSecrets().map(({ name }) => name)).toHaveLength(3);

    const writes = app.writes.length;
    await workspace.succeed('destroy', '-auto-approve');
    expect(app.writes).toHaveLength(writes);
    expect(emptyLists(app.puts)).toEqual([]);
    expect(workspace.leaks(...ALL_MARKERS)).toEqual([]);
  });

  describe.each(FORMS)('%s', (form) => {
    test.each(['containerApps', 'jobs'] as const)(
      'binds every kind of consumer of %s, and moves them',
      async (kind) => {
        const { vault, reader, workspace, foreignApp } = await world();
        const app = foreignApp(kind);
        app.edit(({ properties }) => {
          properties.configuration.registries = [
            { server: 'theirs.example', username: 'them', passwordSecretRef: 'plain' },
            { server: 'ghcr.io', identity: reader.id },
          ];
        });
        const username = 'robot$"${ci}%{x}\\';
        const uses = (secret: string) => ({
          appId: app.id.replace('containerApps', 'containerapps'),
          identity: reader.id.toLowerCase(),
          secrets: { [secret]: 'https://KV1.Vault.Azure.Net//secrets/db/' },
          env: { migrate: { DB: secret }, main: {} },
          registries: { 'ghcr.io': { username, passwordSecret: secret } },
          volumes: {
            chosen: { mounts: { main: '/mnt/chosen', migrate: '/mnt/early' }, files: { 'db.txt': secret } },
            all: { mounts: { main: '/mnt/all' } },
          },
          scaleRules: { queue: { connection: secret } },
        });
        const expectUses = (secretRef: string) => {
          const { configuration, template } = app.document.properties;
          expect(app.secretValues).toStrictEqual({ ...THEIR_SECRETS, [secretRef]: VALUES.db });
          expect(app.environment('migrate')).toEqual({ DB: VALUES.db });
          expect(Object.entries(app.environment('main'))).toEqual(Object.entries(THEIR_ENV));
          expect(configuration.registries).toEqual([
            { server: 'theirs.example', username: 'them', passwordSecretRef: 'plain' },
            { server: 'ghcr.io', username, passwordSecretRef: secretRef },
          ]);
          expect(template.volumes).toEqual([
            { name: 'all', storageType: 'Secret' },
            { name: 'chosen', storageType: 'Secret', secrets: [{ path: 'db.txt', secretRef }] },
          ]);
          expect(template.initContainers[0].volumeMounts).toEqual([{ volumeName: 'chosen', mountPath: '/mnt/early' }]);
          expect(template.containers[0].volumeMounts.map((mount: any) => mount.mountPath)).toEqual([
            '/mnt/all',
            '/mnt/chosen',
          ]);
          const auth =
            kind === 'jobs'
              ? configuration.eventTriggerConfig.scale.rules[0].auth
              : template.scale.rules[0].custom.auth;
          const theirs = kind === 'jobs' ? [] : [{ triggerParameter: 'other', secretRef: 'plain' }];
          expect(auth).toEqual([...theirs, { triggerParameter: 'connection', secretRef }]);
        };

        await patch(workspace, form, uses('first')).deploy();
        expectUses('first');

        const writes = app.writes.length;
        const careless = {
          appId: app.id,
          identity: reader.id,
          secrets: { second: vault.url('db') },
          remove: ['first'],
        };
        expect(await patch(workspace, form, careless).refused('apply')).toContain(
          'remove or detach takes off a secret that is still in use. Bind each use to another secret, or remove the variable. ' +
            'Found: variable DB of container migrate, registry ghcr.io, volume chosen, scale rule queue.',
        );
        expect(app.writes).toHaveLength(writes);

        await patch(workspace, form, { ...uses('second'), remove: ['first'] }).deploy();
        expectUses('second');
        expect(emptyLists(app.puts)).toEqual([]);
        expect(workspace.leaks(...ALL_MARKERS)).toEqual([]);
      },
    );

    test('puts right what the owner undoes, and keeps what the owner adds', async () => {
      const { vault, reader, workspace, foreignApp } = await world();
      const app = foreignApp();
      const original = app.document.properties;
      await patch(workspace, form, {
        appId: app.id,
        identity: reader.id,
        secrets: { db: vault.url('db') },
        env: { main: { DB: 'db' } },
        removeEnv: { main: ['LEGACY'] },
        remove: ['legacy'],
      }).deploy();
      const expectRepaired = async (added = {}) => {
        expect(await workspace.deploy()).not.toEqual({});
        expect(app.secretValues).toEqual({ ...THEIR_SECRETS, legacy: undefined, db: VALUES.db, ...added });
        expect(app.environment('main')).toStrictEqual({ MODE: 'fast', PLAIN: VALUES.plain, DB: VALUES.db });
      };

      app.edit(({ properties }) => {
        properties.configuration.secrets.find(({ name }: any) => name === 'db').keyVaultUrl = null;
        properties.configuration.secrets.find(({ name }: any) => name === 'db').value = VALUES.legacy;
      });
      await expectRepaired();

      app.edit(({ properties }) =>
        properties.template.containers[0].env.splice(-1, 1, { name: 'DB', value: VALUES.legacy }),
      );
      await expectRepaired();

      app.document.properties = original;
      await expectRepaired();

      // A secret that arrives between plan and apply.
      app.edit(({ properties }) => properties.template.containers[0].env.pop());
      await workspace.plan();
      app.edit(({ properties }) => properties.configuration.secrets.push({ name: 'late', value: 'late' }));
      await workspace.applySaved();
      expect(app.secretValues).toMatchObject({ late: 'late', plain: VALUES.plain });
      expect(workspace.leaks(...ALL_MARKERS)).toEqual([]);
    });
  });

  const MODES = ['at once', 'asynchronously', 'after storing'] as const;

  test.each(MODES)('an update that fails %s loses nothing, and the next apply finishes', async (mode) => {
    const { vault, reader, workspace, foreignApp } = await world();
    const app = foreignApp();
    for (const name of ['api', 'db'] as const) {
      patch(workspace, 'json', { appId: app.id, identity: reader.id, secrets: { ours: vault.url(name) } });
      app.failure = { mode };
      expect(await workspace.refused('apply')).toContain('ContainerAppOperation');
      expect(app.secretValues).toMatchObject(THEIR_SECRETS);
      expect(await workspace.deploy()).not.toEqual({});
      expect(app.secretValues).toEqual({ ...THEIR_SECRETS, ours: VALUES[name] });
    }
    expect(workspace.leaks(...ALL_MARKERS)).toEqual([]);
  });

  test.each([0, 1, 2, 3])(
    'a removal whose request %i fails loses nothing, and the next apply finishes',
    async (after) => {
      const { vault, reader, workspace, foreignApp } = await world();
      const app = foreignApp();
      patch(workspace, 'module', {
        appId: app.id,
        identity: reader.id,
        secrets: { db: vault.url('db') },
        env: { main: { LEGACY: 'db' } },
        removeEnv: { sidecar: ['THEIRS'] },
        remove: ['legacy', 'their-reference'],
      });
      app.failure = { mode: MODES[after % 3]!, after };
      expect(await workspace.refused('apply')).toContain('ContainerAppOperation');
      expect(app.secretValues.plain).toBe(VALUES.plain);
      expect([VALUES.legacy, VALUES.db]).toContain(app.environment('main').LEGACY);
      await workspace.deploy();
      expect(app.secretValues).toStrictEqual({ plain: VALUES.plain, db: VALUES.db });
      expect(app.environment('sidecar')).toEqual({});
      expect(workspace.leaks(...ALL_MARKERS)).toEqual([]);
    },
  );
});
