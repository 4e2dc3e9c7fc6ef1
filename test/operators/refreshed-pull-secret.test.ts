import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { ServiceAccountV1 } from '@cdktf/provider-kubernetes/lib/service-account-v1';
import { TerraformVariable, type TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { ImagePullSecret, type IPullSecret } from 'cdktf-secrets/kubernetes';
import { RefreshedPullSecret, TokenRegistry } from 'cdktf-secrets/operators';
import { kubernetesStack, synthesize } from '../support/synth';

const secret = SecretValue.variable('secret', { revision: 1 });
const ECR = { server: '123456789012.dkr.ecr.eu-west-1.amazonaws.com' };
const ACR = { server: 'shop.azurecr.io', tenantId: 'tenant' };
const GOOGLE = { server: 'gcr.io', projectId: 'shop' };

function refreshed(props: object = {}, stack: TerraformStack = kubernetesStack()): IPullSecret {
  return new RefreshedPullSecret(stack, 'pull', { name: 'regcred', registry: TokenRegistry.ecr(ECR), ...props });
}

function fixed(stack: TerraformStack, name: string): IPullSecret {
  return new ImagePullSecret(stack, 'fixed', {
    name,
    registries: [{ server: 'ghcr.io', username: 'u', password: secret }],
  });
}

test.each<[string, TokenRegistry | object, string]>([
  ['a plain object', ECR, 'registry must be TokenRegistry.ecr'],
  [
    'a host that is not ECR',
    TokenRegistry.ecr({ server: 'public.ecr.aws' }),
    "registry.server must be a private registry's host",
  ],
  ['an ACR with a scheme', TokenRegistry.acr({ ...ACR, server: 'https://shop.azurecr.io' }), 'without https://'],
  [
    "a host that is not Google's",
    TokenRegistry.google({ ...GOOGLE, server: 'ghcr.io', key: secret }),
    'such as europe-docker.pkg.dev',
  ],
  [
    'two ways into AWS',
    TokenRegistry.ecr({ ...ECR, serviceAccount: 'a', accessKey: { id: 'a', secret } }),
    'has serviceAccount and accessKey',
  ],
  [
    'two ways into Azure',
    TokenRegistry.acr({ ...ACR, serviceAccount: 'a', managedIdentity: 'System' }),
    'has serviceAccount and managedIdentity',
  ],
  ['no way into Google', TokenRegistry.google(GOOGLE), 'needs workloadIdentity or key'],
  ['a plain key', TokenRegistry.google({ ...GOOGLE, key: '{}' as any }), 'registry.key must be a SecretValue'],
  ['no tenant', TokenRegistry.acr({ ...ACR, tenantId: '' }), 'registry.tenantId must not be empty'],
])('refuses %s', (_, registry, message) => {
  expect(() => refreshed({ registry })).toThrow(message);
});

test.each([
  ['https://123456789012.dkr.ecr.cn-north-1.amazonaws.com.cn', 'cn-north-1'],
  ['123456789012.dkr.ecr-fips.us-gov-west-1.amazonaws.com', 'us-gov-west-1'],
  ['123456789012.dkr-ecr.us-east-2.on.aws/team/app', 'us-east-2'],
])('asks for a token of %s in %s', (server, region) => {
  const stack = kubernetesStack();
  new HelmProvider(stack, 'helm');
  refreshed({ registry: TokenRegistry.ecr({ server }) }, stack);
  expect(JSON.stringify(synthesize(stack).resource.helm_release)).toMatch(new RegExp(`region\\W+${region}\\\\*"`));
});

test.each([
  ['1d', 'must be hours, minutes and seconds'],
  ['0s', 'must be hours, minutes and seconds above zero'],
  ['', 'must be hours, minutes and seconds'],
  ['12h', 'must be less than the 720 minutes that a token lasts'],
  ['11h60m', 'must be less than the 720 minutes'],
])('refuses the interval %j', (refreshInterval, message) => {
  expect(() => refreshed({ refreshInterval })).toThrow(`refreshInterval ${message}`);
});

test('refuses namespaces that are one token', () => {
  const stack = kubernetesStack();
  const { listValue } = new TerraformVariable(stack, 'namespaces', { type: 'list(string)' });
  expect(() => refreshed({ namespaces: listValue }, stack)).toThrow('namespaces must be a list of names or tokens');
});

test('refuses a Secret that an ImagePullSecret writes', () => {
  const stack = kubernetesStack();
  fixed(stack, 'regcred');
  expect(() => refreshed({}, stack)).toThrow('name is also written by test/fixed');
});

test('refuses a ServiceAccount in another namespace', () => {
  const stack = kubernetesStack();
  const account = new ServiceAccountV1(stack, 'app', { metadata: { name: 'app', namespace: 'prod' } });
  expect(() => refreshed({}, stack).attachTo(account)).toThrow("namespaces lacks 'prod'");
});

test('shares the default ServiceAccount with an ImagePullSecret', () => {
  const stack = kubernetesStack();
  new HelmProvider(stack, 'helm');
  for (const pull of [refreshed({}, stack), fixed(stack, 'ghcr')])
    pull.attachToDefaultServiceAccounts({ keep: [], automountServiceAccountToken: true });
  const { resource, locals } = synthesize(stack);
  const accounts = Object.values<any>(resource.kubernetes_default_service_account_v1);
  const names = accounts.flatMap((account) =>
    account.image_pull_secret.map(({ name }: any) => locals[name.slice(8, -1)]),
  );
  expect(names).toEqual([
    expect.stringMatching(/"regcred".*helm_release/),
    expect.stringMatching(/"ghcr".*kubernetes_secret_v1/),
  ]);
});
