import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { ServiceAccountV1 } from '@cdktf/provider-kubernetes/lib/service-account-v1';
import { TerraformStack } from 'cdktf';
import { RefreshedPullSecret, TokenRegistry } from 'cdktf-secrets/operators';
import type { Construct } from 'constructs';

/**
 * A pull secret for ECR in two namespaces, which the External Secrets Operator refreshes with its own IAM role. The
 * cluster needs that operator. Set KUBE_CONFIG_PATH to deploy it.
 */
export class RefreshedPullSecretStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new KubernetesProvider(this, 'kubernetes');
    new HelmProvider(this, 'helm');

    const pull = new RefreshedPullSecret(this, 'pull', {
      name: 'ecr',
      namespaces: ['staging', 'prod'],
      registry: TokenRegistry.ecr({ server: '123456789012.dkr.ecr.eu-west-1.amazonaws.com' }),
    });

    pull.attachTo(new ServiceAccountV1(this, 'app', { metadata: { name: 'app', namespace: 'prod' } }));
  }
}
