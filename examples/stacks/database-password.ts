import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { TerraformStack, TerraformVariable } from 'cdktf';
import { SecretValue, WriteOnlyArgument } from 'cdktf-secrets';
import { BasicAuthSecret } from 'cdktf-secrets/kubernetes';
import { GeneratedSecret, SecretDestination } from 'cdktf-secrets/stores';
import type { Construct } from 'constructs';
import { PostgresqlProvider, Role, VaultProvider } from '../providers';

/**
 * A password that is made in Vault, set on a PostgreSQL role, and only then given to the pods. Set VAULT_ADDR,
 * VAULT_TOKEN, KUBE_CONFIG_PATH, PGHOST and PGUSER to deploy it, and keep that user's password in Vault.
 */
export class DatabasePasswordStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new KubernetesProvider(this, 'kubernetes');
    new VaultProvider(this, 'vault');
    const admin = SecretValue.vault({ mount: 'secret', path: 'postgres/admin', field: 'password' });
    new PostgresqlProvider(this, 'postgresql', { password: admin.asEphemeral(this) });

    const revision = new TerraformVariable(this, 'password_revision', { type: 'number', default: 1 });
    const generated = new GeneratedSecret(this, 'generated', {
      destination: SecretDestination.vault({ mount: 'secret', path: 'orders/db', field: 'password' }),
      revision: revision.numberValue,
    });

    const role = new Role(this, 'role', { name: 'orders', login: true });
    const set = new WriteOnlyArgument(this, 'password', {
      resource: role,
      argument: 'password_wo',
      value: generated.value,
    });

    new BasicAuthSecret(this, 'db', {
      name: 'orders-db',
      namespaces: ['prod'],
      username: 'orders',
      password: set.value,
    });
  }
}
