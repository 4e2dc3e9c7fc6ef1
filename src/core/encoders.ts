import { ruleCondition } from '../terraform/conditions';
import {
  call,
  entries,
  expr,
  hasToken,
  knownText,
  loop,
  not,
  template,
  type Expr,
  type Term,
} from '../terraform/expression';
import { print } from '../terraform/print';
import type { Rule } from '../terraform/rule';
import type { StackSupport } from '../terraform/stack-support';
import { describeText, lineOf } from './description';
import { DOTENV_NAME } from './dotenv';
import { DOTENV_VALUE, dotenvLine, propertyLine, safeInYaml } from './escapes';
import { deliverable, keysWhere } from './fields';
import { noneOf } from './offenders';
import { Call } from './options';
import {
  bind,
  checksForText,
  fieldsOf,
  sourceOf,
  type BoundSecret,
  type SecretSource,
  type SourceCheck,
} from './source';
import { filledPart, transform } from './transforms';
import { isMap, pathText, placeOf, treeOf, type Path } from './tree';
import type { Validator } from './validator';

/** Options of `SecretValue.json`, `yaml`, `dotenv` and `properties`. */
export interface EncodeOptions {
  /**
   * Whether a secret in the document may be empty. An unset variable in CI is, so by default that fails the plan.
   *
   * @default false
   */
  readonly allowEmpty?: boolean;
}

interface Format {
  /** The factory's name. It is part of versions. */
  readonly name: string;
  readonly title: string;
  /** For a format of names and text alone: the entries that a tree stands for. */
  readonly flatten?: (tree: Expr, call: Validator) => Expr;
  readonly keyRule?: Rule;
  write(tree: Expr, support: StackSupport): { value: Term; checks?: SourceCheck[] };
}

/** See `fieldText`. */
function isIntact(json: Term): SourceCheck {
  return {
    condition: call('can', call('jsondecode', json)),
    message:
      'has a combining mark after a character that needs an escape, which Terraform cannot write. Use base64Encoded().',
  };
}

export const JSON_FORMAT: Format = {
  name: 'json',
  title: 'JSON',
  write(tree, support) {
    const value = hidden(support, call('jsonencode', tree));
    return { value, checks: [isIntact(value)] };
  },
};

/** Not `yamlencode`, whose blocks of several lines give other parsers other text. Each scalar is written as JSON. */
export const YAML_FORMAT: Format = {
  name: 'yaml',
  title: 'YAML',
  write: (tree, support) => ({
    value: safeInYaml(hidden(support, template(...yamlLines(tree).flatMap((line) => [line, '\n'])))),
    checks: [isIntact(hidden(support, safeInYaml(call('jsonencode', tree))))],
  }),
};

const PLAIN_KEY = /^(?!(y|n|yes|no|on|off|true|false|null|e-?\d+)$)[a-z_][\w./-]*$/i;

function isBlock(node: Expr): boolean {
  return node.kind === 'object' ? node.entries.length > 0 : node.kind === 'list' && node.items.length > 0;
}

function yamlLines(node: Expr): Expr[] {
  const indented = (line: Expr): Expr => template('  ', line);
  if (node.kind === 'list' && isBlock(node)) {
    const item = (line: Expr, position: number): Expr => (position === 0 ? template('- ', line) : indented(line));
    return node.items.flatMap((member) => yamlLines(member).map(item));
  }
  if (node.kind !== 'object' || !isBlock(node)) return [call('jsonencode', node)];
  return node.entries.flatMap(([key, member]) => {
    const name = PLAIN_KEY.test(knownText(key) ?? '') ? key : call('jsonencode', key);
    const lines = yamlLines(member);
    return isBlock(member) ? [template(name, ':'), ...lines.map(indented)] : [template(name, ': ', ...lines)];
  });
}

function linesOf(fields: Expr, line: (key: Expr, value: Expr) => Expr): Expr {
  const lines = loop('key, value', fields, (key, value) => ({ value: line(key, value) }));
  return call('join', '', lines);
}

export const DOTENV_FORMAT: Format = {
  name: 'dotenv',
  title: '.env',
  keyRule: DOTENV_NAME,
  flatten: (tree, validator) =>
    flatEntries(tree, validator, (path) => {
      if (path.length > 1) validator.fail(placeOf('data', path.slice(0, 1)), 'is nested. Wrap it in SecretValue.json.');
      validator.rule(`the key of ${placeOf('data', path)}`, String(path[0]), DOTENV_NAME);
      return String(path[0]);
    }),
  write(tree, support) {
    const fields = hidden(support, tree);
    const unfit = keysWhere(fields, (_, value) => not(ruleCondition(DOTENV_VALUE, value)));
    const explain = (shown: Expr): Term => template('has ', shown, ', which ', DOTENV_VALUE.message);
    return { value: linesOf(fields, dotenvLine), checks: [noneOf(support, unfit, explain)] };
  },
};

export const PROPERTIES_FORMAT: Format = {
  name: 'properties',
  title: '.properties',
  flatten: (tree, validator) =>
    flatEntries(tree, validator, (path) =>
      path.map((step, depth) => (typeof step === 'number' ? `[${step}]` : depth === 0 ? step : `.${step}`)).join(''),
    ),
  write: (tree, support) => ({ value: linesOf(hidden(support, tree), propertyLine) }),
};

