import { Token, type TerraformResource } from 'cdktf';
import type { Construct } from 'constructs';
import { Checks } from '../core/checks';
import type { Delivery } from '../core/delivery';
import { sharedKeys } from '../core/fields';
import { noneOf } from '../core/offenders';
import { call, get, op, or, template, type Expr, type Term } from '../terraform/expression';
import { StackSupport } from '../terraform/stack-support';
import { DATA_KEY } from './rules';

const KEY_CLASH = 'Keep one of them: use except, prefixed or renamed.';

/** All of `dataFrom` as one object, or undefined when the list is empty. `taken` are the keys of `data`. */
export function mergedFields(
  delivery: Delivery,
  dataFrom: unknown,
  taken: readonly string[],
  allowEmpty: boolean,
): Expr | undefined {
  if (!Array.isArray(dataFrom) || Token.isUnresolved(dataFrom)) {
    delivery.fail('dataFrom', 'must be a list of SecretFields, such as [SecretFields.vault(...)].');
  }
  const sets: Expr[] = [];
  for (const [position, given] of dataFrom.entries()) {
    const prop = `dataFrom[${position}]`;
    const fields = delivery.fields(prop, given, { keyRule: DATA_KEY, allowEmpty });
    delivery.describe(prop, given);
    const rivals: [name: string, keys: Term][] = sets.map((set, other) => [`dataFrom[${other}]`, call('keys', set)]);
    if (taken.length > 0) rivals.push(['data', taken]);
    for (const [rival, keys] of rivals) {
      const explain = (shown: Expr): Term => template('has ', shown, `, and so has ${rival}. ${KEY_CLASH}`);
      const { condition, message } = noneOf(StackSupport.of(delivery.scope), sharedKeys(fields.value, keys), explain);
      delivery.requireOf(fields, prop, condition, message);
    }
    sets.push(fields.value);
  }
  return sets.length > 1 ? delivery.local('fields', call('merge', ...sets)) : sets[0];
}

/** A pod that names a key which its Secret lacks does not start, so the plan fails instead. */
export function demandKey(secret: Construct & { resources: TerraformResource[] }, fields: Expr, key: string): void {
  const checks = new Checks(secret);
  // Without any field, the source has failed and says why.
  const isThere = or(call('can', get(fields, key)), op(call('length', fields), '==', 0));
  checks.require('dataFrom', isThere, template("has no key '", key, "', which env or envValue names."));
  checks.enforce(secret.resources);
}
