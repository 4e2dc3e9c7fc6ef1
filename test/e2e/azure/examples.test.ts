import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Testing, type TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { ContainerAppSecretsStack } from '../../../examples/stacks/container-app-secrets';
import { ContainerAppSecretsPatchStack } from '../../../examples/stacks/container-app-secrets-patch';
import { ENVIRONMENT_ID } from '../../support/azure';
import { ROOT, suite } from '../../support/tools';
import type { Workspace } from '../../support/workspace';
import { ALL_MARKERS, THEIR_SECRETS, VALUES, world } from './world';

const KINDS = ['stack', 'root module'];

function load(
  workspace: Workspace,
  kind: string,
  name: string,
  Stack: new (scope: Construct, id: string) => TerraformStack,
) {
  if (kind === 'stack') {
    const config = JSON.parse(Testing.synth(new Stack(Testing.app(), 'example')));
    // The prebuilt package pins an exact version.
    delete config.terraform.required_providers.azurerm?.version;
    workspace.write('cdk.tf.json', JSON.stringify(config));
    return;
  }
  const folder = join(ROOT, 'examples', 'modules', name);
  for (const file of readdirSync(folder).filter((each) => each.endsWith('.tf'))) {
    workspace.write(file, readFileSync(join(folder, file), 'utf8').replace('../../../modules', './modules'));
  }
}

suite('the example container-app-secrets', ['tools'], () => {
  test.concurrent.each(KINDS)('deploys as a %s', async (kind) => {
    const { azure, vault, workspace } = await world();
    load(workspace, kind, 'container-app-secrets', ContainerAppSecretsStack);
    const place = { resource_group_name: 'rg', environment_id: ENVIRONMENT_ID };
    workspace.variables = { ...place, vault_id: vault.id, vault_uri: vault.uri, wait_seconds: '1' };
    await workspace.deploy();
    expect(azure.apps.get(azure.apps.id('shop'))!.environment('main')).toEqual({ DB_PASSWORD: VALUES.db });
    expect(workspace.leaks(...ALL_MARKERS)).toEqual([]);
  });
});

suite('the example container-app-secrets-patch', ['tools', 'azapi'], () => {
  test.each(KINDS)('deploys as a %s', async (kind) => {
    const { reader, workspace, foreignApp } = await world();
    const app = foreignApp();
    app.edit(({ properties }) => {
      properties.configuration.secrets.push({ name: 'old-password', value: VALUES.legacy });
      properties.template.containers[0].env.push({ name: 'DB_PASSWORD', secretRef: 'old-password' });
    });
    load(workspace, kind, 'container-app-secrets-patch', ContainerAppSecretsPatchStack);
    workspace.variables = { app_id: app.id, identity_id: reader.id };
    await workspace.deploy();
    expect(app.secretValues).toStrictEqual({ ...THEIR_SECRETS, 'db-password': VALUES.db });
    expect(app.environment('main').DB_PASSWORD).toBe(VALUES.db);
    expect(workspace.leaks(...ALL_MARKERS)).toEqual([]);
  });
});
