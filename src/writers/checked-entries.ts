import { Token } from 'cdktf';
import type { Checks } from '../core/checks';
import { sourceOf } from '../core/source';
import type { Rule } from '../terraform/rule';

/** The entries of a prop that is a map, in key order, so that moving a key in the source changes nothing. */
export function checkedEntries(
  checks: Checks,
  prop: string,
  map: unknown,
  keyRule: Rule,
  mayBeEmpty = false,
): [string, unknown][] {
  if (typeof map !== 'object' || map === null || Array.isArray(map) || sourceOf(map) || Token.isUnresolved(map)) {
    checks.fail(prop, 'must be an object whose keys are known at synth, such as { password }.');
  }
  const pairs = Object.entries(map).sort(([a], [b]) => (a < b ? -1 : 1));
  checks.require(prop, mayBeEmpty || pairs.length > 0, 'must have at least one key.');
  for (const [key] of pairs) {
    checks.require(`a key of ${prop}`, !Token.isUnresolved(key), 'must be known at synth, not a token.');
    checks.text(`a key of ${prop}`, key, keyRule);
  }
  return pairs;
}
