import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { GeneratedSecret, Generator, PushSecret, SecretDestination } from 'cdktf-secrets/stores';
import type { Construct } from 'constructs';
import { VaultProvider } from '../providers';

/**
 * A password that is made once and kept in Vault. The database gets it as a Secret, and another team finds a
 * connection URL in Vault. Set VAULT_ADDR, VAULT_TOKEN and KUBE_CONFIG_PATH to deploy it.
 */
export class GeneratedPasswordStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new KubernetesProvider(this, 'kubernetes');
    new VaultProvider(this, 'vault');

    const { value: password } = new GeneratedSecret(this, 'password', {
      destination: SecretDestination.vault({ mount: 'secret', path: 'orders/db', field: 'password' }),
      generator: Generator.password({ length: 32, symbols: '-_.!' }),
      revision: 1,
    });

    new KubernetesSecret(this, 'db', { name: 'orders-db', namespaces: ['prod'], data: { user: 'orders', password } });

    new PushSecret(this, 'reporting', {
      destination: SecretDestination.vault({ mount: 'secret', path: 'reporting/orders' }),
      values: { url: SecretValue.concat('postgres://orders:', password.urlEncoded(), '@db.prod/orders') },
    });
  }
}
