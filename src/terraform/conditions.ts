import { and, call, not, op, type Expr, type Term } from './expression';
import type { Rule } from './rule';

/** A rule as a Terraform condition. */
export function ruleCondition(rule: Rule, text: Term): Expr {
  const pattern = (rule.pattern.ignoreCase ? '(?i)' : '') + rule.pattern.source.replaceAll('\\/', '/');
  const matches = call('can', call('regex', pattern, text));
  const short = rule.maxLength === undefined ? [] : [op(call('length', text), '<=', rule.maxLength)];
  return and(rule.forbidden ? not(matches) : matches, ...short);
}
