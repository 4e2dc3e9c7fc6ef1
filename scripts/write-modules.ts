import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ModuleDefinition } from '../src/modules/definition';
import { renderModule } from '../src/modules/render';

export const TERRAFORM = join(__dirname, '..', '.tools', 'current', 'bin', 'terraform');

/** Writes each module to a folder of its name, and has the Terraform in .tools/ format it. */
export function writeModules(modules: readonly ModuleDefinition[], parent: string): void {
  for (const module of modules) {
    const folder = join(parent, module.name);
    rmSync(folder, { recursive: true, force: true });
    for (const [path, text] of Object.entries(renderModule(module))) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
  }
  execFileSync(TERRAFORM, ['fmt', '-recursive', parent], { env: { CHECKPOINT_DISABLE: '1' } });
}
