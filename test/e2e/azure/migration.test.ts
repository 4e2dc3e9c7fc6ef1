import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { codeBlocks, runBlock } from '../../support/documents';
import { suite } from '../../support/tools';
import { ownApp } from './forms';
import { world } from './world';

const MARKER = 'plain-marker-migrated';

suite('the migration page', ['tools'], () => {
  test("turns an app's plain secret into a reference, and takes its value out of state", async () => {
    const { azure, vault, workspace } = await world();
    const block = codeBlocks('docs/migration.md', 'ts').find(({ code }) => code.includes('ContainerAppSecrets'))!;
    const configure = (isMigrated: boolean) =>
      workspace.synth((stack) => {
        new AzurermProvider(stack, 'azurerm', { features: [{}] });
        const app = ownApp(stack, 'app', isMigrated ? {} : { 'db-password': MARKER });
        const env = [{ name: 'DB', secretName: 'db-password' }];
        app.putTemplate({ container: [{ name: 'main', image: 'main:1', cpu: 0.25, memory: '0.5Gi', env }] });
        const code = block.code
          .replace('access: {}', 'access: { waitSeconds: 0 }')
          .replace("GroupName: 'shop'", "GroupName: 'rg'");
        if (isMigrated) runBlock({ ...block, code }, stack, { app, vaultId: vault.id });
      });
    await configure(false).succeed('apply', '-auto-approve');
    expect(JSON.stringify(workspace.state())).toContain(MARKER);

    workspace.variables = { db_password: MARKER };
    expect(await configure(true).deploy()).toMatchObject({ 'azurerm_container_app.app': 'update' });
    const app = azure.apps.get(azure.apps.id('ours'))!;
    expect(app.environment('main').DB).toBe(MARKER);
    expect(JSON.stringify([workspace.state(), app.document])).not.toContain(MARKER);
  });
});
