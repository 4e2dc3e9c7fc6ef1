import { suite } from '../../support/tools';
import { patch } from './forms';
import { THEIR_SECRETS, VALUES, world } from './world';

const PREVIEW = '2025-10-02-preview';

function addPreviewSettings({ properties }: any) {
  const { configuration, template } = properties;
  Object.assign(configuration, {
    activeRevisionsMode: 'Labels',
    targetLabel: 'blue',
    revisionTransitionThreshold: 50,
    ingress: { targetPort: 80, targetPortHttpScheme: 'https' },
    runtime: { dotnet: { autoConfigureDataProtection: true }, java: { javaAgent: { enabled: true } } },
  });
  properties.patchingConfiguration = { patchingMode: 'Manual' };
  Object.assign(template.containers[0], { imageType: 'CloudBuild', resources: { gpu: 1 } });
  template.serviceBinds = [{ name: 'cache', clientType: 'dotnet' }];
  template.volumes = [{ name: 'share', storageType: 'Smb' }];
}

const previewPart = ({ properties: { configuration, patchingConfiguration, template } }: any) => [
  { ...configuration, secrets: undefined },
  { ...template.containers[0], env: undefined },
  [patchingConfiguration, template.serviceBinds, template.volumes],
];

suite('settings that only preview versions know', ['tools', 'azapi'], () => {
  test.concurrent.each(['json', 'module'] as const)(
    '%s: are refused at plan, and kept with apiVersion',
    async (form) => {
      const { vault, reader, workspace, foreignApp } = await world();
      const app = foreignApp();
      const settings = {
        appId: app.id,
        identity: reader.id,
        secrets: { db: vault.url('db') },
        removeEnv: { main: ['LEGACY'] },
        remove: ['legacy'],
      };
      await patch(workspace, form, settings).succeed('apply', '-auto-approve');
      app.edit(addPreviewSettings);
      const before = previewPart(app.document);
      const more = { ...settings, env: { main: { DB: 'db' } } };
      expect(await patch(workspace, form, more).refused('apply')).toContain(
        `Set it to ${PREVIEW}. Found: activeRevisionsMode, autoConfigureDataProtection, gpu, imageType, javaAgent, ` +
          'patchingMode, revisionTransitionThreshold, serviceBinds, smbVolumes, targetLabel, targetPortHttpScheme.',
      );

      await patch(workspace, form, { ...more, apiVersion: PREVIEW }).deploy();
      expect(previewPart(app.document)).toEqual(before);
      expect(app.secretValues).toEqual({ ...THEIR_SECRETS, legacy: undefined, db: VALUES.db });

      // Naming the stable version accepts the loss, which shows that the stand-in drops what Azure drops.
      await patch(workspace, form, { ...more, apiVersion: '2025-07-01' }).succeed('apply', '-auto-approve');
      expect(app.document.properties.configuration.runtime.dotnet).toBeUndefined();
    },
  );

  test.concurrent("a job's extended location is one", async () => {
    const { vault, reader, workspace, foreignApp } = await world();
    const job = foreignApp('jobs');
    job.edit((document) => (document.extendedLocation = { name: 'edge', type: 'CustomLocation' }));
    patch(workspace, 'json', { appId: job.id, identity: reader.id, secrets: { db: vault.url('db') } });
    expect(await workspace.refused()).toContain('Found: extendedLocation.');
  });
});

suite("a patch's first plan", ['tools', 'azapi'], () => {
  test.concurrent.each(['json', 'module'] as const)('%s: shows what it will set', async (form) => {
    const { vault, reader, workspace, foreignApp } = await world();
    const settings = { identity: reader.id, secrets: { db: vault.url('db') }, env: { main: { DB: 'db' } } };
    const plan = await patch(workspace, form, { appId: foreignApp().id, ...settings }).succeed('plan');
    expect(plan).not.toContain('triggerParameter');
    expect(plan).toContain(`keyVaultUrl = "${vault.url('db')}"`);
    expect(plan).toMatch(/name += "DB"\s+\+ secretRef = "db"/);
  });
});
