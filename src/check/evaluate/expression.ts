import type { Attribute, Block, Expression, ForExpression, Step } from '../hcl/ast';
import { underName } from '../model/secrecy';
import { objectOf, textOf } from '../model/text';
import type { Entry, Value } from '../model/value';
import {
  FAILED,
  UNKNOWN,
  derivedFrom,
  isNull,
  list,
  literal,
  mapping,
  marked,
  record,
  template,
  unknown,
} from '../model/value';
import { callFunction } from './functions';
import { asList, either, elementsOf, member, operate, truthOf } from './operations';
import type { Run } from './run';

/** Gives meaning to the names that no loop binds: `var`, `local`, resources and so on. */
export interface Names {
  /** The value that the name and the first `used` steps stand for. */
  resolve(name: string, keys: (index: number) => Value | undefined): { value: Value; used: number };
}

/** Arguments and blocks that steer Terraform and are no part of the object. */
const META = new Set(['count', 'for_each', 'depends_on', 'provider', 'lifecycle', 'provisioner', 'connection']);

export class Evaluator {
  constructor(
    private readonly run: Run,
    private readonly names: Names,
    private readonly bound: ReadonlyMap<string, Value> = new Map(),
  ) {}

  with(...bindings: (readonly [string | undefined, Value])[]): Evaluator {
    const bound = new Map(this.bound);
    for (const [name, value] of bindings) if (name !== undefined) bound.set(name, value);
    return new Evaluator(this.run, this.names, bound);
  }

  evaluate(expression: Expression): Value {
    return this.run.nested(() => this.compute(expression));
  }

  argument({ expression, at }: Attribute): Value {
    const outer = this.run.place;
    this.run.place = at;
    const value = this.evaluate(expression());
    this.run.place = outer;
    return value;
  }

  /** A block as an object, in which each type of nested block, dynamic or not, is a list of objects. */
  block(block: Block, isResource = false): Value {
    const { attributes, blocks } = block.body();
    const fields = new Map<string, Entry>();
    for (const [name, attribute] of attributes) {
      if (!isResource || !META.has(name))
        fields.set(name, { key: literal(name), value: this.argument(attribute), at: attribute.at });
    }
    const groups = new Map<string, { items: Value[]; open: boolean }>();
    for (const nested of blocks) {
      if (isResource && META.has(nested.type)) continue;
      const isDynamic = nested.type === 'dynamic';
      const name = isDynamic ? (nested.labels[0] ?? '') : nested.type;
      const group = groups.get(name) ?? { items: [], open: false };
      const made = this.run.nested(() => (isDynamic ? this.dynamic(nested, name) : list([this.block(nested)])));
      for (const item of made.items) group.items.push(item);
      groups.set(name, { items: group.items, open: group.open || made.open });
    }
    for (const [name, group] of groups) {
      // JSON syntax can have plain blocks, which look like an argument, beside dynamic ones.
      const plain = fields.get(name)?.value ?? list([]);
      const before = plain.kind === 'object' ? list([plain]) : asList(plain, this.run);
      fields.set(name, {
        key: literal(name),
        value: list([...before.items, ...group.items], before.open || group.open),
      });
    }
    return mapping(fields, [], block.at);
  }

  /** `templatefile` and its like: the text sees the given variables and nothing else. */
  render(text: Value, variables: Value): Value {
    const source = textOf(text);
    const expression = source === undefined ? undefined : this.run.template(source);
    if (!expression) return unknown(variables.marks);
    const resolve = (name: string): { value: Value; used: number } => {
      const value = member(variables, literal(name), this.run);
      return { value: value === FAILED ? UNKNOWN : underName(value, name, this.run.place), used: 0 };
    };
    return new Evaluator(this.run, { resolve }).evaluate(expression);
  }

  private dynamic(block: Block, name: string): Value & { kind: 'list' } {
    const { attributes, blocks } = block.body();
    const [collection, iterator] = ['for_each', 'iterator'].map((key) => attributes.get(key)?.expression());
    const content = blocks.find((nested) => nested.type === 'content');
    if (!collection || !content) return list([UNKNOWN], true);
    const { pairs, open } = elementsOf(this.evaluate(collection), this.run);
    const variable = iterator?.kind === 'variable' ? iterator.name : name;
    const items = pairs.map(({ key, value }) =>
      this.run.nested(() => this.with([variable, record(Object.entries({ key, value }))]).block(content)),
    );
    return list(items, open);
  }

