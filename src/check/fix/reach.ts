// Terraform judges an ephemeral value by every mention of it, also one that no flow passes through. So the places that
// a source reaches are followed here in the text.
import { argumentWayOut } from '../catalog/way-out';
import type { Attribute, Expression, Step } from '../hcl/ast';
import { type Module, addressOf } from '../hcl/module';
import { Blocked } from './blocked';
import { echoOf } from './echoes';
import { isMarkedEphemeral } from './origins';
import type { Located, Project } from './project';
import { type AppSecret, appSecretAt } from './sinks/container-app';
import { type Site, type Use, describeSite, keyOf, literalOf, nameOf } from './uses';
import { pathOf, readsNothing, readsPlainPart, repeatOf, typeOf, usesOf } from './uses';

const ANY = '*';

/** Where in a value the source has left its mark. */
interface Mark {
  readonly path: readonly string[];
  /** The mark has spread to the whole value, though the secret is only at `path`. */
  readonly isSpread?: boolean;
  /** The value would be ephemeral, but tells no more than whether the secret is set. */
  readonly isHarmless?: boolean;
}

export interface Reach {
  /** The arguments that get the secret, and that have a write-only form. */
  readonly sinks: Site[];
  readonly appSecrets: AppSecret[];
  /** The variables and outputs that must be ephemeral if the source is. */
  readonly hops: Located[];
  /** Why the secret cannot leave state. */
  readonly obstacles: Blocked[];
  /** The places that take no ephemeral value, though they keep no secret. */
  readonly plainUses: Site[];
}

function afterSteps(mark: Mark | undefined, steps: readonly Step[]): Mark | undefined {
  const [step, ...rest] = steps;
  if (!mark || !step || mark.path.length === 0) return mark;
  if (step.kind === 'splat') {
    const inner = afterSteps({ ...mark, path: mark.path.slice(1) }, step.steps);
    return afterSteps(inner && { ...inner, path: [ANY, ...inner.path] }, rest);
  }
  const [key, wanted] = [keyOf(step), mark.path[0]];
  if (key === undefined || wanted === ANY || key === wanted)
    return afterSteps({ ...mark, path: mark.path.slice(1) }, rest);
  return mark.isSpread ? { path: [], isHarmless: true } : undefined;
}

function isPresenceTest(parent: Expression, child: Expression): boolean {
  if (parent.kind === 'call') return parent.name === 'can';
  if (parent.kind !== 'operation') return false;
  const isBlank = (one: Expression): boolean => one.kind === 'literal' && (one.value === null || one.value === '');
  const isLength = child.kind === 'call' && child.name === 'length';
  return isLength || (/^[=!]=$/.test(parent.operator) && parent.operands.some(isBlank));
}

/** The mark on `parent`, given that on one of its parts. Most functions mark their whole result. */
function inParent(mark: Mark, parent: Expression, child: Expression): Mark | undefined {
  if (isPresenceTest(parent, child)) return { path: [], isHarmless: true };
  const member = parent.kind === 'object' ? parent.members.find(({ value }) => value === child) : undefined;
  if (member) return { ...mark, path: [literalOf(member.key) ?? ANY, ...mark.path] };
  if (parent.kind === 'tuple' || (parent.kind === 'for' && parent.value === child))
    return { ...mark, path: [ANY, ...mark.path] };
  if (parent.kind === 'traversal' && parent.source === child) return afterSteps(mark, parent.steps);
  const keepsPlaces =
    (parent.kind === 'conditional' && parent.test !== child) ||
    (parent.kind === 'call' && /^(merge|concat|try)$/.test(parent.name) && !parent.spread);
  return keepsPlaces
    ? { ...mark, isSpread: mark.isSpread || (parent.kind === 'call' && parent.name === 'try') }
    : { path: [], isHarmless: mark.isHarmless };
}

function markAt(use: Use, start: Mark): Mark | undefined {
  let [mark, child] = [afterSteps(start, use.steps), use.expression];
  for (const parent of use.parents.toReversed()) [mark, child] = [mark && inParent(mark, parent, child), parent];
  return mark;
}

function takesEphemeral({ block, nested, name }: Site): boolean {
  const inner = nested.map(({ type }) => type);
  if (name === 'count' || (name === 'for_each' && (nested.length === 0 || block.type === 'resource'))) return false;
  return (
    block.type === 'provider' ||
    block.type === 'ephemeral' ||
    inner.some((type) => type === 'provisioner' || type === 'connection') ||
    (name === 'condition' && inner.length > 0)
  );
}

