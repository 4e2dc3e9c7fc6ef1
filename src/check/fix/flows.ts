// The fix of a group of flows: first the sources, then the sinks.
import type { Attribute, Block } from '../hcl/ast';
import { addressOf } from '../hcl/module';
import type { Field } from '../model/resource';
import { Blocked } from './blocked';
import type { Changes } from './changes';
import { type Traced, isHelm, isSecret, unitOf } from './groups';
import { type Origins, isMarkedEphemeral } from './origins';
import type { Located } from './project';
import { type Converted, Revisions } from './revision';
import { fixArgument, needsNullTest } from './sinks/argument';
import { fixAppSecret } from './sinks/container-app';
import { fixHelmRelease } from './sinks/helm-release';
import { fixKubernetesSecret } from './sinks/kubernetes-secret';
import type { Target } from './sinks/sink';
import { fixGenerated } from './sources/generated';
import { fixRead } from './sources/reads';
import { rangeOf } from './text/editor';
import { type Site, describeSite } from './uses';

function markEphemeral(changes: Changes, { ephemeral }: Converted, { module, block }: Located): void {
  ephemeral.add(block);
  if (isMarkedEphemeral(block)) return;
  changes.once(block, 'ephemeral', () => {
    const [editor, old] = [changes.editor(module, block), block.body().attributes.get('ephemeral')];
    if (old) editor.replace(rangeOf(old.expression()), 'true');
    else editor.addArgument(block, ['ephemeral = true']);
  });
}

/** Why the source cannot be ephemeral, though it can leave state. */
function plainUse(origins: Origins, { plainUses, sinks }: Traced): Site | undefined {
  return (
    plainUses[0] ?? sinks.find((site) => !isHelm(site.block) && !isSecret(site.block) && needsNullTest(origins, site))
  );
}

/** Gives whether the secret is ephemeral now. `taken` gets the sinks that go with the source. */
function fixSource(
  changes: Changes,
  origins: Origins,
  traced: Traced,
  converted: Converted,
  taken: Set<Block>,
): boolean {
  const { origin, hops, sinks, entry } = traced;
  const { declared, source, at } = origin;
  if (!declared) {
    if (source.kind === 'literal')
      changes.notes.add(`${at.file}:${at.line}: the secret is still in the code. Move it to a variable.`);
    return false;
  }
  const [plain, address] = [plainUse(origins, traced), addressOf(declared.block)];
  if (source.kind === 'variable') {
    // Terraform cannot validate a module with an ephemeral output by itself.
    const output = hops.find(({ block }) => block.type === 'output');
    const reason = plain
      ? `${describeSite(plain)} needs to know it`
      : output && `it leaves a module through ${addressOf(output.block)}`;
    if (reason) {
      changes.notes.add(
        `${at.file}: ${address} leaves state, but a saved plan still holds it. It cannot be ephemeral, because ${reason}.`,
      );
      return false;
    }
    markEphemeral(changes, converted, declared);
    if (changes.project.callers(declared.module).length === 0)
      changes.notes.add('A saved plan holds no ephemeral variable: give those to its apply again.');
  } else if (plain) {
    throw new Blocked(
      plain.attribute.at,
      `${describeSite(plain)} takes no ephemeral value, and depends on whether it is set, or on an object that holds it. Give that a plain value of its own.`,
    );
  } else if (source.kind === 'read') {
    converted.versions.set(declared.block, fixRead(changes, declared, sinks.length > 0));
  } else if (entry) {
    converted.versions.set(declared.block, fixGenerated(changes, declared, entry));
    taken.add(entry.block);
  }
  for (const hop of hops) {
    markEphemeral(changes, converted, hop);
    if (hop.block.type === 'output')
      changes.warnings.add(
        `${hop.module.folder} has an ephemeral output now, so \`terraform validate\` takes it only through a caller.`,
      );
  }
  return true;
}

const around = (field: Field | undefined): Field[] => (field ? [field, ...around(field.parent)] : []);

/** `extra` is a release that must change although no flow says so. */
export function fixGroup(
  changes: Changes,
  origins: Origins,
  group: readonly Traced[],
  extra: readonly Target[] = [],
): void {
  const [obstacle] = group.flatMap(({ obstacles }) => obstacles);
  if (obstacle) throw obstacle;
  const hasUnnamedSecret = group.some(({ origin }) => !origin.declared);
  const converted: Converted = { versions: new Map(), ephemeral: new Set(), hasUnnamedSecret };
  const taken = new Set<Block>();
  for (const secret of group.flatMap(({ appSecrets }) => appSecrets)) fixAppSecret(changes, secret);
  const isEphemeral = group.map((traced) => fixSource(changes, origins, traced, converted, taken)).every(Boolean);

  const targets = new Map<Block | Attribute, Target>(extra.map((target) => [target.block, target]));
  for (const site of group.flatMap(({ sinks }) => sinks).filter(({ block }) => !taken.has(block))) {
    const unit = unitOf(origins, site);
    targets.set(unit, { module: site.module, block: site.block, sites: [...(targets.get(unit)?.sites ?? []), site] });
  }
  const literals = group.filter(({ origin }) => origin.source.kind === 'literal').flatMap(({ sinks }) => sinks);
  const work = {
    changes,
    revisions: new Revisions(changes, origins, converted),
    isEphemeral,
    fields: group.flatMap(({ origin }) => origin.stored).flatMap(({ field }) => around(field)),
    literals: new Set(literals.map(({ attribute }) => attribute)),
  };
  for (const target of targets.values()) {
    (isHelm(target.block) ? fixHelmRelease : isSecret(target.block) ? fixKubernetesSecret : fixArgument)(work, target);
  }
}