/** The leaves of a tree, each under the name that `nameOf` gives its path. */
function flatEntries(tree: Expr, validator: Validator, nameOf: (path: Path) => string): Expr {
  const found = new Map<string, Expr>();
  const visit = (node: Expr, path: Path): void => {
    const place = placeOf('data', path);
    if (!isBlock(node) && path.length > 0) {
      const isText = node.kind === 'literal' ? node.value !== null : node.kind !== 'list' && node.kind !== 'object';
      if (!isText)
        validator.fail(place, "is null or has no members, which this format cannot say. Give '', or omit it.");
      if (found.has(nameOf(path))) validator.fail(place, `has the name ${nameOf(path)}, as another entry has.`);
      found.set(nameOf(path), call('tostring', node));
    } else if (node.kind === 'list') {
      node.items.forEach((item, position) => visit(item, [...path, position]));
    } else if (node.kind === 'object') {
      for (const [key, member] of node.entries) {
        visit(member, [...path, knownText(key) ?? validator.fail(`a key of ${place}`, 'must be known at synth.')]);
      }
    }
  };
  visit(tree, []);
  return entries([...found]);
}

function hidden(support: StackSupport, term: Term): Expr {
  return support.local('document', call('sensitive', term));
}

/** The tree with `replace`'s result for each node that has one. */
function substituted(node: Expr, replace: (node: Expr) => Term | undefined): Expr {
  const inner = (member: Expr): Expr => substituted(member, replace);
  if (node.kind === 'object') return entries(node.entries.map(([key, member]) => [key, inner(member)]));
  if (node.kind === 'list') return { kind: 'list', items: node.items.map(inner) };
  if (node.kind === 'call') return { ...node, args: node.args.map(inner) };
  return expr(replace(node) ?? node);
}

/** In lists alone, so that synth can compute a revision from it. */
function asVersion(node: Expr): Term {
  if (node.kind === 'object') return ['map', ...node.entries.map(([key, member]) => [key, asVersion(member)])];
  if (node.kind === 'call' && node.name === 'tostring') return node.args.map(asVersion);
  return node.kind === 'list' ? ['list', ...node.items.map(asVersion)] : node;
}

/** A document in `format` with the secrets of `data`, which is judged now. `rule` is for its plain text. */
export function encoded(format: Format, data: unknown, rule: Rule, options: EncodeOptions = {}): SecretSource {
  const validator: Validator = new Call(`SecretValue.${format.name}`);
  validator.props(options, ['allowEmpty'], 'options');
  const allowEmpty = validator.flag('allowEmpty', options.allowEmpty);
  const { flatten, keyRule } = format;
  if (flatten ? !isMap(data) && !fieldsOf(data) : data === undefined) {
    validator.fail('data', 'must be an object, such as { password }, or SecretFields.');
  }

  const secrets = new Map<Expr, { path: Path; source: SecretSource; isFields: boolean }>();
  const standInFor = (secret: unknown, path: Path): Expr => {
    const fields = fieldsOf(secret);
    if (fields && flatten && path.length > 0) {
      validator.fail(placeOf('data', path), 'is SecretFields, which this format takes only as the whole of data.');
    }
    const standIn: Expr = { kind: 'name', name: 'secret' };
    secrets.set(standIn, {
      path,
      source: fields ?? (sourceOf(secret) as SecretSource),
      isFields: fields !== undefined,
    });
    return standIn;
  };
  const given = treeOf(validator, 'data', data, standInFor, rule);
  const tree = flatten && !secrets.has(given) ? flatten(given, validator) : given;

  return {
    describe(support) {
      const plain = substituted(tree, (node) => (secrets.has(node) ? '' : undefined));
      const frame = describeText(hasToken(plain) ? call('jsonencode', plain) : print(plain), support !== undefined);
      const parts = [...secrets.values()].flatMap(({ path, source }) => [
        path.length === 0 ? ' + ' : ` + ${pathText(path)}: `,
        lineOf(source.describe(support)),
      ]);
      return { place: template(`${format.title} of `, frame.place, ...parts) };
    },
    bind(support) {
      const inputs = new Map<Expr, BoundSecret>();
      const checks: SourceCheck[] = [];
      for (const [standIn, { source, isFields }] of secrets) {
        const input = bind(source, support);
        const usable = isFields ? deliverable(input, support, { keyRule, allowEmpty }) : input;
        inputs.set(standIn, usable);
        checks.push(...checksForText(usable), ...(isFields || allowEmpty ? [] : filledPart(input)));
      }
      const written = format.write(
        substituted(tree, (node) => inputs.get(node)?.value),
        support,
      );
      const shape = asVersion(substituted(tree, (node) => (inputs.has(node) ? ['secret'] : undefined)));
      return {
        label: `the ${format.title} document`,
        value: hidden(support, written.value),
        version: [format.name, shape, ...[...inputs.values()].map(({ version }) => version)],
        checks: [...checks, ...(written.checks ?? [])],
        warnings: [...inputs.values()].flatMap(({ warnings = [] }) => warnings),
        fits: 'whole',
      };
    },
  };
}

export function quoted(source: SecretSource): SecretSource {
  return transform(source, 'quoted', ' (quoted)', (input, support) => {
    const value = hidden(support, safeInYaml(call('jsonencode', input.value)));
    return { value, checks: [...filledPart(input), isIntact(value)], fits: 'whole' };
  });
}
