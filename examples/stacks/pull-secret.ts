import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { ServiceAccountV1 } from '@cdktf/provider-kubernetes/lib/service-account-v1';
import { TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { ImagePullSecret } from 'cdktf-secrets/kubernetes';
import type { Construct } from 'constructs';

/** A pull secret for Google's registry in two namespaces. Set TF_VAR_gcr_key and KUBE_CONFIG_PATH to deploy it. */
export class PullSecretStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new KubernetesProvider(this, 'kubernetes');

    const password = SecretValue.variable('gcr_key', { revision: 1 });
    const pull = new ImagePullSecret(this, 'pull', {
      name: 'regcred',
      namespaces: ['staging', 'prod'],
      registries: [{ server: 'https://gcr.io', username: '_json_key', email: 'ci@example.com', password }],
    });

    pull.attachTo(new ServiceAccountV1(this, 'app', { metadata: { name: 'app', namespace: 'prod' } }));
  }
}
