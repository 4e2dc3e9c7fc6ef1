// Which flows must change together, and the fix of each such group.
import { describeWayOut } from '../catalog/way-out';
import { PROVIDER_SECRETS } from '../docker/secret';
import type { Sink } from '../flows/flow';
import type { Attribute, Block } from '../hcl/ast';
import { addressOf } from '../hcl/module';
import type { Field } from '../model/resource';
import type { Place } from '../model/value';
import { Blocked } from './blocked';
import type { Changes } from './changes';
import { type Origin, type Origins, isMarkedEphemeral } from './origins';
import type { Located } from './project';
import { type Reach, reachOf } from './reach';
import { type Converted, Revisions } from './revision';
import { fixArgument, needsNullTest } from './sinks/argument';
import { fixReferences, takesUrl } from './sinks/container-app';
import { fixHelmRelease } from './sinks/helm-release';
import { fixKubernetesSecret } from './sinks/kubernetes-secret';
import type { Target } from './sinks/sink';
import { entryFor, fixGenerated } from './sources/generated';
import { fixRead, valueUses } from './sources/reads';
import { rangeOf } from './text/editor';
import { type Site, type Use, describeSite, pathOf, typeOf, usesOf } from './uses';

/** An origin with all that it reaches. */
export interface Traced extends Reach {
  readonly origin: Origin;
  /** The uses of its block that take the value, and those that can do with a URL. */
  readonly uses: readonly Use[];
  readonly urls: readonly Use[];
}

const isHelm = (block: Block): boolean => typeOf(block) === 'helm_release';
const isSecret = (block: Block): boolean => PROVIDER_SECRETS.includes(typeOf(block));

const sitesOf = ({ module, block, written }: Sink): Site[] =>
  written.map(({ blocks, name, attribute }) => ({ module, block, nested: blocks, name, attribute }));

const placeOf = (sink: Sink): Place => sink.written[0]?.attribute.at ?? sink.block.at;

function isSuppressed({ module, block, written }: Sink): boolean {
  const places = [block.at, ...written.map(({ attribute }) => attribute.at)];
  return places.some(({ file, line }) => module.suppressions.get(file)?.covers('value-kept-in-state', line));
}

export function trace(origins: Origins, origin: Origin): Traced {
  const { declared, source, stored, flows } = origin;
  const all =
    !declared || source.kind === 'attribute'
      ? []
      : source.kind === 'read'
        ? valueUses(declared)
        : usesOf(declared.module, addressOf(declared.block));
  const urls = all.filter((use) => declared && takesUrl(declared.block, use));
  const uses = all.filter((use) => !urls.includes(use));
  const reach = reachOf(origins.project, uses);
  const obstacles: Blocked[] = [];
  for (const sink of stored) {
    const { wayOut, role, block } = sink;
    const sites = sitesOf(sink).filter((site) => !urls.some(({ attribute }) => attribute === site.attribute));
    const where =
      role === 'computed'
        ? `${addressOf(block)} keeps it`
        : `${sites[0] ? describeSite(sites[0]) : addressOf(block)} keeps it`;
    if (isSuppressed(sink))
      obstacles.push(
        new Blocked(placeOf(sink), 'a comment accepts that state keeps it. Take that out to have it fixed.'),
      );
    else if (role === 'computed') {
      const isOwn = wayOut.kind === 'ephemeral' || (wayOut.kind === 'reference' && source.kind === 'read');
      if (!isOwn) reach.obstacles.push(new Blocked(block.at, `${where}. ${describeWayOut(wayOut)}`));
    } else if (wayOut.kind === 'write-only' && sites.length > 0) reach.sinks.push(...sites);
    else if (sites.length > 0 || sink.written.length === 0)
      obstacles.push(new Blocked(placeOf(sink), `${where}. ${describeWayOut(wayOut)}`));
  }
  for (const sink of flows.flatMap(({ unread }) => unread)) {
    obstacles.push(
      new Blocked(
        placeOf(sink),
        `${addressOf(sink.block)} is a remote module, which may keep it in state. Use a version that takes it write-only.`,
      ),
    );
  }
  return { ...reach, origin, uses, urls, obstacles: [...obstacles, ...reach.obstacles] };
}

/** What changes as one: a whole Secret or release, or else the arguments that share a version. */
function unitOf(origins: Origins, site: Site): Block | Attribute {
  if (isHelm(site.block) || isSecret(site.block)) return site.block;
  const version = origins.project.catalog.writeOnly(typeOf(site.block), pathOf(site))?.version;
  const isShared = version !== undefined && !version.startsWith(`${pathOf(site)}_wo`);
  return isShared ? (site.nested.at(-1) ?? site.block) : site.attribute;
}

/** The flows that share a sink, directly or through others. */
export function groupsOf(origins: Origins, all: readonly Traced[]): Traced[][] {
  const groups = new Map<Traced, Traced[]>(all.map((one) => [one, [one]]));
  const holders = new Map<Block | Attribute, Traced>();
  // What a resource makes stays in state, and is to a sink like any plain value.
  for (const traced of all.filter(({ origin }) => origin.source.kind !== 'attribute')) {
    for (const unit of traced.sinks.map((site) => unitOf(origins, site))) {
      const [ours, theirs] = [traced, holders.get(unit) ?? traced].map((one) => groups.get(one)) as [
        Traced[],
        Traced[],
      ];
      holders.set(unit, traced);
      if (ours === theirs) continue;
      for (const member of ours) groups.set(member, theirs);
      theirs.push(...ours);
    }
  }
  return [...new Set(groups.values())];
}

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
  const { origin, hops, uses, urls, sinks } = traced;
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
      `${describeSite(plain)} depends on it, or on whether it is null, and an ephemeral value cannot tell. Use a plain setting there.`,
    );
  } else if (source.kind === 'read') {
    if (urls.length > 0) fixReferences(changes, declared, urls);
    if (urls.length === 0 || uses.length > 0) converted.versions.set(declared.block, fixRead(changes, declared, uses));
  } else {
    const entry = entryFor(origins, declared, sinks);
    converted.versions.set(declared.block, fixGenerated(changes, declared, entry));
    taken.add(entry.block);
  }
  for (const hop of hops) {
    markEphemeral(changes, converted, hop);
    if (hop.block.type === 'output')
      changes.notes.add(
        `${hop.module.folder} has an ephemeral output now, so \`terraform validate\` takes it only through a caller.`,
      );
  }
  return true;
}

function placesAround(field: Field | undefined): Place[] {
  return field ? [...(field.at ? [field.at] : []), ...placesAround(field.parent)] : [];
}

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
    places: new Set(group.flatMap(({ origin }) => origin.stored).flatMap(({ field }) => placesAround(field))),
    literals: new Set(literals.map(({ attribute }) => attribute)),
  };
  for (const target of targets.values()) {
    (isHelm(target.block) ? fixHelmRelease : isSecret(target.block) ? fixKubernetesSecret : fixArgument)(work, target);
  }
}
