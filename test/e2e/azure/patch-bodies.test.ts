import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { toArguments, type Settings } from '../../azure/settings';
import type { App } from '../../support/azure';
import { suite } from '../../support/tools';
import { Workspace } from '../../support/workspace';
import { patch } from './forms';
import { withoutAzapi, writeModuleWithoutAzapi } from './without-azapi';
import { emptyLists, VALUES, world } from './world';

function configure(form: 'json' | 'module', app: App, settings: Settings): Workspace {
  const workspace = new Workspace();
  if (form === 'json') {
    const { dir } = patch(workspace, form, settings);
    const config = JSON.parse(readFileSync(join(dir, 'cdk.tf.json'), 'utf8'));
    return workspace.write('cdk.tf.json', withoutAzapi(config, app));
  }
  writeModuleWithoutAzapi(workspace, app);
  return workspace.write(
    'main.tf.json',
    JSON.stringify({ module: { patch: { source: './patch', ...toArguments(settings) } } }),
  );
}

/** The type and bodies of each write, by the name of its step. */
async function requests(form: 'json' | 'module', app: App, settings: Settings): Promise<Record<string, any>> {
  const workspace = configure(form, app, { appId: app.id, ...settings });
  await workspace.succeed('apply', '-auto-approve');
  const steps = workspace.state().resources.filter(({ instances }: any) => instances[0]?.attributes.input);
  return Object.fromEntries(
    steps.map(({ name, instances }: any) => [
      name.replace(/^patch_|_[0-9A-F]{8}$/g, '').toLowerCase(),
      instances[0].attributes.input.value,
    ]),
  );
}

suite("a patch's bodies as Terraform evaluates them, without the azapi provider", ['tools'], () => {
  const plain = (name: string, value: string) => ({ name, value, keyVaultUrl: null, identity: null });

  describe.each(['json', 'module'] as const)('%s', (form) => {
    test('track only the references, hand back the other secrets, and remove in steps', async () => {
      const { vault, reader, foreignApp } = await world();
      const app = foreignApp();
      app.reorders = 'secrets';
      const { update, prepare, unbind, remove } = await requests(form, app, {
        identity: reader.id,
        secrets: { db: 'https://KV1.vault.azure.net//secrets/db/' },
        env: { main: { LEGACY: 'db' }, migrate: { DB: 'db' } },
        scaleRules: { web: { token: 'db' } },
        removeEnv: { main: ['MODE'] },
        remove: ['legacy'],
      });
      const db = { name: 'db', keyVaultUrl: vault.url('db'), identity: reader.id };
      const theirs = { name: 'their-reference', keyVaultUrl: vault.url('api'), identity: reader.id, value: null };
      const staying = [{ ...db, value: null }, plain('plain', VALUES.plain), theirs];
      expect(update.type).toBe('Microsoft.App/containerApps@2025-07-01');
      expect(update.body.properties).toEqual({
        configuration: { secrets: [db] },
        template: {
          containers: [{ name: 'main', env: [{ name: 'LEGACY', secretRef: 'db' }] }],
          initContainers: [{ name: 'migrate', env: [{ name: 'DB', secretRef: 'db' }] }],
          scale: { rules: [{ name: 'web', http: { auth: [{ triggerParameter: 'token', secretRef: 'db' }] } }] },
        },
      });
      expect(update.sensitive_body.properties).toMatchObject({
        configuration: { secrets: staying },
        template: { revisionSuffix: '', containers: [{ env: [{ name: 'LEGACY', secretRef: 'db', value: null }] }] },
      });
      expect(prepare.sensitive_body.properties.configuration.secrets).toEqual([
        ...staying,
        plain('legacy', VALUES.legacy),
      ]);
      const expected = structuredClone(app.document.properties.template);
      expected.containers[0].env.shift();
      const { containers, initContainers } = expected;
      expect(unbind.sensitive_body.properties.template).toMatchObject({
        containers,
        initContainers,
        revisionSuffix: '',
      });
      expect(remove.sensitive_body.properties).toEqual({ configuration: { secrets: staying } });
    });

    test('have no empty list, and no revision suffix for a job', async () => {
      const { vault, reader, foreignApp } = await world();
      const job = foreignApp('jobs');
      const hollow = { env: { main: {} }, scaleRules: { queue: {} }, volumes: { all: { mounts: {} } } };
      const first = await requests(form, job, { identity: reader.id, secrets: { db: vault.url('db') }, ...hollow });
      expect(first.update.type).toBe('Microsoft.App/jobs@2025-07-01');
      expect(first.update.sensitive_body.properties.template).not.toHaveProperty('revisionSuffix');

      job.edit(({ properties }) => {
        delete properties.configuration.secrets;
        properties.template = { containers: [{ name: 'main', image: 'main:1', env: [{ name: 'A', value: 'a' }] }] };
      });
      const second = await requests(form, job, { secrets: {}, removeEnv: { main: ['A'] } });
      expect(second.unbind.sensitive_body.properties.template.containers).toMatchObject([
        { image: 'main:1', env: null },
      ]);
      expect(emptyLists([first, second.update])).toEqual([]);
    });
  });
});

const GUARDED = [
  'Choose another name for the volume. Found: all, pathless.',
  'without a trigger parameter, which would be lost. Give it one. Found: web.',
  'names a secret that the app does not have, or that is being removed. Correct the name. Found: absent, plain.',
  'must name a container or init container of the app. Correct the name. Found: mian, mounter.',
  'must name a container or init container of the app. Correct the name. Found: gone.',
  'must name a scale rule of the app. Add the rule to the app, or correct the name. Found: nope.',
  'names a volume that the app has with another storage type. Choose another name. Found: share.',
  "is not assigned to the app. Have the app's owner assign it, or let the patch assign a user-assigned one. Found: db, own.",
  'Found: variable PLAIN of container main, scale rule queue.',
];

for (const real of [false, true]) {
  suite(
    `a patch's guards, ${real ? 'with' : 'without'} the azapi provider`,
    real ? ['tools', 'azapi'] : ['tools'],
    () => {
      test.each(['json', 'module'] as const)('%s: refuse at plan what does not fit the app', async (form) => {
        const { azure, vault, workspace, foreignApp } = await world();
        const app = foreignApp();
        app.edit(({ properties: { template } }) => {
          template.scale.rules[1].http.auth = [{ secretRef: 'legacy' }];
          template.volumes = [
            { name: 'share', storageType: 'AzureFile' },
            { name: 'all', storageType: 'Secret' },
            { name: 'pathless', storageType: 'Secret', secrets: [{ secretRef: 'legacy' }] },
          ];
        });
        const refused = (settings: Settings) => {
          const all = { appId: app.id, ...settings };
          return (real ? patch(workspace, form, all) : configure(form, app, all)).refused('plan');
        };
        const output = await refused({
          identity: azure.directory.addIdentity('stranger').id,
          secrets: { db: vault.url('db'), own: vault.url('api') },
          secretIdentities: { own: 'System' },
          env: { mian: { DB: 'db' } },
          volumes: {
            share: { mounts: { mounter: '/mnt' } },
            all: { mounts: {}, files: { a: 'db' } },
            pathless: { mounts: {}, files: { a: 'db' } },
          },
          otherSecrets: ['absent', 'plain', 'legacy'],
          scaleRules: { nope: { a: 'db' }, web: { a: 'db' } },
          removeEnv: { gone: ['A'] },
          remove: ['plain'],
        });
        for (const message of GUARDED) expect(output).toContain(message);
        expect(app.writes).toEqual([]);
      });
    },
  );
}
