import { Token } from 'cdktf';
import type { Delivery } from '../core/delivery';
import { sourceOf } from '../core/source';
import { data, entries, expr, IDENTIFIER, knownText, type Expr, type Term } from '../terraform/expression';
import { satisfies } from '../terraform/rule';
import { STORABLE_TEXT } from './rules';
import type { Path } from './set-syntax';

// Users' nested data, with tokens and SecretValues at any depth.

/** A map whose keys can be seen at synth: neither a SecretValue nor a token. */
export function isMap(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]' && !sourceOf(value) && !Token.isUnresolved(value);
}

/** A token that may stand for a map or a list. */
export function isObjectToken(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !sourceOf(value) && Token.isUnresolved(value);
}

/** The members of a map or list in a fixed order, so that moving a key changes nothing. Undefined for all else. */
export function membersOf(value: unknown): [string | number, unknown][] | undefined {
  if (Array.isArray(value)) return isListToken(value) ? undefined : [...value.entries()];
  if (!isMap(value)) return undefined;
  return Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

function isListToken(list: unknown[]): boolean {
  return list.length === 1 && typeof list[0] !== 'object' && data(list).kind === 'token';
}

export function holdsSecret(value: unknown): boolean {
  return sourceOf(value) !== undefined || (membersOf(value) ?? []).some(([, member]) => holdsSecret(member));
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

/** Checks a tree and gives its expression, in which `standIn` takes the place of each SecretValue. */
export function withoutSecrets(
  delivery: Delivery,
  prop: string,
  tree: unknown,
  standIn: (secret: unknown, path: Path) => Term,
): Expr {
  const visit = (value: unknown, path: Path, ancestors: readonly unknown[]): Expr => {
    if (sourceOf(value)) return expr(standIn(value, path));
    const place = placeOf(prop, path);
    if (ancestors.includes(value)) delivery.fail(place, 'contains itself. Give plain data, not a construct.');
    const members = membersOf(value);
    if (!members) return leaf(delivery, place, value);
    const inner = ([step, member]: [string | number, unknown]): Expr =>
      visit(member, [...path, step], [...ancestors, value]);
    if (Array.isArray(value)) return expr(members.map(inner));
    return entries(members.map((member) => [text(delivery, `a key of ${place}`, member[0] as string), inner(member)]));
  };
  return visit(tree, [], []);
}

function text(delivery: Delivery, place: string, value: string): Expr {
  delivery.require(place, satisfies(STORABLE_TEXT, value), STORABLE_TEXT.message);
  return delivery.text(place, value);
}

function leaf(delivery: Delivery, place: string, value: unknown): Expr {
  if (typeof value === 'string') return text(delivery, place, value);
  const isData = typeof value === 'boolean' || value === null || value === undefined || Number.isFinite(value);
  if (!isData && !Token.isUnresolved(value)) {
    delivery.fail(place, 'must be text, a finite number, a boolean, null, a list, a plain object or a SecretValue.');
  }
  return data(value);
}

/** Binds a SecretValue and gives its text. Plain text that is empty was meant to be. */
export function secretText(delivery: Delivery, place: string, value: unknown, allowEmpty = false): Expr {
  const secret = delivery.secret(place, value);
  if (!allowEmpty && knownText(secret.value) === undefined) delivery.filled(place, secret);
  return secret.value;
}
