import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ModuleDefinition } from '../src/modules/definition';
import { renderModule } from '../src/modules/render';

const TOOLS = join(__dirname, '..', '.tools');
export const TERRAFORM = join(TOOLS, 'current', 'bin', 'terraform');
export const TERRAFORM_DOCS = join(TOOLS, 'docs', 'bin', 'terraform-docs');

/** Writes each module to a folder of its name, has Terraform format it, and terraform-docs complete its README. */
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
  for (const { name } of modules.flatMap((module) => [module, ...Object.values(module.submodules ?? {})])) {
    execFileSync(TERRAFORM_DOCS, ['--config', join(__dirname, 'terraform-docs.yml'), join(parent, name)]);
  }
}