function obstacleAt(site: Site): Blocked {
  const { block, name, attribute } = site;
  const why =
    name === 'for_each' || name === 'count'
      ? 'which takes no ephemeral value. Repeat the block over plain names, and look the secret up inside it.'
      : block.type === 'output'
        ? 'which state keeps. Remove the output, or output the name under which a store keeps the secret.'
        : block.type === 'module'
          ? 'a remote module, which may keep it in state. Use a version that takes it write-only.'
          : 'which has no write-only form. Give it a reference to the secret, or a value of its own.';
  return new Blocked(attribute.at, `it is used in ${describeSite(site)}, ${why}`);
}

class Walk {
  readonly reach: Reach = { sinks: [], appSecrets: [], hops: [], obstacles: [], plainUses: [] };
  private readonly readers = new Set<Use>();
  private readonly seen = new Map<Attribute, Set<string>>();

  constructor(private readonly project: Project) {}

  use(use: Use, start: Mark): void {
    const mark = readsNothing(use) ? undefined : markAt(use, start);
    if (mark && use.block.type === 'resource') this.echoes(use, mark);
    const seen = this.seen.get(use.attribute) ?? new Set<string>();
    // A value that holds itself would lead ever deeper.
    const key = JSON.stringify(mark && [mark.path.slice(0, 20), mark.isSpread, mark.isHarmless]);
    if (!mark || seen.has(key)) return;
    this.seen.set(use.attribute, seen.add(key));
    this.site(use, mark);
  }

  /** What reads the argument back will get its expression. */
  private echoes({ module, block, expression, parents }: Use, { isHarmless }: Mark): void {
    for (const reader of usesOf(module, addressOf(block))) {
      const echo = echoOf(this.project, module, reader);
      if (!echo || this.readers.has(reader) || (echo !== expression && !parents.includes(echo))) continue;
      this.readers.add(reader);
      this.use(reader, { path: [], isHarmless });
    }
  }

  private follow(module: Module, address: string, mark: Mark): void {
    for (const use of usesOf(module, address)) this.use(use, mark);
  }

  private site(site: Site, mark: Mark): void {
    const { module, block, name, nested } = site;
    const callee = this.project.callee(block);
    const variable = callee?.blocks.get(`var.${name}`);
    const callers = this.project.callers(module);
    if (block.type === 'locals') return this.follow(module, `local.${name}`, mark);
    if (callee && variable) {
      if (isMarkedEphemeral(variable) && !this.project.owns(callee)) return;
      this.reach.hops.push({ module: callee, block: variable });
      return this.follow(callee, addressOf(variable), { ...mark, isSpread: true });
    }
    if (block.type === 'output' && name === 'value' && nested.length === 0 && callers.length > 0) {
      this.reach.hops.push({ module, block });
      return callers.forEach((call) => this.output(call, nameOf(block), mark));
    }
    const [type, path, appSecret] = [typeOf(block), pathOf(site), mark.isHarmless ? undefined : appSecretAt(site)];
    if (appSecret) return void this.reach.appSecrets.push(appSecret);
    if (
      takesEphemeral(site) ||
      (block.type === 'resource' && this.project.catalog.isWriteOnly(type, path) && name !== 'for_each')
    )
      return;
    if (mark.isHarmless && !(name === 'for_each' && nested.length === 0)) return void this.reach.plainUses.push(site);
    const isSink =
      block.type === 'resource' && argumentWayOut(this.project.catalog, type, path, () => '').kind === 'write-only';
    if (isSink && name !== 'for_each') this.reach.sinks.push(site);
    else this.reach.obstacles.push(obstacleAt(site));
  }

  private output({ module, block }: Located, name: string, mark: Mark): void {
    const whole = [...(repeatOf(block) ? [ANY] : []), name];
    this.follow(module, addressOf(block), { ...mark, path: [...whole, ...mark.path], isSpread: false });
    if (mark.path.length > 0) this.follow(module, addressOf(block), { path: whole, isHarmless: true });
  }
}

/** Where the `uses` of a source lead. */
export function reachOf(project: Project, uses: readonly Use[]): Reach {
  const walk = new Walk(project);
  for (const use of uses) walk.use(use, { path: [], isHarmless: readsPlainPart(use.module, use) });
  const { reach } = walk;
  const plainUses = reach.plainUses.filter(
    (site) => !reach.sinks.some(({ attribute }) => attribute === site.attribute),
  );
  return { ...reach, plainUses };
}
