import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { TerraformVariable, type TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import {
  InfisicalApi,
  InfisicalAuth,
  InfisicalDeletionPolicy,
  InfisicalGenerator,
  InfisicalPushSecret,
  InfisicalUpdatePolicy,
} from 'cdktf-secrets/operators';
import { PushSecret, SecretDestination } from 'cdktf-secrets/stores';
import { kubernetesStack, synthesize } from '../support/synth';

const secret = SecretValue.variable('secret', { revision: 1 });

function push(props: object = {}, stack: TerraformStack = kubernetesStack(), name = 'push') {
  return new InfisicalPushSecret(stack, name, {
    name,
    source: { name: 'db', keys: ['user', 'db.password'] },
    projectId: 'project',
    environment: 'prod',
    auth: InfisicalAuth.awsIam({ identityId: 'id' }),
    updatePolicy: InfisicalUpdatePolicy.REPLACE,
    deletionPolicy: InfisicalDeletionPolicy.NONE,
    ...props,
  });
}

const templated = (text: string, includeAllKeys: unknown = false) => ({
  template: { data: { OUT: text }, includeAllKeys },
});
const generated = (key: string, generator = InfisicalGenerator.uuid()) => ({
  api: InfisicalApi.V1ALPHA1,
  generators: { [key]: generator },
  rotateAtEveryReconcile: true,
});

test.each<[string, object, string]>([
  ['both project ID and slug', { projectSlug: 'shop' }, 'projectId or projectSlug must be given, but not both'],
  ['neither', { projectId: undefined }, 'projectId or projectSlug must be given'],
  ['an empty project ID', { projectId: '' }, 'projectId must not be empty'],
  ['a folder without a slash', { folder: 'db' }, "folder must start with '/'"],
  ['no update policy', { updatePolicy: undefined }, 'updatePolicy must be REPLACE or NONE'],
  ['a policy in lower case', { deletionPolicy: 'delete' }, 'deletionPolicy must be DELETE or NONE'],
  ['an unknown API', { api: 'v1' }, 'api must be V1ALPHA1 or V1BETA1'],
  ['methods as an object', { auth: { universalAuth: {}, awsIamAuth: {} } }, 'auth must be exactly one method'],
  [
    'a plain client secret',
    { auth: InfisicalAuth.universal({ clientId: 'a', clientSecret: 'b' as any }) },
    'auth.clientSecret must be a SecretValue',
  ],
  ['an empty identity', { auth: InfisicalAuth.azure({ identityId: '' }) }, 'auth.identityId must not be empty'],
  ['an address without a scheme', { address: 'infisical.example.com' }, "address must be the server's URL"],
  ['a path as the CA', { caCertificate: './ca.pem' }, 'caCertificate must hold a certificate in PEM form'],
  ['a long name', { name: 'a'.repeat(41) }, 'name must be at most 40'],
  ['nothing to push', { source: undefined }, 'source is required'],
  ['a template without a source', { source: undefined, ...templated('x') }, 'template needs a source'],
  [
    'a template that drops keys in silence',
    { template: { data: { A: 'x' } } },
    'the operator deletes those that it pushed before',
  ],
  [
    'an empty template',
    { template: { data: {}, includeAllKeys: false } },
    'template.data must have at least one entry',
  ],
  [
    'all keys, unknown, in v1beta1',
    { source: { name: 'db' }, ...templated('x', true) },
    'v1beta1 drops all that a template does not name',
  ],
  [
    'generators that are not acknowledged',
    { ...generated('A'), rotateAtEveryReconcile: undefined },
    'new values at every reconcile',
  ],
  ['generators in v1beta1', { ...generated('A'), api: undefined }, 'generators exist only in InfisicalApi.V1ALPHA1'],
  ['a generator on a source key', generated('user'), "generators['user'] would replace the key of that name"],
  ['a generator on a template key', { ...generated('OUT'), ...templated('x') }, "generators['OUT'] would replace"],
  [
    'a generator beside unknown keys',
    { ...generated('A'), source: { name: 'db' } },
    "source.keys must list the Secret's keys",
  ],
  ['a slash in a key', generated('a/b'), "a key of generators must be a secret's name"],
])('refuses %s', (_, props, message) => {
  expect(() => push(props)).toThrow(message);
});

test('takes a generator on a source key that is not pushed', () => {
  expect(() => push({ ...generated('user'), ...templated('{{ .user.Value }}') })).not.toThrow();
});

test('refuses a source that is not in its namespace', () => {
  const stack = kubernetesStack();
  const source = new KubernetesSecret(stack, 'db', { name: 'db', namespaces: ['prod'], data: { secret } });
  expect(() => push({ source }, stack)).toThrow(
    "source is not in the namespace 'default'. Set namespace to one of: prod.",
  );
});

test('takes the longest name, and keeps its addresses', () => {
  const stack = kubernetesStack();
  new HelmProvider(stack, 'helm');
  push({ name: 'a'.repeat(40) }, stack);
  expect(Object.keys(synthesize(stack).resource.helm_release)).toEqual([
    expect.stringMatching(/^push_Auth_/),
    expect.stringMatching(/^push_Push_/),
  ]);
});

describe('resyncInterval', () => {
  test.each(['5s', '60s', '90m', '1h', '7d', '2w'])('takes %s', (resyncInterval) => {
    expect(() => push({ resyncInterval })).not.toThrow();
  });

  test.each(['', '4s', '0m', '-1m', '60', '1h30m', '1.5h', '500ms', '1H', '1m\n', '99999w'])(
    'refuses %j',
    (resyncInterval) => {
      expect(() => push({ resyncInterval })).toThrow('resyncInterval must be one whole number and one unit');
    },
  );
});

describe('a template', () => {
  // The source lacks this key, so the error shows that the reference was found.
  test.each([
    '{{ .gone.Value }}',
    '{{-  $.gone.Value|b64enc -}}',
    '{{ (index . "gone").Value }}',
    '{{ printf "%s}}%s" .user.Value (upper .gone.Value) }}',
    '{{ if eq .user.Value `a"` }}\n{{ .gone.SecretPath }}{{ end }}',
    "{{/* it's {{ */}}{{ $a := .gone.Value }}{{ $a }}",
  ])('%j reads a key', (text) => {
    expect(() => push(templated(text))).toThrow(
      'reads the key gone, which the source lacks. It has: user, db.password.',
    );
  });

  test.each([
    '.gone.Value }} $ .',
    '{{ ".gone.Value" }}',
    '{{/* .gone.Value */}}',
    '{{ (fromJson .user.Value).gone.Value }}',
    '{{ $doc := fromJson .user.Value }}{{ $doc.gone.Value }}',
    '{{ mulf 1.5 .5 }}',
  ])('%j reads no missing key', (text) => {
    expect(() => push(templated(text))).not.toThrow();
  });

  test.each([
    '{{ .user }}',
    '{{ .user.value }}',
    '{{ .db.password.Value }}',
    '{{ index . "user" }}',
    '{{ $all := . }}{{ $all.gone.Value }}',
    '{{ $all := $ }}',
    '{{ with .user }}{{ .Value }}{{ end }}',
    '{{ range . }}{{ end }}',
  ])('%j cannot be guarded', (text) => {
    expect(() => push(templated(text))).toThrow('would push "<no value>"');
  });

  test.each([
    ['{{ .user.Value', 'not closed'],
    ['{{ "a }}', 'not closed'],
    ['{{{ .user.Value }}}', 'which Go cannot parse'],
    ['', 'must not be empty'],
  ])('%j is malformed', (text, message) => {
    expect(() => push(templated(text))).toThrow(message);
  });

  test('takes no token as code', () => {
    const stack = kubernetesStack();
    const { stringValue } = new TerraformVariable(stack, 'code', { type: 'string' });
    expect(() => push(templated(`{{ ${stringValue} }}`), stack)).toThrow('a token inside {{ }}');
  });
});

describe('a password generator', () => {
  const create = (options: object) => () => push(generated('A', InfisicalGenerator.password(options)));

  test.each([
    {},
    { length: 43 },
    { length: 44, allowRepeat: true },
    { length: 1 },
    { length: 62, digits: 10, symbols: 0 },
  ])('takes %j', (options) => expect(create(options)).not.toThrow());

  test.each([
    [{ length: 44 }, 'needs 11 different digits, and there are 10. Set allowRepeat'],
    [{ length: 0 }, 'length must be a whole number of 1 or more'],
    [{ digits: -1 }, 'digits must be a whole number of 0 or more'],
    [{ length: 8, digits: 5, symbols: 4, allowRepeat: true }, 'exceed its length of 8'],
    [{ symbols: 3, symbolCharacters: '-_-_' }, 'needs 3 different symbols, and there are 2'],
    [{ length: 27, digits: 0, symbols: 0, noUpper: true }, 'needs 27 different letters, and there are 26'],
    [{ symbolCharacters: '€' }, 'symbolCharacters must be ASCII punctuation'],
    [{ symbolCharacters: '' }, 'For no symbols, set symbols to 0'],
  ])('refuses %j', (options, message) => expect(create(options)).toThrow(message));
});

describe('two pushes', () => {
  const second = (first: object, props: object) => () => {
    const stack = kubernetesStack();
    push(first, stack, 'first');
    push(props, stack, 'second');
  };
  const unknown = { source: { name: 'db' } };

  test('must not write one key', () => {
    expect(second({}, { ...generated('user'), source: undefined })).toThrow(
      'the key user is also written to this folder by test/first',
    );
    expect(second(unknown, unknown)).toThrow('source is also written to this folder by test/first');
  });

  test('may write other keys, folders and servers', () => {
    expect(second({}, templated('{{ .user.Value }}'))).not.toThrow();
    expect(second({}, { folder: '/other' })).not.toThrow();
    const slug = { projectId: undefined, projectSlug: 'shop' };
    expect(second(slug, { ...slug, address: 'https://infisical.example.com' })).not.toThrow();
  });
});

test('refuses a key that Terraform writes itself', () => {
  const stack = kubernetesStack();
  const destination = SecretDestination.infisical({ projectId: 'project', environment: 'prod', name: 'user' });
  new PushSecret(stack, 'direct', { destination, value: secret });
  expect(() => push({}, stack)).toThrow('the key user is also written to this folder by test/direct');
});

test('a key with # is refused only in v1alpha1, which puts it into a URL', () => {
  const template = { data: { 'API#2': 'x' }, includeAllKeys: false };
  expect(() => push({ template })).not.toThrow();
  expect(() => push({ template, api: InfisicalApi.V1ALPHA1 })).toThrow(
    "a key of template.data must be a secret's name",
  );
});

test('a template cannot call secretFrom, which finds nothing in a push', () => {
  expect(() => push(templated('{{ (secretFrom "/" "user").Value }}'))).toThrow('calls secretFrom');
  expect(() => push(templated('secretFrom {{ "secretFrom" }}'))).not.toThrow();
});
