import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { toArguments } from '../../azure/settings';
import { ROOT, suite } from '../../support/tools';
import { libraryIn, unpackRelease } from '../upgrade/release';
import { ALL_MARKERS, grants, NEW_IDENTITY, VALUES, world, type World } from './world';

/** A patch with an identity, its access and every step of the first release, from the package in `folder`. */
function configure({ vault, workspace }: World, form: 'json' | 'module', folder: string, own: object) {
  const access = { newIdentity: NEW_IDENTITY, vaultId: vault.id, access: { waitSeconds: 0 } };
  const uses = { env: { main: { DB: 'db' } }, removeEnv: { main: ['LEGACY'] }, remove: ['legacy'], ...own };
  if (form === 'json') {
    const { AzapiProvider, ContainerAppSecretsPatch, KeyVaultReference } = libraryIn(folder);
    return workspace.synth((stack) => {
      new AzapiProvider(stack, 'azapi', {});
      new AzurermProvider(stack, 'azurerm', { features: [{}] });
      const secrets = { db: KeyVaultReference.fromUrl(vault.url('db')) };
      new ContainerAppSecretsPatch(stack, 'patch', { ...access, ...uses, secrets });
    });
  }
  // Terraform remembers where a module's link led.
  for (const path of ['package', '.terraform/modules'])
    rmSync(join(workspace.dir, path), { force: true, recursive: true });
  symlinkSync(join(folder, 'modules'), join(workspace.dir, 'package'));
  const module = {
    access: { source: './package/container-app-secrets', secrets: { db: vault.url('db') }, ...toArguments(access) },
    patch: {
      source: './package/container-app-secrets-patch',
      secrets: '${module.access.urls}',
      secret_identities: '${module.access.identities}',
      ...toArguments({ ...uses, assignIdentity: true, grantsPerSecret: true }),
    },
  };
  return workspace.write('main.tf.json', JSON.stringify({ provider: { azurerm: { features: {} } }, module }));
}

suite('a patch with access from the first release', ['tools', 'azapi'], () => {
  test.concurrent.each(['json', 'module'] as const)('%s: upgrades, gets its stop, and is taken off', async (form) => {
    const here = await world();
    const { workspace, foreignApp } = here;
    const app = foreignApp();
    const at = (folder: string, more = {}) => configure(here, form, folder, { appId: app.id, ...more });
    await at(unpackRelease()).succeed('apply', '-auto-approve');
    await at(ROOT).succeed('plan', '-detailed-exitcode');

    await at(ROOT, { stopDestroy: true }).succeed('apply', '-auto-approve');
    expect(await workspace.refused('destroy')).toContain('This patch is still on the app.');
    expect([app.environment('main').DB, grants(here)]).toEqual([VALUES.db, ['made kv1/secrets/db']]);

    await at(ROOT, { stopDestroy: true, detach: true }).succeed('apply', '-auto-approve');
    expect(Object.keys(app.secretValues).sort()).toEqual(['plain', 'their-reference']);
    expect(workspace.leaks(...ALL_MARKERS)).toEqual([]);
  });
});
