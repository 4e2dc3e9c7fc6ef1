import { ContainerApp } from '@cdktf/provider-azurerm/lib/container-app';
import { TerraformStack, TerraformVariable, type App } from 'cdktf';
import { SecretFields, SecretValue } from 'cdktf-secrets';
import * as azure from 'cdktf-secrets/azure';
import { HelmRelease, SecretManifest } from 'cdktf-secrets/helm';
import * as kubernetes from 'cdktf-secrets/kubernetes';
import * as operators from 'cdktf-secrets/operators';
import { GeneratedSecret, Generator, PushSecret, SecretDestination } from 'cdktf-secrets/stores';
import { LEAN_LAYOUT } from '../../src/core/feature-flags';
import { Resource } from '../../src/terraform/elements';
import { data } from '../../src/terraform/expression';

// Stacks that exist for locks/state.txt alone: the sources, destinations and modes that no example has.
// Add a case for each new one. A case that is locked never changes.

type Case = (stack: TerraformStack) => unknown;

const GROUP = '/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/shop/providers';
const vaultId = `${GROUP}/Microsoft.KeyVault/vaults/kv1`;
const identity = `${GROUP}/Microsoft.ManagedIdentity/userAssignedIdentities/shop`;
const appId = `${GROUP}/Microsoft.App/containerApps/shop`;
const infisical = { projectId: 'project', environment: 'prod' };
const [name, revision] = ['shop', 1];
const secret = SecretValue.variable('secret', { revision });

const input = (stack: TerraformStack, type = 'string'): TerraformVariable =>
  new TerraformVariable(stack, 'input', { type });

/** Stands for a user's resource that holds what a construct hands out. */
const use = (stack: TerraformStack, ...values: unknown[]): unknown =>
  new Resource(stack, 'user', { type: 'terraform_data', body: { input: data(values) } });

const SOURCES: Record<string, (stack: TerraformStack) => SecretValue> = {
  file: () => SecretValue.file('/run/secrets/key', { revision }),
  token: (stack) => SecretValue.fromToken(input(stack).stringValue),
  'token-with-revision': (stack) => SecretValue.fromToken(input(stack).stringValue, { revision }),
  text: () => SecretValue.unsafePlainText('text'),
  transforms: () => SecretValue.concat('a', secret.base64Decoded().jsonField('b').trimmed().urlEncoded()),
  'vault-pinned': () => SecretValue.vault({ mount: 'secret', path: name, field: 'a', version: 2 }),
  'vault-kv1': () => SecretValue.vault({ mount: 'kv', path: name, field: 'a', kvVersion: 1, revision }),
  sops: () => SecretValue.sops('/etc/shop.yaml', { field: 'a' }),
  'sops-whole': () => SecretValue.sops('/etc/shop.key'),
  'ssm-followed': () => SecretValue.awsSsm('/shop'),
  'secrets-manager-stage': () => SecretValue.awsSecretsManager(name, { versionStage: 'AWSPREVIOUS' }),
  'secrets-manager-pinned': () => SecretValue.awsSecretsManager(name, { versionId: 'a'.repeat(32) }),
  ssm: () => SecretValue.awsSsm('/shop', { revision }),
  'ssm-pinned': () => SecretValue.awsSsm('/shop', { version: 2 }),
  'key-vault': () => SecretValue.keyVault({ vaultId, name, revision }),
  'key-vault-pinned': () => SecretValue.keyVault({ vaultId, name, version: 'a'.repeat(32) }),
  google: () => SecretValue.gcpSecretManager(name),
  'google-pinned': () => SecretValue.gcpSecretManager(name, { version: '2' }),
  infisical: () => SecretValue.infisical({ ...infisical, name }),
  parsed: () => SecretValue.parse('a ref+vault://secret/shop#/a+ {{resolve:secretsmanager:shop}}'),
};

const DESTINATIONS: Record<string, SecretDestination> = {
  vault: SecretDestination.vault({ mount: 'secret', path: name, field: 'a' }),
  'secrets-manager': SecretDestination.awsSecretsManager(name),
  ssm: SecretDestination.awsSsm('/shop'),
  'key-vault': SecretDestination.keyVault({ vaultId, name }),
  google: SecretDestination.gcpSecretManager(name),
  infisical: SecretDestination.infisical({ ...infisical, name }),
  kubernetes: SecretDestination.kubernetes({ name, key: 'a' }),
};

function opaque(stack: TerraformStack, options: Partial<kubernetes.KubernetesSecretProps>): void {
  const made = new kubernetes.KubernetesSecret(stack, 'it', { name, data: { a: secret }, ...options });
  use(stack, made.name, made.podAnnotations);
}

const wiring = (): azure.ContainerAppWiring => ({
  identity,
  vaultId,
  secrets: { db: azure.KeyVaultReference.fromUrl('https://kv1.vault.azure.net/secrets/db') },
  env: { main: { DB: 'db' } },
});

function lean(stack: TerraformStack, count: number): void {
  stack.node.setContext(LEAN_LAYOUT, true);
  for (let position = 0; position < count; position++) {
    new kubernetes.KubernetesSecret(stack, `s${position}`, { name: `s${position}`, data: { a: secret } });
  }
}

