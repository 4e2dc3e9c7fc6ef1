import type { Attribute, Block, Expression, Step } from '../hcl/ast';
import type { Module } from '../hcl/module';
import type { Scope } from './scope';

/** One mention of something in the source, whether or not it is ever evaluated. */
interface Mention {
  readonly address: string;
  /** The attribute that is read. Absent when the whole object is used. */
  readonly attribute?: string;
}

function firstAttribute(steps: readonly Step[]): string | undefined {
  const step = steps.find((candidate) => candidate.kind !== 'index');
  return step?.kind === 'splat' ? firstAttribute(step.steps) : step?.name;
}

function keysIn(steps: readonly Step[]): Expression[] {
  return steps.flatMap((step) => (step.kind === 'index' ? step.key : step.kind === 'splat' ? keysIn(step.steps) : []));
}

export function partsOf(expression: Expression): readonly (Expression | string | undefined)[] {
  switch (expression.kind) {
    case 'template':
      return expression.parts;
    case 'traversal':
      return [expression.source, ...keysIn(expression.steps)];
    case 'call':
      return expression.args;
    case 'operation':
      return expression.operands;
    case 'conditional':
      return [expression.test, expression.yes, expression.no];
    case 'tuple':
      return expression.items;
    case 'object':
      return expression.members.flatMap((member) => [member.key, member.value]);
    case 'for':
      return [expression.collection, expression.key, expression.value, expression.condition];
    default:
      return [];
  }
}

function mentionsIn(expression: Expression): Mention[] {
  if (expression.kind === 'body') return mentionsOf(expression.block);
  const found = partsOf(expression).flatMap((part) => (typeof part === 'object' ? mentionsIn(part) : []));
  if (expression.kind === 'traversal' && expression.source.kind === 'variable') {
    const { source, steps } = expression;
    const length = source.name === 'data' || source.name === 'ephemeral' ? 2 : 1;
    const names = steps.slice(0, length).map((step) => (step.kind === 'attribute' ? step.name : ''));
    found.push({ address: [source.name, ...names].join('.'), attribute: firstAttribute(steps.slice(length)) });
  }
  return found;
}

/** `depends_on` reads nothing of what it names, and may name it in quotes, as old code and CDKTF's HCL do. */
function mentionsInArgument(name: string, attribute: Attribute | undefined): Mention[] {
  const expression = attribute?.expression();
  if (!expression) return [];
  if (name !== 'depends_on' || expression.kind !== 'tuple') return mentionsIn(expression);
  const unquoted = (text: string): string => /^((data|ephemeral)\.)?[^.[]+\.[^.[]+/.exec(text)?.[0] ?? text;
  return expression.items
    .flatMap((item) => (item.kind === 'literal' ? { address: unquoted(String(item.value)) } : mentionsIn(item)))
    .map(({ address }) => ({ address, attribute: 'id' }));
}

const blockMentions = new WeakMap<Block, Mention[]>();

function mentionsOf(block: Block): Mention[] {
  let found = blockMentions.get(block);
  if (!found) {
    const { attributes, blocks } = block.body();
    const own = [...attributes].flatMap(([name, attribute]) => mentionsInArgument(name, attribute));
    blockMentions.set(block, (found = [...own, ...blocks.flatMap(mentionsOf)]));
  }
  return found;
}

const moduleReads = new WeakMap<Module, Map<string, Set<string | undefined>>>();

/** The attributes of a block that its module reads. `undefined` among them stands for the whole object. */
export function attributesRead(module: Module, address: string): ReadonlySet<string | undefined> {
  let reads = moduleReads.get(module);
  if (!reads) {
    reads = new Map();

    for (const mention of [...module.byType.values()].flat().flatMap(mentionsOf)) {
      reads.set(mention.address, (reads.get(mention.address) ?? new Set<string | undefined>()).add(mention.attribute));
    }
    moduleReads.set(module, reads);
  }
  return module.errors.length > 0 ? new Set([undefined]) : (reads.get(address) ?? new Set());
}

export interface Node {
  readonly scope: Scope;
  readonly address: string;
}

/** Whether Terraform's graph may have a way from one block to the other. Any use of a module counts as one of all of it. */
export function mayDependOn(from: Node, target: Node): boolean {
  const pending: Node[] = [from];
  const seen = new Set<string>();
  const visit = (scope: Scope, mentions: readonly Mention[]): void => {
    scope.run.spend(mentions.length >> 2);
    for (const { address } of mentions) {
      if (!seen.has(scope.prefix + address)) pending.push({ scope, address });
      seen.add(scope.prefix + address);
    }
  };
  const visitArguments = ({ scope, block }: NonNullable<Scope['call']>, ...names: string[]): void => {
    for (const name of names) visit(scope, mentionsInArgument(name, block.body().attributes.get(name)));
  };
  for (const call of from.scope.calls) visitArguments(call, 'depends_on', 'count', 'for_each');

  for (let node; (node = pending.pop());) {
    const { scope, address } = node;
    const block = scope.module.blocks.get(address);
    if (scope.module.errors.length > 0 || (scope === target.scope && address === target.address)) return true;
    if (target.scope.calls.some((call) => call.scope === scope && call.block === block)) return true;
    const local = address.startsWith('local.') ? scope.module.locals().get(address.slice('local.'.length)) : undefined;
    if (local) visit(scope, mentionsIn(local.expression()));
    else if (address.startsWith('var.') && scope.call) visitArguments(scope.call, address.slice('var.'.length));
    else if (block) visit(scope, mentionsOf(block));
  }
  return false;
}
