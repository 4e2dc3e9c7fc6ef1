import type { Construct } from 'constructs';

// Settings in the `context` of cdktf.json. What would move deployed state waits for one of them.

export const LEAN_LAYOUT = 'cdktf-secrets:leanLayout';
export const RESEND = 'cdktf-secrets:resend';

/** Undefined where the flag is not set. The CLI passes on `true` and `"true"` alike. */
export function featureFlag(scope: Construct, name: string): boolean | undefined {
  const given: unknown = scope.node.tryGetContext(name);
  if (given === undefined) return undefined;
  if (!['true', 'false'].includes(String(given))) throw new Error(`The context ${name} must be true or false.`);
  return String(given) === 'true';
}

/** Whether a stack's Secrets share a handful of records, instead of having three each. */
export function isLean(scope: Construct): boolean {
  return featureFlag(scope, LEAN_LAYOUT) === true;
}

/** Any text or number, whose change sends every Secret again. */
export function resendMark(scope: Construct): string | undefined {
  const given: unknown = scope.node.tryGetContext(RESEND);
  return given === undefined ? undefined : String(given);
}
