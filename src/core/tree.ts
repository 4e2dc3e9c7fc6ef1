import { Token } from 'cdktf';
import { isNullToken } from '../terraform/cdktf-internals';
import { data, entries, expr, IDENTIFIER, type Expr, type Term } from '../terraform/expression';
import { satisfies, type Rule } from '../terraform/rule';
import { fieldsOf, sourceOf } from './source';
import type { Validator } from './validator';

// Users' nested data, with tokens, SecretValues and SecretFields at any depth.

/** The way to a value: keys of maps, and positions in lists. */
export type Path = readonly (string | number)[];

export function isSecret(value: unknown): boolean {
  return (sourceOf(value) ?? fieldsOf(value)) !== undefined;
}

/** A map whose keys can be seen at synth: neither a secret nor a token. */
export function isMap(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]' && !isSecret(value) && !Token.isUnresolved(value);
}

/** A token that may stand for a map or a list. */
export function isObjectToken(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !isSecret(value) && Token.isUnresolved(value);
}

/** The members of a map or list in a fixed order, so that moving a key changes nothing. Undefined for all else. */
export function membersOf(value: unknown): [string | number, unknown][] | undefined {
  if (Array.isArray(value)) return isListToken(value) ? undefined : [...value.entries()].map(withNull);
  if (!isMap(value)) return undefined;
  return Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(withNull);
}

function withNull<Step>([step, member]: [Step, unknown]): [Step, unknown] {
  return [step, isNullToken(member) ? null : member];
}

function isListToken(list: unknown[]): boolean {
  return list.length === 1 && typeof list[0] !== 'object' && data(list).kind === 'token';
}

export function holdsSecret(value: unknown): boolean {
  return isSecret(value) || (membersOf(value) ?? []).some(([, member]) => holdsSecret(member));
}

/** Names a place as TypeScript would: `values.env[0]['a.b']`. */
export function placeOf(prop: string, path: Path): string {
  const steps = path.map((step) => {
    if (typeof step === 'number') return `[${step}]`;
    return IDENTIFIER.test(step) ? `.${step}` : `['${Token.isUnresolved(step) ? '...' : step}']`;
  });
  return prop + steps.join('');
}

/** A path as the plan names it: `env[0].value`. */
export function pathText(path: Path): string {
  return placeOf('', path).replace(/^\./, '');
}

/** Checks a tree and gives its expression, in which `standIn` takes the place of each secret. `rules` are for its text. */
export function treeOf(
  validator: Validator,
  prop: string,
  tree: unknown,
  standIn: (secret: unknown, path: Path) => Term,
  ...rules: Rule[]
): Expr {
  const text = (place: string, value: string): Expr => {
    for (const rule of rules) if (!satisfies(rule, value)) validator.fail(place, rule.message);
    return validator.text(place, value);
  };
  const visit = (value: unknown, path: Path, ancestors: readonly unknown[]): Expr => {
    if (isSecret(value)) return expr(standIn(value, path));
    const place = placeOf(prop, path);
    if (ancestors.includes(value)) validator.fail(place, 'contains itself. Give plain data, not a construct.');
    const members = membersOf(value);
    if (!members) return typeof value === 'string' ? text(place, value) : leaf(validator, place, value);
    const inner = ([step, member]: [string | number, unknown]): Expr =>
      visit(member, [...path, step], [...ancestors, value]);
    if (Array.isArray(value)) return expr(members.map(inner));
    return entries(members.map((member) => [text(`a key of ${place}`, member[0] as string), inner(member)]));
  };
  return visit(tree, [], []);
}

function leaf(validator: Validator, place: string, value: unknown): Expr {
  const isData = typeof value === 'boolean' || value === null || value === undefined || Number.isFinite(value);
  if (!isData && !Token.isUnresolved(value)) {
    validator.fail(place, 'must be text, a finite number, a boolean, null, a list, a plain object or a SecretValue.');
  }
  return data(value);
}
