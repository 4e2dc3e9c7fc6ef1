import { EMPTY_SECRET, type Delivery } from '../core/delivery';
import type { BoundSecret } from '../core/source';
import { stringIfToken } from '../terraform/argument';
import { ruleCondition } from '../terraform/conditions';
import { and, call, decodedLength, knownText, loop, not, or, sum, type Expr, type Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import { MAX_SECRET_BYTES, SECRET_TOO_LARGE } from './rules';
import type { SecretContent } from './secret-base';
import { byteLength, fitsInSecret } from './secret-resource';

const FILLED: Rule = { pattern: /^$/, forbidden: true, message: EMPTY_SECRET };

/** One key of a Secret. */
export interface Field {
  readonly key: string;
  readonly prop: string;
  readonly value: unknown;
  readonly mayBePlain?: boolean;
  /** Whether it may be empty where the program says so itself. */
  readonly mayBeBlank?: boolean;
  /** What its text must be. */
  readonly rules?: readonly Rule[];
  /** What it should be. */
  readonly advice?: Rule;
}

interface Taken {
  readonly field: Field;
  readonly text: Expr;
  readonly secret?: BoundSecret;
}

/** `more` is an object of further text, whose keys only Terraform knows. */
export function secretContent(
  delivery: Delivery,
  type: Term,
  fields: Field[],
  allowEmpty = false,
  more?: Expr,
): SecretContent {
  // In key order, so that moving a key in the source changes nothing.
  const values = [...fields].sort((a, b) => (a.key < b.key ? -1 : 1)).map((field) => take(delivery, field, allowEmpty));
  checkContent(delivery, values);
  checkSize(delivery, values, more);

  const binary = values.some(({ secret }) => secret?.base64);
  const encoded = values.map(({ field, text, secret }): [string, Expr] => [
    field.key,
    binary ? (secret?.base64 ?? call('base64encode', text)) : text,
  ]);
  const inBase64 = (all: Expr): Expr =>
    loop('key, value', all, (key, value) => ({ key, value: call('base64encode', value) }));
  return {
    type,
    binary,
    data: new Map(encoded),
    fields: more && binary ? delivery.local('encoded', inBase64(more)) : more,
  };
}

function take(delivery: Delivery, field: Field, allowEmpty: boolean): Taken {
  const { key, prop, value, mayBePlain, mayBeBlank, rules } = field;
  delivery.track(key);
  delivery.describe(key, value);
  if (mayBePlain && typeof stringIfToken(value) === 'string') {
    return { field, text: delivery.textOrSecret(prop, value, ...(mayBeBlank || rules ? [] : [FILLED])) };
  }
  const secret = delivery.bytes(prop, value);
  const saidSo = mayBeBlank && knownText(secret.value) !== undefined;
  if (!allowEmpty && !saidSo) delivery.filled(prop, secret, secret.base64);
  return { field, text: secret.value, secret };
}

/** Each rule is judged only once those before it hold: two swapped values are one mistake. */
function checkContent(delivery: Delivery, values: readonly Taken[]): void {
  const earlier: Expr[] = [];
  for (const { field, text, secret } of values) {
    const { prop, rules = [], advice } = field;
    if (advice) delivery.advise(prop, text, advice);
    for (const rule of rules) {
      if (knownText(text) !== undefined) {
        delivery.rule(prop, text, rule);
        continue;
      }
      const holds = ruleCondition(rule, text);
      const condition = earlier.length === 0 ? holds : or(holds, not(and(...earlier)));
      if (secret) delivery.requireOf(secret, prop, condition, rule.message);
      else delivery.require(prop, condition, rule.message);
      earlier.push(holds);
    }
  }
}

function checkSize(delivery: Delivery, values: readonly Taken[], more?: Expr): void {
  let knownBytes = 0;
  const otherBytes = values.flatMap(({ text, secret }) => {
    const known = knownText(text);
    if (known === undefined) return secret?.base64 ? decodedLength(secret.base64) : byteLength(text);
    knownBytes += Buffer.byteLength(known);
    return [];
  });
  if (more) otherBytes.push(byteLength(call('join', '', call('values', more))));
  delivery.require('data', knownBytes <= MAX_SECRET_BYTES, SECRET_TOO_LARGE);
  if (otherBytes.length > 0) {
    const total = delivery.local('size', call('sensitive', sum(knownBytes, ...otherBytes)));
    delivery.require('data', fitsInSecret(total), SECRET_TOO_LARGE);
  }
}
