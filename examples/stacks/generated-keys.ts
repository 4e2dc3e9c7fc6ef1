import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { TerraformOutput, TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { GeneratedSecret, Generator, SecretDestination } from 'cdktf-secrets/stores';
import type { Construct } from 'constructs';
import { VaultProvider } from '../providers';

/**
 * A dashboard's login with its bcrypt hash and session key, and an SSH key whose public half is an output.
 * Set VAULT_ADDR, VAULT_TOKEN and KUBE_CONFIG_PATH to deploy it.
 */
export class GeneratedKeysStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new KubernetesProvider(this, 'kubernetes');
    new VaultProvider(this, 'vault');

    const login = new GeneratedSecret(this, 'login', {
      destination: SecretDestination.vault({ mount: 'secret', path: 'dashboard/login' }),
      fixedFields: { user: 'admin' },
      fields: { password: Generator.password(), hash: Generator.bcrypt('password'), session: Generator.hex(32) },
      revision: 1,
    });

    const deployKey = new GeneratedSecret(this, 'deploy-key', {
      destination: SecretDestination.vault({ mount: 'secret', path: 'dashboard/ssh', field: 'key' }),
      publicKeyDestination: SecretDestination.vault({ mount: 'secret', path: 'dashboard/ssh-public', field: 'key' }),
      generator: Generator.sshKeyPair(),
      revision: 1,
    });

    new KubernetesSecret(this, 'dashboard', {
      name: 'dashboard',
      namespaces: ['prod'],
      data: {
        htpasswd: SecretValue.concat('admin:', login.field('hash')),
        session: login.field('session'),
        id_ed25519: deployKey.value,
      },
    });

    new TerraformOutput(this, 'authorized_key', { value: deployKey.publicKey });
  }
}
