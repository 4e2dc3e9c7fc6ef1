import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import {
  InfisicalAuth,
  InfisicalDeletionPolicy,
  InfisicalPushSecret,
  InfisicalUpdatePolicy,
} from 'cdktf-secrets/operators';
import { GeneratedSecret, Generator, SecretDestination } from 'cdktf-secrets/stores';
import type { Construct } from 'constructs';

/**
 * A password that is made once in the cluster, and pushed to Infisical with a URL that holds it. The cluster needs
 * Infisical's operator. Set TF_VAR_infisical_client_secret and KUBE_CONFIG_PATH to deploy it.
 */
export class InfisicalPushStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new KubernetesProvider(this, 'kubernetes');
    new HelmProvider(this, 'helm');

    const password = new GeneratedSecret(this, 'password', {
      destination: SecretDestination.kubernetes({ name: 'db', namespace: 'prod', key: 'DB_PASSWORD' }),
      generator: Generator.password({ length: 32 }),
      revision: 1,
    });

    new InfisicalPushSecret(this, 'push', {
      name: 'db',
      source: password.kubernetesSecret,
      template: {
        data: { DB_URL: 'postgres://app:{{ .DB_PASSWORD.Value | urlquery }}@db/app' },
        includeAllKeys: true,
      },
      projectSlug: 'shop',
      environment: 'prod',
      folder: '/db',
      auth: InfisicalAuth.universal({
        clientId: '00000000-0000-0000-0000-000000000000',
        clientSecret: SecretValue.variable('infisical_client_secret', { revision: 1 }),
      }),
      updatePolicy: InfisicalUpdatePolicy.REPLACE,
      deletionPolicy: InfisicalDeletionPolicy.NONE,
      resyncInterval: '10m',
    });
  }
}