const OTHERS: Record<string, Case> = {
  lean: (stack) => lean(stack, 1),
  'lean-groups': (stack) => lean(stack, 7),
  'data-from': (stack) => opaque(stack, { dataFrom: [SecretFields.vault({ mount: 'secret', path: name })] }),
  immutable: (stack) => opaque(stack, { immutable: true }),
  'namespace-token': (stack) => opaque(stack, { namespaces: [input(stack).stringValue] }),
  'namespace-list-token': (stack) => opaque(stack, { namespaces: input(stack, 'list(string)').listValue }),
  tls: (stack) => new kubernetes.TlsSecret(stack, 'it', { name, certificate: secret, privateKey: secret }),
  'basic-auth': (stack) => new kubernetes.BasicAuthSecret(stack, 'it', { name, username: 'a', password: secret }),
  ssh: (stack) => new kubernetes.SshAuthSecret(stack, 'it', { name, privateKey: secret }),
  'default-account': (stack) =>
    new kubernetes.ImagePullSecret(stack, 'it', {
      name,
      registries: [
        kubernetes.Registry.dockerHub({ username: 'a', password: secret }),
        kubernetes.Registry.google({ server: 'gcr.io', key: secret }),
      ],
    }).attachToDefaultServiceAccounts({ keep: [], automountServiceAccountToken: true }),
  'helm-always-resend': (stack) =>
    new HelmRelease(stack, 'it', {
      name,
      chart: 'repo/shop',
      version: '1.0.0',
      alwaysResend: true,
      values: { secret },
    }),
  'helm-list': (stack) =>
    new HelmRelease(stack, 'it', { name, chart: 'repo/shop', version: '1.0.0', values: { a: [1, { secret }] } }),
  manifest: (stack) =>
    new SecretManifest(stack, 'it', {
      name,
      manifests: [{ apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData: { secret } }],
    }),
  'generate-uuid': (stack) =>
    new GeneratedSecret(stack, 'it', {
      destination: SecretDestination.awsSecretsManager(name),
      generator: Generator.uuid(),
      overwrite: true,
      revision,
    }),
  'push-map': (stack) =>
    new PushSecret(stack, 'it', { destination: SecretDestination.awsSsm('/shop'), values: { a: secret, b: 'b' } }),
  'push-folder': (stack) =>
    new PushSecret(stack, 'it', {
      destination: SecretDestination.infisical(infisical),
      values: { a: secret, 'b.c': secret },
    }),
  'patch-steps': (stack) =>
    new azure.ContainerAppSecretsPatch(stack, 'it', {
      ...wiring(),
      appId,
      access: {},
      assignIdentity: true,
      remove: ['old'],
      removeEnv: { main: ['OLD'] },
    }),
};

function* cases(): Iterable<[string, Case]> {
  yield* Object.entries(OTHERS);
  for (const [id, source] of Object.entries(SOURCES)) {
    yield [`from-${id}`, (stack) => opaque(stack, { data: { a: source(stack) } })];
  }
  for (const [id, destination] of Object.entries(DESTINATIONS)) {
    yield [`push-to-${id}`, (stack) => new PushSecret(stack, 'it', { destination, value: secret })];
    yield [
      `generate-in-${id}`,
      (stack) => {
        const made = new GeneratedSecret(stack, 'made', { destination, revision });
        if (id === 'kubernetes') use(stack, made.kubernetesSecret.podAnnotations);
        else opaque(stack, { data: { a: made.value } });
      },
    ];
  }
  for (const mode of Object.values(kubernetes.TokenMode)) {
    const env = mode === kubernetes.TokenMode.FILE ? 'TOKEN_FILE' : undefined;
    yield [
      `token-${mode}`,
      (stack) => use(stack, new kubernetes.TokenFile(stack, 'it', { name, token: secret }).podEntries({ mode, env })),
    ];
  }
  for (const grant of Object.values(azure.KeyVaultGrant)) {
    yield [
      `grant-${grant}`,
      (stack) => {
        const app = new ContainerApp(stack, 'app', {
          name,
          resourceGroupName: name,
          containerAppEnvironmentId: input(stack).stringValue,
          revisionMode: 'Single',
          template: { container: [{ name: 'main', image: name, cpu: 0.25, memory: '0.5Gi' }] },
        });
        new azure.ContainerAppSecrets(stack, 'it', { ...wiring(), app, access: { grant } });
      },
    ];
  }
  for (const api of Object.values(operators.InfisicalApi)) {
    yield [
      `infisical-${api}`,
      (stack) =>
        new operators.InfisicalPushSecret(stack, 'it', {
          ...infisical,
          name,
          api,
          source: { name },
          auth: operators.InfisicalAuth.universal({ clientId: 'a', clientSecret: secret }),
          updatePolicy: operators.InfisicalUpdatePolicy.REPLACE,
          deletionPolicy: operators.InfisicalDeletionPolicy.NONE,
        }),
    ];
  }
}

export function addCaseStacks(app: App): TerraformStack[] {
  return [...cases()].map(([id, build]) => {
    const stack = new TerraformStack(app, id);
    build(stack);
    return stack;
  });
}
