import { join } from 'node:path';
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { HelmRelease } from 'cdktf-secrets/helm';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import type { Construct } from 'constructs';

/** A chart that is told only a Secret's name, and whose pods roll on a rotation. Set TF_VAR_db_password to deploy it. */
export class ChartSecretStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new KubernetesProvider(this, 'kubernetes');
    new HelmProvider(this, 'helm');

    const password = SecretValue.variable('db_password', { revision: 1 });
    const db = new KubernetesSecret(this, 'db', { name: 'shop-db', namespaces: ['prod'], data: { password } });
    new HelmRelease(this, 'shop', {
      name: 'shop',
      namespace: 'prod',
      chart: join(__dirname, '..', 'charts', 'shop'),
      wait: false,
      values: { db: { existingSecret: db.name }, podAnnotations: db.podAnnotations },
    });
  }
}