  private compute(expression: Expression): Value {
    switch (expression.kind) {
      case 'literal':
        return literal(expression.value);
      case 'template': {
        const parts = expression.parts.map((part) => (typeof part === 'string' ? part : this.evaluate(part)));
        const result = parts.includes(FAILED) ? FAILED : template(parts);
        this.run.spend(result.size >> 10);
        return result;
      }
      case 'variable':
        return this.traverse(expression, []);
      case 'traversal':
        return this.traverse(expression.source, expression.steps);
      case 'call':
        return this.call(expression);
      case 'operation': {
        const operands = expression.operands.map((operand) => this.evaluate(operand));
        this.run.spend(Math.min(...operands.map((operand) => operand.size)) >> 9);
        return operate(expression.operator, operands);
      }
      case 'conditional': {
        const test = this.evaluate(expression.test);
        const truth = truthOf(test);
        if (truth !== undefined) return this.evaluate(truth ? expression.yes : expression.no);
        if (test === FAILED) return FAILED;
        const options = either(this.evaluate(expression.yes), this.evaluate(expression.no));
        const result = test.marks.ephemeral ? marked(options, { ephemeral: true }) : options;
        this.run.spend(result.size >> 10);
        return result;
      }
      case 'tuple': {
        const items = expression.items.map((item) => this.evaluate(item));
        return items.includes(FAILED) ? FAILED : list(items);
      }
      case 'object':
        return objectOf(
          expression.members.map(({ key, value, at }) => ({
            key: this.evaluate(key),
            value: this.evaluate(value),
            at,
          })),
          expression.at,
        );
      case 'body':
        return this.block(expression.block);
      case 'for':
        return this.loop(expression);
    }
  }

  private traverse(source: Expression, steps: readonly Step[]): Value {
    if (source.kind !== 'variable') return this.follow(this.evaluate(source), steps);
    const bound = this.bound.get(source.name);
    if (bound) return this.follow(bound, steps);
    const { value, used } = this.names.resolve(source.name, (index) => this.keyOf(steps[index]));
    return this.follow(value, steps.slice(used));
  }

  private keyOf(step: Step | undefined): Value | undefined {
    if (step?.kind === 'attribute') return literal(step.name);
    return step?.kind === 'index' ? this.evaluate(step.key) : undefined;
  }

  private follow(start: Value, steps: readonly Step[]): Value {
    return steps.reduce((value, step) => {
      this.run.spend(1);
      if (step.kind !== 'splat') return member(value, this.keyOf(step) as Value, this.run);
      if (value === FAILED) return value;
      const spreads = value.kind === 'list' || value.kind === 'unknown' || isNull(value);
      const { items, open } = spreads ? asList(value, this.run) : list([value]);
      const results = items.map((item) => this.run.nested(() => this.follow(item, step.steps)));
      return list(results, open);
    }, start);
  }

  private call(call: Expression & { kind: 'call' }): Value {
    let args = call.args.map((arg) => this.evaluate(arg));
    if (call.spread) {
      const last = args.pop() ?? UNKNOWN;
      if (last.kind !== 'list' || (last.open && call.name !== 'merge' && call.name !== 'concat'))
        return derivedFrom(args);
      const optional = (item: Value): Value => either(item, call.name === 'merge' ? record([]) : list([]));
      args = args.concat(last.open ? last.items.map(optional) : last.items);
    }
    const [first = UNKNOWN, second = record([])] = args;
    if (call.name === 'templatefile') return this.render(callFunction('file', [first], this.run), second);
    return call.name === 'templatestring' ? this.render(first, second) : callFunction(call.name, args, this.run);
  }

  private loop(loop: ForExpression): Value {
    const collection = this.evaluate(loop.collection);
    if (collection === FAILED || isNull(collection)) return FAILED;
    const elements = elementsOf(collection, this.run);
    const sure: Entry[] = [];
    const unsure: Entry[] = [];
    for (const pair of elements.pairs) {
      const inner = this.with([loop.keyName, pair.key], [loop.valueName, pair.value]);
      const wanted = loop.condition ? truthOf(inner.evaluate(loop.condition)) : true;
      if (wanted === false) continue;
      const entry = { key: loop.key ? inner.evaluate(loop.key) : UNKNOWN, value: inner.evaluate(loop.value) };
      (wanted && !elements.open ? sure : unsure).push(entry);
    }
    const all = [...sure, ...unsure];
    if (!loop.key)
      return list(
        all.map((entry) => entry.value),
        unsure.length > 0,
      );
    if (loop.grouped)
      return mapping(
        new Map(),
        all.map(({ key, value }) => ({ key, value: list([value], true) })),
      );
    const { fields, loose } = objectOf(sure);
    return mapping(fields, [...loose, ...unsure]);
  }
}
