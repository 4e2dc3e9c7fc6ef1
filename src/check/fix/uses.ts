import { partsOf } from '../evaluate/references';
import type { Attribute, Block, Expression, Step } from '../hcl/ast';
import { type Module, addressOf } from '../hcl/module';
import { LIMITS } from '../limits';
import { soundsSecret } from '../model/names';

/** An argument in the source. */
export interface Site {
  readonly module: Module;
  readonly block: Block;
  /** The blocks between `block` and the argument. */
  readonly nested: readonly Block[];
  readonly name: string;
  readonly attribute: Attribute;
}

/** `data.a.b` and the steps that follow it. */
export interface Reference {
  readonly address: string;
  readonly steps: readonly Step[];
}

/** One place that mentions something. Unlike a flow, it counts whether or not a value passes. */
export interface Use extends Site, Reference {
  readonly expression: Expression;
  /** The expressions around it, outermost first. */
  readonly parents: readonly Expression[];
}

export function children(expression: Expression): Expression[] {
  return partsOf(expression).filter((part) => typeof part === 'object');
}

export function descendants(expression: Expression): Expression[] {
  return [expression, ...children(expression).flatMap(descendants)];
}

export function argumentOf(block: Block | undefined, name: string): Expression | undefined {
  return block?.body().attributes.get(name)?.expression();
}

export function nestedBlock(block: Block, type: string): Block | undefined {
  return block.body().blocks.find((nested) => nested.type === type);
}

export function literalOf(expression: Expression | undefined): string | undefined {
  return expression?.kind === 'literal' && expression.value !== null ? String(expression.value) : undefined;
}

export function memberOf(object: Expression, key: string | undefined): Expression | undefined {
  if (object.kind !== 'object' || key === undefined) return undefined;
  return object.members.findLast((member) => literalOf(member.key) === key)?.value;
}

/** `count` or `for_each`, if the block has one. */
export function repeatOf(block: Block): 'count' | 'for_each' | undefined {
  return (['count', 'for_each'] as const).find((name) => block.body().attributes.has(name));
}

export function referenceOf(expression: Expression | undefined): Reference | undefined {
  if (expression?.kind !== 'traversal' || expression.source.kind !== 'variable') return undefined;
  const { source, steps } = expression;
  const length = source.name === 'data' || source.name === 'ephemeral' ? 2 : 1;
  const names = steps.slice(0, length).map((step) => keyOf(step) ?? '');
  return { address: [source.name, ...names].join('.'), steps: steps.slice(length) };
}

export function keyOf(step: Step): string | undefined {
  return step.kind === 'attribute' ? step.name : step.kind === 'index' ? literalOf(step.key) : undefined;
}

/** The attribute that is read of a block, past the key of an instance. Absent when the whole object is used. */
export function attributeRead({ steps }: Pick<Reference, 'steps'>): string | undefined {
  const step = steps.find(({ kind }) => kind !== 'index');
  return step?.kind === 'splat' ? attributeRead(step) : step && keyOf(step);
}

/** The part of a written object that the steps lead to, as far as its keys are written out. */
export function narrowed(value: Expression, steps: readonly Step[]): { value: Expression; rest: readonly Step[] } {
  const member = steps[0] && memberOf(value, keyOf(steps[0]));
  return member ? narrowed(member, steps.slice(1)) : { value, rest: steps };
}

/** Whether the use only orders one block after another, or names it in Terraform's bookkeeping. */
export function readsNothing({ name, block }: Use): boolean {
  return name === 'depends_on' || block.type === 'moved' || block.type === 'removed';
}

export function sitesIn(module: Module, block: Block, nested: readonly Block[] = []): Site[] {
  const { attributes, blocks } = (nested.at(-1) ?? block).body();
  return [
    ...Array.from(attributes, ([name, attribute]) => ({ module, block, nested, name, attribute })),
    ...blocks.flatMap((inner) => sitesIn(module, block, [...nested, inner])),
  ];
}

