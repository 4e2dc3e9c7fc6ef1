import { posix, relative } from 'node:path';
import type { Attribute, Block } from '../hcl/ast';
import type { Module } from '../hcl/module';
import { InputError, LIMITS, LimitError } from '../limits';
import { literalAt, underName } from '../model/secrecy';
import { objectOf, textOf } from '../model/text';
import {
  type Source,
  type Value,
  UNKNOWN,
  isEmpty,
  isNull,
  list,
  literal,
  mapping,
  marked,
  record,
  unknown,
} from '../model/value';
import { attributeMarks } from './attributes';
import { Evaluator, type Names } from './expression';
import { elementsOf, numberOf, truthOf } from './operations';
import type { Run } from './run';
import { conform } from './types';
import { leftOpen, unset, withSecrecy } from './variables';

/** One instance of a block with `count` or `for_each`, or the only instance of a block without. */
export interface Instance {
  /** As it follows the address: `[0]`, `["a"]`, `[*]` when unknown, or nothing. */
  readonly suffix: string;
  /** `count.index` or `each.key`. */
  readonly key?: Value;
  readonly optional: boolean;
  readonly evaluator: Evaluator;
}

export interface Call extends Instance {
  readonly scope: Scope;
  readonly block: Block;
}

/** Making a module instance costs far more than evaluating one expression. */
const STEPS_PER_MODULE = 100;

function suffixOf(key: Value): string {
  // Terraform refuses a sensitive key, and the checker must not print one either.
  const text = key.marks.secrets === undefined ? textOf(key) : undefined;
  if (text === undefined) return '[*]';
  return `[${key.kind === 'literal' && typeof key.value === 'number' ? text : JSON.stringify(text)}]`;
}

/** A call with `count` is a list of its instances, and one with `for_each` a map. */
function allOutputs(call: Block, scopes: readonly Scope[]): Value {
  const isOpen = scopes.some((scope) => scope.call?.optional);
  const entries = scopes.map((scope) => ({ key: scope.call?.key ?? UNKNOWN, value: scope.outputs() }));
  if (call.body().attributes.has('count'))
    return list(
      entries.map(({ value }) => value),
      isOpen,
    );
  return isOpen ? mapping(new Map(), entries) : objectOf(entries);
}

/** One instance of a module: its variables, locals and calls, each evaluated once and only when needed. */
export class Scope implements Names {
  readonly prefix: string;
  /** The calls that lead here, outermost first. */
  readonly calls: readonly Call[];
  private readonly evaluator: Evaluator;
  private readonly values = new Map<string, Value>();
  private readonly callees = new Map<Block, Scope[]>();

  constructor(
    readonly run: Run,
    readonly module: Module,
    readonly call?: Call,
  ) {
    this.prefix = call ? `${call.scope.prefix}module.${call.block.labels[0]}${call.suffix}.` : '';
    this.calls = call ? [...call.scope.calls, call] : [];
    this.evaluator = new Evaluator(run, this);
    run.fund(module);
    run.spend(STEPS_PER_MODULE);
  }

  instances(block: Block): Instance[] {
    const { attributes } = block.body();
    const [count, forEach] = [attributes.get('count'), attributes.get('for_each')];
    if (forEach) {
      const collection = this.evaluator.evaluate(forEach.expression());
      const { pairs, open } = elementsOf(
        collection.kind === 'list' ? { ...collection, isSet: true } : collection,
        this.run,
      );
      return pairs.map(({ key, value }) => ({
        key,
        suffix: suffixOf(key),
        optional: open,
        evaluator: this.evaluator.with(['each', record(Object.entries({ key, value }))]),
      }));
    }
    if (!count) return [{ suffix: '', optional: false, evaluator: this.evaluator }];
    const length = numberOf(this.evaluator.evaluate(count.expression()));
    this.run.spend(Math.max(length ?? 0, 0) * 10);
    const indexes =
      length === undefined
        ? elementsOf(UNKNOWN, this.run).pairs.map((pair) => pair.key)
        : Array.from({ length }, (_, index) => literal(index));
    return indexes.map((index) => ({
      key: index,
      suffix: suffixOf(index),
      optional: length === undefined,
      evaluator: this.evaluator.with(['count', record([['index', index]])]),
    }));
  }

