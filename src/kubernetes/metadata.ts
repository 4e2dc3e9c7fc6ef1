import { Token } from 'cdktf';
import type { Checks } from '../core/checks';
import { codeOf } from '../terraform/argument';
import { ruleCondition } from '../terraform/conditions';
import { call, data, entries, every, knownText, op, type Expr } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import { shortHash } from '../terraform/stack-support';
import { LABEL_VALUE, METADATA_KEY, NAMESPACE, NO_NAMESPACE } from './rules';

/** One namespace of a construct. */
export interface Namespace {
  readonly name: Expr;
  /** For construct IDs. It follows the namespace, not its place in the list, so neighbours come and go freely. */
  readonly id: string;
}

/** Checks a `namespaces` prop. A list that is a token as a whole comes back as one expression. */
export function checkedNamespaces(checks: Checks, namespaces: readonly string[]): Namespace[] | Expr {
  if (!Array.isArray(namespaces)) checks.fail('namespaces', "must be a list, such as ['prod'].");
  const list = data(namespaces);
  if (list.kind !== 'list') {
    checks.require('namespaces', op(call('length', list), '>', 0), NO_NAMESPACE);
    const valid = every('namespace', list, (name) => ruleCondition(NAMESPACE, name));
    checks.require('namespaces', valid, NAMESPACE.message);
    return list;
  }
  checks.require('namespaces', namespaces.length > 0, NO_NAMESPACE);
  const byId = new Map<string, Namespace>();
  namespaces.forEach((namespace, position) => {
    const name = checks.text(`namespaces[${position}]`, namespace, NAMESPACE);
    const id = knownText(name) ?? `token_${shortHash(codeOf(checks.scope, name))}`;
    // Such as two Lazy values that are not ready yet. Taking them for one would leave a namespace without its Secret.
    const isDistinct = !byId.has(id) || namespaces.indexOf(namespace) < position;
    checks.require(
      `namespaces[${position}]`,
      isDistinct,
      'cannot be told from an earlier token. Give each namespace once.',
    );
    byId.set(id, { name, id });
  });
  return [...byId.values()];
}

/** Whether `namespace` is certainly none of `namespaces`. With a token on either side, synth cannot tell. */
export function isOutside(namespace: string, namespaces: readonly string[]): boolean {
  const unknown = [namespace, namespaces, ...namespaces].some((value) => Token.isUnresolved(value));
  return !unknown && !namespaces.includes(namespace);
}

function checkedMap(checks: Checks, prop: string, map: Record<string, string>, ...rules: Rule[]): Expr {
  const whole = data(map);
  if (whole.kind === 'token') return whole;
  checks.require(prop, whole.kind === 'object', "must be an object, such as { team: 'shop' }.");
  return entries(
    Object.entries(map).map(([key, value]) => [
      checks.text(`a key of ${prop}`, key, METADATA_KEY),
      checks.text(`${prop}['${Token.isUnresolved(key) ? '...' : key}']`, value, ...rules),
    ]),
  );
}

export function checkedLabels(checks: Checks, labels: Record<string, string> | undefined): Expr | undefined {
  return labels && checkedMap(checks, 'labels', labels, LABEL_VALUE);
}

export function checkedAnnotations(checks: Checks, annotations: Record<string, string> | undefined): Expr | undefined {
  return annotations && checkedMap(checks, 'annotations', annotations);
}
