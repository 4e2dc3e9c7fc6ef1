import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { App } from 'cdktf';
import { filesIn } from '../../support/leaks';
import { scratch } from '../../support/process';
import { FLAGS, type Workspace } from '../../support/workspace';

/** Synthesizes with CDKTF in this process, and gives the output folder. */
export function synthesized(build: (app: App) => unknown): string {
  const app = new App({ outdir: scratch(), context: FLAGS });
  build(app);
  app.synth();
  return app.outdir;
}

/** A stack's files, less what differs between any two projects: comments, the state's path and providers' pins. */
export function terraformOf(outdir: string, stack: string): Record<string, unknown> {
  const folder = join(outdir, 'stacks', stack);
  const text = readFileSync(join(folder, 'cdk.tf.json'), 'utf8');
  const configuration = JSON.parse(text, (key, value) => (key === '//' ? undefined : value));
  delete configuration.terraform.backend;
  for (const provider of Object.values<any>(configuration.terraform.required_providers)) {
    delete provider.version;
    // A prebuilt package leaves out the namespace hashicorp.
    provider.source = provider.source.replace(/^hashicorp\//, '');
  }
  const files = [...filesIn(folder)].map(([path, content]) => [relative(folder, path), content]);
  return { ...Object.fromEntries(files), 'cdk.tf.json': configuration };
}

/** Makes a stack of an output folder the configuration of a workspace. */
export function load(workspace: Workspace, outdir: string, stack: string): Workspace {
  for (const [path, content] of Object.entries(terraformOf(outdir, stack))) {
    workspace.write(path, typeof content === 'string' ? content : JSON.stringify(content));
  }
  return workspace;
}
