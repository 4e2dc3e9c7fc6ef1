import type { TerraformProvider } from 'cdktf';
import type { Construct } from 'constructs';
import type { Checks } from '../core/checks';
import { codeOf } from '../terraform/argument';
import { knownText, type Term } from '../terraform/expression';
import { shortHash, StackSupport } from '../terraform/stack-support';
import { ANNOTATION_PREFIX, MAX_ANNOTATION_NAME } from './secret-resource';

/** Equal for two mentions of one Secret in a stack, whichever construct writes it. */
export function secretKey(scope: Construct, namespace: Term, name: Term, provider?: TerraformProvider): unknown[] {
  return ['kubernetes-secret', provider?.alias, codeOf(scope, namespace), codeOf(scope, name)];
}

/** Refuses a second writer of a Secret. */
export function claimSecret(checks: Checks, namespace: Term, name: Term, provider?: TerraformProvider): void {
  const { scope } = checks;
  const rival = StackSupport.of(scope).claim(secretKey(scope, namespace, name, provider), scope);
  if (rival) checks.fail('name', `is also written by ${rival.node.path}, in the same namespace. Keep one writer.`);
}

/** The key of the pod annotation that follows a Secret: its name, or a hash where that is too long or a token. */
export function podAnnotationKey(scope: Construct, name: Term): string {
  const known = knownText(name);
  const fits = known !== undefined && known.length <= MAX_ANNOTATION_NAME;
  return ANNOTATION_PREFIX + (fits ? known : shortHash(known ?? codeOf(scope, name)));
}
