import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import * as cdktf from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import * as operators from 'cdktf-secrets/operators';
import { AwsReadPolicy, GeneratedSecret, SecretDestination } from 'cdktf-secrets/stores';
import { kubernetesStack, synthesize, warnings } from '../support/synth';

// As JavaScript sees them.
const { InfisicalAuth, InfisicalGenerator, InfisicalPushSecret, RefreshedPullSecret, TokenRegistry }: any = operators;

const secret = SecretValue.variable('secret', { revision: 1 });
const identityId = 'id';
const ECR = { server: '123456789012.dkr.ecr.eu-west-1.amazonaws.com' };
const ACR = { server: 'shop.azurecr.io', tenantId: 'tenant' };
const GOOGLE = { server: 'gcr.io', projectId: 'shop' };
const GENERATING = { api: 'v1alpha1', rotateAtEveryReconcile: true, source: undefined };

function push(props: object, stack = kubernetesStack()) {
  const needed = { projectId: 'p', environment: 'prod', updatePolicy: 'Replace', deletionPolicy: 'None' };
  const auth = InfisicalAuth.awsIam({ identityId });
  new InfisicalPushSecret(stack, 'push', { name: 'db', source: { name: 'db' }, auth, ...needed, ...props });
  return stack;
}

function pull(props: object, stack = kubernetesStack()) {
  new RefreshedPullSecret(stack, 'pull', { name: 'pull', registry: TokenRegistry.ecr(ECR), ...props });
  return stack;
}

const auth = (method: string, options: object) => () => push({ auth: InfisicalAuth[method](options) });
const registry = (cloud: string, options: object) => () => pull({ registry: TokenRegistry[cloud](options) });

test.each<[string, string, () => unknown]>([
  ['folders', 'folder', () => push({ folders: '/db' })],
  ['source.key', 'keys', () => push({ source: { name: 'db', key: ['a'] } })],
  ['template.includeAllKey', 'includeAllKeys', () => push({ template: { data: { a: 'b' }, includeAllKey: true } })],
  [
    "generators['A'].lenght",
    'length',
    () => push({ ...GENERATING, generators: { A: InfisicalGenerator.password({ lenght: 8 }) } }),
  ],
  ['auth.client_id', 'clientId', auth('universal', { client_id: 'a', clientSecret: secret })],
  ['auth.audience', 'audiences', auth('kubernetes', { identityId, serviceAccount: 'a', audience: ['b'] })],
  ['auth.identityID', 'identityId', auth('awsIam', { identityID: 'a' })],
  ['auth.resources', 'resource', auth('azure', { identityId, resources: 'a' })],
  ['auth.identity_id', 'identityId', auth('gcpIdToken', { identity_id: 'a' })],
  ['auth.keyfilePath', 'keyFilePath', auth('gcpIam', { identityId, keyfilePath: '/a' })],
  ['auth.userName', 'username', auth('ldap', { identityId, userName: 'a', password: secret })],
  ['namespace', 'namespaces', () => pull({ namespace: 'prod' })],
  ['registry.roles', 'role', registry('ecr', { ...ECR, roles: 'a' })],
  ['registry.accessKey.ID', 'id', registry('ecr', { ...ECR, accessKey: { ID: 'a', secret } })],
  ['registry.serviceaccount', 'serviceAccount', registry('acr', { ...ACR, serviceaccount: 'a' })],
  ['registry.servicePrincipal.clientID', 'clientId', registry('acr', { ...ACR, servicePrincipal: { clientID: 'a' } })],
  ['registry.keys', 'key', registry('google', { ...GOOGLE, keys: secret })],
  [
    'registry.workloadIdentity.clustername',
    'clusterName',
    registry('google', { ...GOOGLE, workloadIdentity: { clustername: 'a' } }),
  ],
  ['acount', 'account', () => AwsReadPolicy.of(kubernetesStack(), { acount: '1' } as any)],
])('%s is refused as a slip of %s', (given, meant, build) => {
  expect(build).toThrow(`: ${given} is not a`);
  expect(build).toThrow(`Did you mean ${meant}?`);
});

test.each<[string, () => unknown]>([
  ['auth.audiences must be a list', auth('kubernetes', { identityId, serviceAccount: 'a', audiences: 'b' })],
  ['auth must be an object with identityId', () => push({ auth: InfisicalAuth.awsIam() })],
  ['registry must be an object with server', () => pull({ registry: TokenRegistry.ecr() })],
  ['dependsOn must be a list', () => push({ dependsOn: 'operator' })],
  ['kmsKeyArns must be a list', () => AwsReadPolicy.of(kubernetesStack(), { kmsKeyArns: 'arn' as any })],
])('refuses with "%s"', (message, build) => {
  expect(build).toThrow(message);
});

test('any other unknown prop draws a warning, and what a construct hands out draws none', () => {
  const stack = kubernetesStack();
  const destination = SecretDestination.kubernetes({ name: 'db', key: 'a' });
  const source = new GeneratedSecret(stack, 'made', { destination, revision: 1 }).kubernetesSecret;
  push({ source, colour: 'red' }, stack);
  expect(warnings(stack)).toEqual([expect.stringContaining('colour is not a prop, and has no effect.')]);
});

test('takes values that a second installed copy made', () => {
  let copy: any;
  jest.isolateModules(() => {
    // The copies share CDKTF, as peers do.
    jest.doMock('cdktf', () => cdktf);
    copy = jest.requireActual('cdktf-secrets/operators');
  });
  expect(copy.InfisicalAuth).not.toBe(InfisicalAuth);
  const build = ({ InfisicalAuth, InfisicalGenerator, TokenRegistry }: any) => {
    const generators = { A: InfisicalGenerator.uuid() };
    const stack = push({ ...GENERATING, generators, auth: InfisicalAuth.awsIam({ identityId }) });
    new HelmProvider(stack, 'helm');
    return synthesize(pull({ registry: TokenRegistry.ecr(ECR) }, stack)).resource;
  };
  expect(build(copy)).toEqual(build(operators));
});
