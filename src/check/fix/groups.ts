// What each flow reaches, and which flows must change together.
import { describeWayOut } from '../catalog/way-out';
import { PROVIDER_SECRETS } from '../docker/secret';
import type { Sink, StoringSink } from '../flows/flow';
import type { Attribute, Block } from '../hcl/ast';
import { addressOf } from '../hcl/module';
import type { Place } from '../model/value';
import { Blocked } from './blocked';
import type { Origin, Origins } from './origins';
import { type Reach, reachOf } from './reach';
import { appSecretAt } from './sinks/container-app';
import { type Entry, entryFor } from './sources/entry';
import { valueUses } from './sources/reads';
import { type Site, type Use, describeSite, pathOf, typeOf, usesOf } from './uses';

/** An origin with all that it reaches. */
export interface Traced extends Reach {
  readonly origin: Origin;
  /** Where a generated password can be adopted from. */
  readonly entry?: Entry;
}

export const isHelm = (block: Block): boolean => typeOf(block) === 'helm_release';
export const isSecret = (block: Block): boolean => PROVIDER_SECRETS.includes(typeOf(block));

const sitesOf = ({ module, block, written }: Sink): Site[] =>
  written.map(({ blocks, name, attribute }) => ({ module, block, nested: blocks, name, attribute }));

const placeOf = (sink: Sink): Place => sink.written[0]?.attribute.at ?? sink.block.at;

function isSuppressed({ module, block, written }: Sink): boolean {
  const places = [block.at, ...written.map(({ attribute }) => attribute.at)];
  return places.some(({ file, line }) => module.suppressions.get(file)?.covers('value-kept-in-state', line));
}

/** Why a block goes on keeping a secret that its provider makes or reads. */
function keptBy({ block, wayOut }: StoringSink, { source }: Origin): Blocked | undefined {
  if (wayOut.kind === 'ephemeral' || (wayOut.kind === 'reference' && source.kind === 'read')) return undefined;
  const why =
    wayOut.kind === 'write-only'
      ? `reads back a value that is set elsewhere, which a write would overwrite. Give it that value in ${wayOut.argument}.`
      : `keeps it. ${describeWayOut(wayOut)}`;
  return new Blocked(block.at, `${addressOf(block)} ${why}`);
}

function usesOfSource({ declared, source }: Origin): readonly Use[] {
  if (!declared || source.kind === 'attribute') return [];
  return source.kind === 'read' ? valueUses(declared) : usesOf(declared.module, addressOf(declared.block));
}

export function trace(origins: Origins, origin: Origin): Traced {
  const reach = reachOf(origins.project, usesOfSource(origin));
  // The places that keep the secret say more than those that only mention it, so they come first.
  const obstacles: Blocked[] = [];
  const block = (sink: Sink, why: string): number => obstacles.push(new Blocked(placeOf(sink), why));
  for (const sink of origin.stored) {
    const [{ wayOut, role }, sites] = [sink, sitesOf(sink)];
    const appSecrets = sites.flatMap((site) => appSecretAt(site) ?? []);
    const own = role === 'computed' ? keptBy(sink, origin) : undefined;
    if (isSuppressed(sink)) block(sink, 'a comment accepts that state keeps it. Take that out to have it fixed.');
    else if (role === 'computed') reach.obstacles.push(...(own ? [own] : []));
    else if (sites.length > 0 && appSecrets.length === sites.length) reach.appSecrets.push(...appSecrets);
    else if (sites.length > 0 && wayOut.kind === 'write-only') reach.sinks.push(...sites);
    else
      block(sink, `${sites[0] ? describeSite(sites[0]) : addressOf(sink.block)} keeps it. ${describeWayOut(wayOut)}`);
  }
  for (const sink of origin.flows.flatMap(({ unread }) => unread)) {
    block(
      sink,
      `${addressOf(sink.block)} is a remote module, which may keep it in state. Use a version that takes it write-only.`,
    );
  }
  obstacles.push(...reach.obstacles);
  const { declared, source } = origin;
  const found =
    declared && source.kind === 'generator' && obstacles.length === 0
      ? entryFor(origins, declared, reach.sinks)
      : undefined;
  return found instanceof Blocked
    ? { ...reach, origin, obstacles: [found] }
    : { ...reach, origin, obstacles, entry: found };
}

/** What changes as one: a whole Secret or release, or else the arguments that share a version. */
export function unitOf(origins: Origins, site: Site): Block | Attribute {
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
