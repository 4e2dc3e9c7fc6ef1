import { Token } from 'cdktf';
import { call, template, type Expr, type Term } from '../terraform/expression';
import { StackSupport } from '../terraform/stack-support';
import type { Delivery } from './delivery';
import { sharedKeys, type FieldDemands } from './fields';
import { noneOf } from './offenders';

const KEY_CLASH = 'Keep one of them: use except, prefixed or renamed.';

/**
 * A prop such as `dataFrom` as one object, or undefined when its list is empty. `mapProp` is the prop beside it, such
 * as `data`, whose keys are `taken`.
 */
export function mergedFields(
  delivery: Delivery,
  mapProp: string,
  list: unknown,
  taken: readonly Term[],
  demands: FieldDemands,
): Expr | undefined {
  const listProp = `${mapProp}From`;
  if (!Array.isArray(list) || Token.isUnresolved(list)) {
    delivery.fail(listProp, 'must be a list of SecretFields, such as [SecretFields.vault(...)].');
  }
  const sets: Expr[] = [];
  for (const [position, given] of list.entries()) {
    const prop = `${listProp}[${position}]`;
    const fields = delivery.fields(prop, given, demands);
    delivery.describe(prop, given);
    const rivals: [name: string, keys: Term][] = sets.map((set, other) => [`${listProp}[${other}]`, call('keys', set)]);
    if (taken.length > 0) rivals.push([mapProp, taken]);
    for (const [rival, keys] of rivals) {
      const explain = (shown: Expr): Term => template('has ', shown, `, and so has ${rival}. ${KEY_CLASH}`);
      const { condition, message } = noneOf(StackSupport.of(delivery.scope), sharedKeys(fields.value, keys), explain);
      delivery.requireOf(fields, prop, condition, message);
    }
    sets.push(fields.value);
  }
  return sets.length > 1 ? delivery.local('fields', call('merge', ...sets)) : sets[0];
}
