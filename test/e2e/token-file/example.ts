import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { App, LocalBackend, type TerraformStack } from 'cdktf';
import { filesIn } from '../../support/leaks';
import { scratch } from '../../support/process';
import type { Workspace } from '../../support/workspace';

/** Makes a stack of examples/ the workspace's configuration. */
export function synthExample(workspace: Workspace, Example: new (app: App, id: string) => TerraformStack) {
  const app = new App({ outdir: scratch() });
  new LocalBackend(new Example(app, 'test'), { path: 'terraform.tfstate' });
  app.synth();
  const folder = join(app.outdir, 'stacks', 'test');
  for (const path of filesIn(folder).keys()) workspace.write(relative(folder, path), readFileSync(path));
}