  /** The instances of a local module that a `module` block makes. */
  children(block: Block): Scope[] {
    let scopes = this.callees.get(block);
    if (!scopes) {
      // Set first, for a `for_each` that reads the module's own output.
      this.callees.set(block, []);
      const callee = this.run.callee(this.module, block);
      const isCycle = callee === this.module || this.calls.some((call) => call.scope.module === callee);
      if (callee && (isCycle || this.calls.length >= LIMITS.moduleDepth)) {
        throw new LimitError(`calls modules in a circle, or more than ${LIMITS.moduleDepth} deep.`).in(block.at);
      }
      scopes = callee
        ? this.instances(block).map((one) => new Scope(this.run, callee, { ...one, scope: this, block }))
        : [];
      this.callees.set(block, scopes);
    }
    return scopes;
  }

  resolve(root: string, keys: (index: number) => Value | undefined): { value: Value; used: number } {
    const step = (index: number): string | undefined => textOf(keys(index) ?? UNKNOWN);
    const name = step(0);
    if (name === undefined) return { value: UNKNOWN, used: 0 };
    switch (root) {
      case 'var':
        return { value: this.once(`var.${name}`, () => this.variable(name)), used: 1 };
      case 'local':
        return { value: this.once(`local.${name}`, () => this.local(name)), used: 1 };
      case 'path':
        return { value: this.path(name), used: 1 };
      case 'terraform':
        return { value: unknown(name === 'applying' ? { ephemeral: true } : undefined), used: 1 };
      case 'module':
        return this.moduleOutput(name, keys) ?? { value: this.resource('module', name), used: 1 };
      case 'data':
      case 'ephemeral':
        return { value: this.resource(`${root}.${name}`, step(1) ?? ''), used: 2 };
      default:
        return { value: this.resource(root, name), used: 1 };
    }
  }

  private valueOf(attribute: Attribute | undefined, evaluator: Evaluator = this.evaluator): Value {
    return attribute ? evaluator.argument(attribute) : UNKNOWN;
  }

  private local(name: string): Value {
    const attribute = this.module.locals().get(name);
    const address = `${this.prefix}local.${name}`;
    const value = underName(this.valueOf(attribute), name, attribute?.at);
    return this.run.passes(value, { kind: 'local', address, module: this.module, attribute });
  }

  /** A value that depends on itself is unknown. */
  private once(address: string, compute: () => Value): Value {
    let value = this.values.get(address);
    if (!value) {
      this.values.set(address, UNKNOWN);
      this.values.set(address, (value = compute()));
    }
    return value;
  }

  private flag(block: Block | undefined, ...names: string[]): boolean {
    return names.some((name) => truthOf(this.valueOf(block?.body().attributes.get(name))) === true);
  }

  private variable(name: string): Value {
    const block = this.module.blocks.get(`var.${name}`);
    const attributes = block?.body().attributes;
    const preset = attributes?.get('default');
    const address = `${this.prefix}var.${name}`;
    const source: Source = { kind: 'variable', address, at: block?.at };
    if (block) this.run.declared.set(address, { module: this.module, prefix: this.prefix, block });
    const type = attributes?.get('type')?.expression();
    const typed = (given: Value): Value =>
      type ? conform(given, type, this.run, (expression) => this.evaluator.evaluate(expression)) : given;
    const fallback = (): Value => (preset ? marked(this.valueOf(preset), { assumed: true, source }) : unset(source));
    const { call } = this;
    const given = call ? this.argument(call, name, block, fallback) : this.rootVariable(name, source, fallback, typed);

    const attribute = call?.block.body().attributes.get(name);
    const isSensitive = this.flag(block, 'sensitive', 'ephemeral');
    if (isSensitive) this.run.spend(given.size >> 6);
    let value = withSecrecy({ name, type, isSensitive }, typed(given), attribute ? literalAt(attribute.at) : source);
    if (this.flag(block, 'ephemeral')) value = marked(value, { ephemeral: true });
    if (!call) return value;
    const caller = { module: call.scope.module, prefix: call.scope.prefix, block: call.block };
    return this.run.passes(value, { kind: 'variable', address, module: this.module, block, attribute, call: caller });
  }

  private argument(call: Call, name: string, block: Block | undefined, fallback: () => Value): Value {
    const given = call.block.body().attributes.get(name);
    const value = given ? this.valueOf(given, call.evaluator) : fallback();
    const nullable = truthOf(this.valueOf(block?.body().attributes.get('nullable'))) ?? true;
    return isNull(value) && !nullable ? fallback() : value;
  }

