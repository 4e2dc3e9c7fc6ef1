import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, TerraformStack, Testing } from 'cdktf';

/** A stack named `test` with the kubernetes provider. */
export function kubernetesStack(): TerraformStack {
  const stack = new TerraformStack(new App(), 'test');
  new KubernetesProvider(stack, 'kubernetes');
  return stack;
}

/** The stack's validated JSON. */
export function synthesize(stack: TerraformStack): any {
  return JSON.parse(Testing.synth(stack, true));
}

export function warnings(stack: TerraformStack): string[] {
  const entries = stack.node.findAll().flatMap(({ node }) => node.metadata);
  return entries.filter(({ type }) => type === '@cdktf/warn').map(({ data }) => data);
}
