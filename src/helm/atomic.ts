import { and, call, expr, not, type Term } from '../terraform/expression';

/**
 * Whether Helm undoes a failed install or upgrade, unless the user says. It patches a custom resource from its record
 * of the last success, so what a failure wrote there would outlast the retry. But undoing implies waiting, and it
 * would delete objects that were taken over.
 */
export function atomicByDefault(wait: Term, takeOwnership: Term): Term {
  const [waits, takesOver] = [expr(wait), expr(takeOwnership)];
  if (waits.kind === 'literal' && takesOver.kind === 'literal') return waits.value !== false && !takesOver.value;
  return and(call('coalesce', waits, true), not(call('coalesce', takesOver, false)));
}