export function usesAt(site: Site): Use[] {
  const found: Use[] = [];
  const visit = (expression: Expression, parents: readonly Expression[]): void => {
    if (expression.kind === 'body') {
      return sitesIn(site.module, site.block, [...site.nested, expression.block]).forEach((inner) =>
        found.push(...usesAt(inner)),
      );
    }
    const reference = referenceOf(expression);
    if (reference) found.push({ ...site, ...reference, expression, parents });
    const inner = children(expression);
    const around = inner.length > 0 ? [...parents, expression] : parents;
    for (const child of inner) visit(child, around);
  };
  visit(site.attribute.expression(), []);
  return found;
}

export const readsFile = (expression: Expression): boolean =>
  expression.kind === 'call' && /^file(base64)?$/.test(expression.name);

export const isNull = (expression: Expression | undefined): boolean =>
  expression?.kind === 'literal' && expression.value === null;

/** The type of a resource, with `data.` or `ephemeral.` where that applies. */
export const typeOf = (block: Block): string => addressOf(block).replace(/\.[^.]*$/, '');

export const nameOf = (block: Block): string => block.labels.at(-1) ?? '';

/** The argument's path in the resource's schema. */
export function pathOf({ nested, name }: Site): string {
  const steps = nested.flatMap(({ type, labels }) => (type === 'content' ? [] : type === 'dynamic' ? labels : type));
  return [...steps, name].join('.');
}

/** How a message names a place. */
export function describeSite(site: Site): string {
  const { block, name } = site;
  if (block.type === 'locals') return `local.${name}`;
  return block.type === 'output' ? `the output ${nameOf(block)}` : `${pathOf(site)} of ${addressOf(block)}`;
}

/** What an expression stands for, past the locals that only give it a name. */
export function resolved(module: Module, expression: Expression, depth = 0): Expression {
  const reference = referenceOf(expression);
  const local = reference && localAt(module, reference.address);
  if (!local || depth > LIMITS.nesting) return expression;
  const { value, rest } = narrowed(local.expression(), reference.steps);
  return rest.length > 0 ? expression : resolved(module, value, depth + 1);
}

export function localAt(module: Module, address: string): Attribute | undefined {
  return address.startsWith('local.') ? module.locals().get(address.slice('local.'.length)) : undefined;
}

const indexes = new WeakMap<Module, Map<string, Use[]>>();

export function usesOf(module: Module, address: string): readonly Use[] {
  let index = indexes.get(module);
  if (!index) {
    indexes.set(module, (index = new Map<string, Use[]>()));
    const sites = [...module.byType.values()].flat().flatMap((block) => sitesIn(module, block));
    for (const use of sites.flatMap(usesAt)) {
      if (!index.get(use.address)?.push(use)) index.set(use.address, [use]);
    }
  }
  return index.get(address) ?? [];
}

/** Whether one of the uses leads to one of the `wanted` addresses, through any block or local of the module. */
export function dependsOn(module: Module, from: readonly Use[], wanted: readonly string[]): boolean {
  const seen = new Set(from.map(({ address }) => address));
  const locals = (module.byType.get('locals') ?? []).flatMap((block) => sitesIn(module, block));
  // A Set's iterator also visits what is added on the way.
  for (const address of seen) {
    const block = module.blocks.get(address);
    const sites = block ? sitesIn(module, block) : locals.filter(({ name }) => `local.${name}` === address);
    for (const use of sites.flatMap(usesAt)) seen.add(use.address);
  }
  return wanted.some((address) => seen.has(address));
}

/** The name under which a dynamic block's content finds its item. */
export function iteratorOf(dynamic: Block): string {
  const iterator = argumentOf(dynamic, 'iterator');
  return iterator?.kind === 'variable' ? iterator.name : nameOf(dynamic);
}

/** Whether a use reads one attribute of an object that is declared so, and that attribute is no secret by its name. */
export function readsPlainPart(module: Module, { address, steps }: Pick<Use, 'address' | 'steps'>): boolean {
  const type = argumentOf(module.blocks.get(address), 'type');
  const names = steps.flatMap((step) => (step.kind === 'attribute' ? step.name : []));
  const isLeaf = (part: Expression): boolean =>
    part.kind === 'object' &&
    part.members.some(({ key, value }) => {
      const inner = value.kind === 'call' && value.name === 'optional' ? value.args[0] : value;
      return literalOf(key) === names.at(-1) && inner?.kind === 'variable' && inner.name !== 'any';
    });
  return type !== undefined && descendants(type).some(isLeaf) && !soundsSecret(names.at(-1) ?? '');
}
