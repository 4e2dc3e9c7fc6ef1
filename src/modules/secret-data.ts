import { EMPTY_SECRET } from '../core/delivery';
import { BASE64, withoutLineBreaks } from '../core/transforms';
import type { Check } from '../terraform/body';
import { ruleCondition } from '../terraform/conditions';
import { and, call, decodedLength, every, loop, op, or, type Expr, type Term } from '../terraform/expression';
import { types, variable, type Variable } from './definition';

// The data of a Secret of any type, for the module of one Secret and the module of many.

export const allowEmptyVariable: Variable = {
  description: 'Whether a secret value may be empty, as an unset variable in CI is.',
  type: types.bool,
  default: false,
};

/** `written` gives what counts of a value. */
export function isFilled(name: string, values: Term, written = (value: Expr): Expr => value): Check {
  const hasValue = (value: Expr): Expr =>
    and(op(value, '!=', null), or(op(written(value), '!=', ''), variable('allow_empty')));
  return { condition: every('value', values, hasValue), message: `each of ${name} ${EMPTY_SECRET}` };
}

export function base64Checks(name: string, values: Term): Check[] {
  return [
    isFilled(name, values, (value) => call('try', withoutLineBreaks(value), '')),
    {
      condition: every('value', values, (value) => ruleCondition(BASE64, withoutLineBreaks(value))),
      message: `each of ${name} ${BASE64.message}`,
    },
  ];
}

export const AS_BASE64 =
  'All of it goes as base64: the provider loses keys when text and binary data are written side by side.';

/** `safely` is for values that have not been checked yet. */
export function asBase64(text: Term, binary: Term, safely = (value: Expr): Expr => value): Expr {
  return call(
    'merge',
    loop('key, value', text, (key, value) => ({ key, value: safely(call('base64encode', value)) })),
    loop('key, value', binary, (key, value) => ({ key, value: safely(withoutLineBreaks(value)) })),
  );
}

/** In bytes, of what `asBase64` gives. */
export function sizeOf(data: Term): Expr {
  const sizes = loop('value', data, (value) => ({ value: decodedLength(value) }));
  return call('sum', call('concat', [0], sizes));
}
