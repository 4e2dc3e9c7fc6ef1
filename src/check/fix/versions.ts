import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { compareVersions, upgradeTo } from '../catalog/versions';
import { type Module, addressOf } from '../hcl/module';
import { parseHcl } from '../hcl/file';
import { LIMITS } from '../limits';
import type { Place } from '../model/value';
import { readText } from '../readers/files';
import { Blocked } from './blocked';
import type { Project } from './project';
import { argumentOf, literalOf, memberOf, nestedBlock } from './uses';

/** The first with write-only arguments. */
const TERRAFORM = '1.11.0';

function refuseConstraints(module: Module, provider: string, since: string): void {
  for (const block of module.byType.get('terraform') ?? []) {
    const own = block.body().attributes.get('required_version');
    if (own && upgradeTo(TERRAFORM, literalOf(own.expression()) ?? '')) {
      throw new Blocked(own.at, `required_version admits no Terraform ${TERRAFORM} or later. Raise it.`);
    }
    const required = nestedBlock(block, 'required_providers')?.body().attributes.get(provider);
    const constraint = required && (memberOf(required.expression(), 'version') ?? required.expression());
    if (required && upgradeTo(since, literalOf(constraint) ?? '')) throw tooOld(required.at, provider, since);
  }
  for (const block of module.byType.get('provider') ?? []) {
    const constraint =
      addressOf(block) === `provider.${provider}` ? literalOf(argumentOf(block, 'version')) : undefined;
    if (constraint && upgradeTo(since, constraint)) throw tooOld(block.at, provider, since);
  }
}

function tooOld(at: Place, provider: string, since: string): Blocked {
  return new Blocked(at, `this version constraint admits no ${provider} provider of ${since} or later. Raise it.`);
}

/** `terraform init` keeps to the lock file. */
function refuseLock({ folder }: Module, provider: string, since: string): void {
  const file = join(folder, '.terraform.lock.hcl');
  if (!existsSync(file)) return;
  const locked = parseHcl(readText(file, LIMITS.hclBytes), file).blocks.find(({ labels }) =>
    labels[0]?.endsWith(`/${provider}`),
  );
  const version = literalOf(argumentOf(locked, 'version'));
  if (locked && version && compareVersions(version, since) < 0) {
    const message = `the ${provider} provider is locked at version ${version}, and it takes ${since} or later. Run: terraform init -upgrade`;
    throw new Blocked(locked.at, message);
  }
}

/** The file by which tfenv and tenv choose Terraform. */
function refusePinned({ folder }: Module): void {
  const file = join(folder, '.terraform-version');
  const version = existsSync(file) ? /^\d[\d.]*/.exec(readText(file, LIMITS.hclBytes))?.[0] : undefined;
  if (version && compareVersions(version, TERRAFORM) < 0) {
    throw new Blocked({ file, line: 1 }, `this pins a Terraform before ${TERRAFORM}. Raise it.`);
  }
}

/** Blocks unless every root module that reaches `module` can have the provider, and write-only arguments. */
export function requireVersion(project: Project, module: Module, provider: string, since: string): void {
  for (const root of project.rootsOf(module)) {
    for (const inner of root.unit.modules) refuseConstraints(inner, provider, since);
    refusePinned(root.module);
    refuseLock(root.module, provider, since);
  }
}
