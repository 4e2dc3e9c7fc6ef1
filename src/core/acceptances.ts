import type { Construct } from 'constructs';
import type { Expr } from '../terraform/expression';
import { StackSupport } from '../terraform/stack-support';
import { sourceOf } from './source';

/** What confirms that each resource of the stack which is given `value`, such as a database, has accepted it. */
export function acceptancesOf(scope: Construct, value: unknown): Expr[] {
  const source = sourceOf(value);
  if (!source) return [];
  const all = StackSupport.of(scope).once(['acceptances'], () => new Map<unknown, Expr[]>());
  if (!all.has(source)) all.set(source, []);
  return all.get(source) as Expr[];
}
