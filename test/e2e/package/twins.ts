import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { DeploymentV1 } from '@cdktf/provider-kubernetes/lib/deployment-v1';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { ServiceAccountV1 } from '@cdktf/provider-kubernetes/lib/service-account-v1';
import { Fn, TerraformStack, type App } from 'cdktf';
import { Renamed, SecretFields, SecretValue, type ISecretSource } from 'cdktf-secrets';
import { AzapiProvider, ContainerAppSecretsPatch, KeyVaultReference } from 'cdktf-secrets/azure';
import { HelmRelease, SecretManifest } from 'cdktf-secrets/helm';
import { ImagePullSecret, KubernetesSecret, Registry, TokenFile } from 'cdktf-secrets/kubernetes';
import {
  InfisicalAuth,
  InfisicalDeletionPolicy,
  InfisicalPushSecret,
  InfisicalUpdatePolicy,
  RefreshedPullSecret,
  TokenRegistry,
} from 'cdktf-secrets/operators';
import { GeneratedSecret, Generator, SecretDestination } from 'cdktf-secrets/stores';
import { AwsProvider } from '../../../examples/providers';

// The stacks of python/twins.py.

const issuer = SecretValue.awsSecretsManager('prod/issuer');

/** Plain data of each kind, beside secrets and around them. */
export function chartValues(app: App, chart: string) {
  const stack = new TerraformStack(app, 'chart-values');
  new AwsProvider(stack, 'aws', { region: 'eu-west-1' });
  new HelmProvider(stack, 'helm');
  new HelmRelease(stack, 'mesh', {
    name: 'mesh',
    chart,
    values: {
      identity: { issuer: { tls: { keyPEM: issuer.jsonField('keyPEM') } } },
      env: [
        { name: 'TOKEN', value: issuer.jsonField('api', 'token'), optional: null },
        { name: 'PLAIN', value: 'a "b" ${c} \\n' },
      ],
      snake_case: { ratio: 0.5, replicas: 2, enabled: false, ports: [80, 443], none: [], empty: {} },
    },
  });
}

const kmsCiphertext: ISecretSource = {
  description: 'KMS ciphertext',
  bind(context) {
    const decrypted = context.ephemeral('aws_kms_secrets', {
      blocks: { secret: [{ name: 'value', payload: 'AQID' }] },
    });
    return { value: decrypted.attribute('plaintext', 'value'), version: Fn.sha256('AQID') };
  },
};

/** Each way in which a value crosses between the languages, and each entry point. */
export function sampler(app: App) {
  const stack = new TerraformStack(app, 'sampler');
  new AwsProvider(stack, 'aws', { region: 'eu-west-1' });
  new AzapiProvider(stack, 'azapi', {});
  new HelmProvider(stack, 'helm');
  new KubernetesProvider(stack, 'kubernetes');
  const { value: password } = new GeneratedSecret(stack, 'generated', {
    destination: SecretDestination.awsSecretsManager('prod/db'),
    generator: Generator.password({ length: 40 }),
    revision: 1,
  });
  const db = new KubernetesSecret(stack, 'db', {
    name: 'db',
    labels: { team: 'shop' },
    dataFrom: [SecretFields.fromJson(issuer).except('keyPEM').prefixed('DB_')],
    data: {
      'config.yaml': SecretValue.yaml({ db: { password, replica: null }, hosts: ['a', null] }),
      url: SecretValue.concat('postgres://app:', password.urlEncoded(), '@db'),
      pinned: SecretValue.awsSsm('/prod/key', { version: 3 }),
      custom: SecretValue.fromSource(kmsCiphertext),
    },
  });
  Renamed.fromPath(db, 'old/db');
  const pull = new ImagePullSecret(stack, 'pull', {
    name: 'pull',
    registries: [Registry.dockerHub({ username: 'ci', password })],
  });
  new ServiceAccountV1(stack, 'account', { metadata: { name: 'shop' }, imagePullSecret: pull.imagePullSecrets });
  const container = { name: 'shop', image: 'shop:1', env: [db.env('URL', 'url')], envFrom: [db.envFrom('X_')] };
  const deployment = new DeploymentV1(stack, 'shop', {
    metadata: { name: 'shop' },
    spec: {
      template: {
        metadata: { annotations: db.podAnnotations },
        spec: { container: [container], volume: [db.volume('db')] },
      },
    },
  });
  new TokenFile(stack, 'token', { name: 'token', token: password }).mount(deployment, {
    container: 'shop',
    env: 'TOKEN_FILE',
  });
  const spec = { password, expires: null, env: [db.env('URL', 'url')] };
  new SecretManifest(stack, 'manifest', {
    name: 'manifest',
    manifests: [{ apiVersion: 'example.com/v1', kind: 'Login', metadata: { name: 'login' }, spec }],
  });
  new RefreshedPullSecret(stack, 'ecr', {
    name: 'ecr',
    registry: TokenRegistry.ecr({ server: '123456789012.dkr.ecr.eu-west-1.amazonaws.com' }),
  });
  const inCluster = new GeneratedSecret(stack, 'key', {
    destination: SecretDestination.kubernetes({ name: 'key', key: 'KEY' }),
    revision: 1,
  });
  for (const [name, source] of Object.entries({ a: db, b: inCluster.kubernetesSecret, c: { name: 'theirs' } })) {
    new InfisicalPushSecret(stack, `push-${name}`, {
      name,
      source,
      projectSlug: 'shop',
      environment: name,
      auth: InfisicalAuth.awsIam({ identityId: '00000000-0000-0000-0000-000000000000' }),
      updatePolicy: InfisicalUpdatePolicy.REPLACE,
      deletionPolicy: InfisicalDeletionPolicy.NONE,
    });
  }
  new ContainerAppSecretsPatch(stack, 'patch', {
    appId:
      '/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/g/providers/Microsoft.App/containerApps/app',
    identity: 'System',
    secrets: { db: KeyVaultReference.fromUrl('https://kv1.vault.azure.net/secrets/db') },
    registries: { 'ghcr.io': { username: 'ci', passwordSecret: 'db' } },
  });
}
