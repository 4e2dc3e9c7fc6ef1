import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import type { TerraformStack } from 'cdktf';

/** Both providers find the cluster through KUBE_CONFIG_PATH. */
export function addProviders(stack: TerraformStack) {
  new KubernetesProvider(stack, 'kubernetes');
  new HelmProvider(stack, 'helm');
}

export function secretVariables(...names: string[]): string {
  return names
    .map((name) => `variable "${name}" {\n type = string\n ephemeral = true\n sensitive = true\n}\n`)
    .join('');
}
