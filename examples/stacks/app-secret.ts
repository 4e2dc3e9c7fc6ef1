import { DeploymentV1 } from '@cdktf/provider-kubernetes/lib/deployment-v1';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import type { Construct } from 'constructs';

/** A database URL for a Deployment whose pods roll when it is rotated. Set TF_VAR_db_password to deploy it. */
export class AppSecretStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new KubernetesProvider(this, 'kubernetes');

    const password = SecretValue.variable('db_password', { revision: 1 });
    const db = new KubernetesSecret(this, 'db', {
      name: 'db',
      namespaces: ['prod'],
      data: { user: 'app', url: SecretValue.concat('postgres://app:', password.urlEncoded(), '@db/app') },
    });

    const labels = { app: 'shop' };
    new DeploymentV1(this, 'shop', {
      metadata: { name: 'shop', namespace: 'prod' },
      waitForRollout: false,
      spec: {
        selector: { matchLabels: labels },
        template: {
          metadata: { labels, annotations: db.podAnnotations },
          spec: { container: [{ name: 'shop', image: 'example.com/shop:1', env: [db.env('DATABASE_URL', 'url')] }] },
        },
      },
    });
  }
}
