import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { HelmRelease } from 'cdktf-secrets/helm';
import type { Construct } from 'constructs';
import { AwsProvider } from '../providers';

/**
 * Linkerd's issuer from one JSON secret in AWS Secrets Manager, with the fields caPEM, crtPEM and keyPEM.
 * Add Linkerd's chart repository as "linkerd" with `helm repo add` to deploy it.
 */
export class ServiceMeshStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new AwsProvider(this, 'aws', { region: 'eu-west-1' });
    new HelmProvider(this, 'helm');

    const place = { repository: 'linkerd', version: '2025.4.4', namespace: 'linkerd' };
    const crds = new HelmRelease(this, 'crds', {
      ...place,
      name: 'linkerd-crds',
      chart: 'linkerd-crds',
      createNamespace: true,
    });

    const issuer = SecretValue.awsSecretsManager('prod/linkerd');
    new HelmRelease(this, 'control-plane', {
      ...place,
      name: 'linkerd-control-plane',
      chart: 'linkerd-control-plane',
      dependsOn: [crds],
      values: {
        controllerReplicas: 2,
        identityTrustAnchorsPEM: issuer.jsonField('caPEM'),
        identity: { issuer: { tls: { crtPEM: issuer.jsonField('crtPEM'), keyPEM: issuer.jsonField('keyPEM') } } },
      },
    });
  }
}
