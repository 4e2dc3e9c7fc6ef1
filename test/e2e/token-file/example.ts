import { App, LocalBackend, Testing, type TerraformStack } from 'cdktf';
import type { Workspace } from '../../support/workspace';

export function synthExample(workspace: Workspace, Example: new (app: App, id: string) => TerraformStack) {
  const stack = new Example(new App(), 'test');
  new LocalBackend(stack, { path: 'terraform.tfstate' });
  workspace.write('cdk.tf.json', Testing.synth(stack, true));
}