  private rootVariable(name: string, source: Source, fallback: () => Value, typed: (value: Value) => Value): Value {
    const setters = [...this.module.variableFiles].flatMap(([file, body]) => {
      const attribute = body instanceof InputError ? undefined : body.attributes.get(name);
      return attribute ? { file, attribute } : [];
    });
    const [only] = setters;
    // With several files, or one that must be named on the command line, the value differs from run to run.
    if (only && (setters.length > 1 || !this.module.isLoaded(only.file))) return unset(source);
    if (!only) return leftOpen(marked(typed(fallback()), { overridable: true }), source);
    const value = marked(this.valueOf(only.attribute), { assumed: true, source });
    return value.kind === 'object' && !isEmpty(value) ? value : leftOpen(value, source);
  }

  private path(name: string): Value {
    if (name !== 'module') return literal('.');
    return literal(posix.normalize(relative(this.run.folder, this.module.folder).replaceAll('\\', '/')));
  }

  private moduleOutput(
    name: string,
    keys: (index: number) => Value | undefined,
  ): { value: Value; used: number } | undefined {
    const block = this.module.blocks.get(`module.${name}`);
    const scopes = block ? this.children(block) : [];
    if (!block || scopes.length === 0) return undefined;
    const indexed = Boolean(scopes[0]?.call?.suffix);
    const key = indexed ? keys(1) : undefined;
    this.run.spend(scopes.length >> 4);
    const withSuffix = (suffix: string): Scope | undefined => scopes.find(({ call }) => call?.suffix === suffix);
    const scope = indexed ? key && (withSuffix(suffixOf(key)) ?? withSuffix('[*]')) : scopes[0];
    if (!scope) return { value: this.once(`module.${name}`, () => allOutputs(block, scopes)), used: 1 };
    const used = indexed ? 2 : 1;
    const output = textOf(keys(used) ?? UNKNOWN);
    return output === undefined ? { value: scope.outputs(), used } : { value: scope.output(output), used: used + 1 };
  }

  /** This instance as its caller sees it. */
  outputs(): Value {
    const names = (this.module.byType.get('output') ?? []).flatMap(({ labels }) => labels);
    return this.once('outputs', () => record(names.map((name) => [name, this.output(name)])));
  }

  private output(name: string): Value {
    return this.once(`output.${name}`, () => {
      const block = this.module.blocks.get(`output.${name}`);
      const attribute = block?.body().attributes.get('value');
      const address = `${this.prefix}output.${name}`;
      return this.run.passes(this.valueOf(attribute), {
        kind: 'output',
        address,
        module: this.module,
        block,
        attribute,
      });
    });
  }

  private resource(type: string, name: string): Value {
    const address = `${type}.${name}`;
    const block = this.module.blocks.get(address);
    if (block && type === 'data.template_file') return this.once(address, () => this.templateFile(block));
    if (block) this.run.declared.set(this.prefix + address, { module: this.module, prefix: this.prefix, block });
    const secrets = attributeMarks(this.run.catalog, {
      type,
      address: this.prefix + address,
      block,
      argument: (argument) => this.once(`${address}.${argument}`, () => this.argumentOf(block, argument)),
    });
    const isFetched = /^(data\.|ephemeral\.)?azapi_resource_action$|^data\.azurerm_container_app$/.test(type);
    const isEphemeral = type.startsWith('ephemeral.');
    const marks =
      isFetched || isEphemeral
        ? { ...(isFetched && { fetched: true as const }), ...(isEphemeral && { ephemeral: true as const }) }
        : undefined;
    return unknown(marks, {
      address: this.prefix + address,
      type: type === 'module' ? '' : type,
      path: [],
      ...secrets,
    });
  }

  /** An argument or nested block of a resource, as a list of what its instances give it. */
  private argumentOf(block: Block | undefined, name: string): Value {
    if (!block) return list([]);
    const { attributes, blocks } = block.body();
    const attribute = attributes.get(name);
    const nested = blocks.filter(({ type, labels }) => (type === 'dynamic' ? labels[0] : type) === name);
    if (!attribute && nested.length === 0) return list([]);
    const only = {
      ...block,
      body: () => ({ attributes: new Map(attribute ? [[name, attribute]] : []), blocks: nested }),
    };
    return list(
      this.instances(block).map(({ evaluator }) => evaluator.block(only)),
      true,
    );
  }

  /** How templates were rendered before `templatefile`, and still common. */
  private templateFile(block: Block): Value {
    const { attributes } = block.body();
    const rendered = this.instances(block).map(({ evaluator }) => {
      const [text, variables] = ['template', 'vars'].map((name) => this.valueOf(attributes.get(name), evaluator));
      return record([['rendered', evaluator.render(text ?? UNKNOWN, variables ?? UNKNOWN)]]);
    });
    if (attributes.has('for_each')) return UNKNOWN;
    return attributes.has('count') ? list(rendered, true) : (rendered[0] ?? UNKNOWN);
  }
}
