import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { ImagePullSecret } from 'cdktf-secrets/kubernetes';
import type { Construct } from 'constructs';
import { VaultProvider } from '../providers';

/**
 * A pull secret whose token is in Vault. After a rotation there, the next apply delivers it.
 * Set VAULT_ADDR, VAULT_TOKEN and KUBE_CONFIG_PATH to deploy it.
 */
export class VaultPullSecretStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new KubernetesProvider(this, 'kubernetes');
    new VaultProvider(this, 'vault');

    const password = SecretValue.vault({ mount: 'secret', path: 'ci/ghcr', field: 'token' });
    new ImagePullSecret(this, 'pull', {
      name: 'ghcr',
      namespaces: ['staging', 'prod'],
      registries: [{ server: 'ghcr.io', username: 'ci', password }],
    });
  }
}
