import { inspect } from 'node:util';
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { SecretFields, SecretValue } from 'cdktf-secrets';
import { HelmRelease, SecretManifest } from 'cdktf-secrets/helm';
import { BasicAuthSecret, ImagePullSecret, KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { VaultProvider } from '../../examples/providers';
import { ECHO } from '../helm/echo';
import { kubernetesStack, synthesize, warnings } from '../support/synth';

const MARKER = 'MARKER-values-Zq8x';
const variable = (name: string, revision: number | string = 1) => SecretValue.variable(name, { revision });
const secret = variable('a');
const fields = SecretFields.fromJson(secret);
const { concat, dotenv, json, properties, yaml } = SecretValue;

function stackWith(props: object) {
  const stack = kubernetesStack();
  new VaultProvider(stack, 'vault', {});
  new KubernetesSecret(stack, 'it', { name: 'it', ...props });
  return stack;
}

function helmStack() {
  const stack = kubernetesStack();
  new HelmProvider(stack, 'helm');
  return stack;
}

test.each<[string, () => unknown]>([
  ['SecretFields.fromJson: the document must be a SecretValue', () => SecretFields.fromJson(MARKER as any)],
  [
    'SecretFields.vault: field is not an option',
    () => SecretFields.vault({ mount: 'a', path: 'b', field: 'c' } as any),
  ],
  ['SecretFields.only: the list of names must not be empty', () => fields.only()],
  ['SecretFields.except: each name must be a string', () => fields.except(['a'] as any)],
  ["SecretFields.except: 'ADMIN' names no field", () => fields.prefixed('DB_').except('DB_A').except('ADMIN')],
  [
    "SecretFields.except: 'DB_a' names no field",
    () => fields.renamed({ a: 'b' }).prefixed('DB_').except('DB_b', 'DB_a'),
  ],
  ['SecretFields.prefixed: prefix is required', () => fields.prefixed(undefined as any)],
  ["gives two fields the name 'c'", () => fields.renamed({ a: 'c', b: 'c' })],
  ['SecretFields.renamed: names must be an object', () => fields.renamed('a' as any)],
  ['SecretFields are not text', () => `${fields}`],
  ['SecretFields are not text', () => JSON.stringify(fields)],
  ['data must have at least one entry', () => stackWith({ dataFrom: [] })],
  ['data takes no SecretFields', () => stackWith({ data: fields })],
  ["data['a'] takes one SecretValue", () => stackWith({ data: { a: fields } })],
  ['dataFrom must be a list of SecretFields', () => stackWith({ dataFrom: fields })],
  ['dataFrom[0] must be SecretFields', () => stackWith({ dataFrom: [secret] })],
  [
    'values must be an object',
    () => new HelmRelease(helmStack(), 'it', { name: 'a', chart: ECHO, values: fields as any }),
  ],
  [
    'manifests[0].stringData takes one SecretValue',
    () => {
      const manifest = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' }, stringData: fields };
      new SecretManifest(helmStack(), 'it', { name: 'a', manifests: [manifest] });
    },
  ],
  [
    'manifests[0].stringData.a refers to a secret. Wrap it in SecretValue.parse',
    () => {
      const stringData = { a: 'ref+vault://a/b#/c' };
      const manifest = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' }, stringData };
      new SecretManifest(helmStack(), 'it', { name: 'a', manifests: [manifest] });
    },
  ],
  ['SecretValue.json: data.a[0] must be text, a finite number', () => json({ a: [NaN] })],
  ['SecretValue.yaml: data.a is not in Unicode normal form C', () => yaml({ a: `${MARKER}e\u0301` })],
  [
    'SecretValue.yaml: data.a refers to a secret. Wrap it in SecretValue.parse',
    () => yaml({ a: 'ref+vault://a/b#/c' }),
  ],
  ['options.allowempty is not an option', () => json({}, { allowempty: true } as any)],
  ['SecretValue.dotenv: data must be an object', () => dotenv(secret as any)],
  ['SecretValue.dotenv: data.a is nested', () => dotenv({ a: { b: secret } })],
  ["the key of data['a b'] must be letters", () => dotenv({ 'a b': secret })],
  ['data.a is SecretFields', () => dotenv({ a: fields })],
  ['SecretValue.properties: data.a is null', () => properties({ a: null })],
  ['has the name a.b, as another entry has', () => properties({ a: { b: 1 }, 'a.b': 2 })],
  [
    "data['a'] refers to a secret. Set resolveReferences",
    () => stackWith({ data: { a: `${MARKER} ref+vault://a/b#/c` } }),
  ],
  ["data['a'] refers to a secret", () => stackWith({ data: { a: '{{resolve:secretsmanager:db}}' } })],
  [
    'username refers to a secret',
    () => new BasicAuthSecret(kubernetesStack(), 'it', { name: 'a', username: 'ref+vault://a/b#/c', password: secret }),
  ],
])('refuses: %s', (message, build) => {
  expect(build).toThrow(message);
  expect(build).not.toThrow(MARKER);
});

test('resolveReferences reads a reference in data, or passes it on', () => {
  const data = { a: 'ref+vault://secret/db#/password' };
  const parsed = synthesize(stackWith({ data: { a: SecretValue.parse(data.a) } }));
  expect(synthesize(stackWith({ data, resolveReferences: true }))).toEqual(parsed);
  expect(JSON.stringify(synthesize(stackWith({ data, resolveReferences: false })))).toContain(data.a);
});

test('whatever changes the content changes the revision, and the order of keys does not', () => {
  const revisionOf = (given: SecretValue | SecretFields) => {
    const stack = stackWith({
      immutable: true,
      ...(given instanceof SecretFields ? { dataFrom: [given] } : { data: { a: given } }),
    });
    const [resource] = Object.values<any>(synthesize(stack).resource.kubernetes_secret_v1);
    expect(resource.data_wo_revision).toEqual(expect.any(Number));
    return resource.data_wo_revision;
  };
  const other = variable('b');
  const all = [
    ...[fields, SecretFields.fromDotenv(secret), SecretFields.fromJson(variable('a', 'f00d')), fields.field('a')],
    ...[fields.only('a'), fields.only('b'), fields.except('a'), fields.prefixed('a'), fields.prefixed('b')],
    ...[fields.renamed({ a: 'b' }), fields.renamed({ a: 'c' }), secret.quoted(), secret.base64Encoded()],
    ...[json, yaml, dotenv, properties].flatMap((format) => [
      ...[format({ a: secret, b: other }), format({ a: other, b: secret }), format({ a: secret, c: other })],
      ...[format({ a: secret, b: 1 }), format({ a: secret, b: 2 }), format(fields)],
    ]),
  ];
  expect(new Set(all.map(revisionOf)).size).toBe(all.length);
  expect(new Set(all.map(({ description }) => description)).size).toBe(all.length);
  expect(revisionOf(yaml({ a: secret, b: other }))).toBe(revisionOf(yaml({ b: other, a: secret })));
});

test('a description names the sources and holds no text', () => {
  const entry = SecretFields.vault({ mount: 'secret', path: 'orders' });
  expect(entry.except('A', 'B').prefixed('DB_').description).toBe(
    'Vault secret/orders (fields) except A, B prefixed DB_',
  );
  const document = yaml({ db: { user: MARKER, password: variable('db', 'f00d') } });
  expect(document.description).toMatch(/^YAML of text \w{8} \+ db\.password: variable db, revision f00d$/);
  const plain = SecretFields.fromDotenv(SecretValue.unsafePlainText(`A=${MARKER}`));
  expect(inspect([document, plain], { showHidden: true, depth: 9 })).not.toContain(MARKER);
});

test('SecretFields of another installed copy are taken', async () => {
  await jest.isolateModulesAsync(async () => {
    const copy = await import('cdktf-secrets');
    expect(copy.SecretFields).not.toBe(SecretFields);
    const theirs = copy.SecretFields.fromJson(secret).except('a');
    expect(json({ theirs }).description).toBe(json({ theirs: fields.except('a') }).description);
  });
});

test.each([
  ['oauth2accesstoken', 'a', 'allowExpiringToken', 'username goes with a token that expires'],
  ['AWS', 'a', 'allowExpiringToken', 'username goes with a token that expires'],
  ['ci', '{a\n', 'allowTrailingNewline', 'password ends in a newline'],
])('the login of %s draws a warning at synth until it is acknowledged', (username, text, flag, warning) => {
  const warned = (more: object) => {
    const stack = kubernetesStack();
    const registries = [{ server: 'example.com', username, password: SecretValue.unsafePlainText(text) }];
    new ImagePullSecret(stack, 'it', { name: 'it', registries, ...more });
    return warnings(stack);
  };
  expect(warned({})).toEqual([expect.stringMatching(`${warning}.*${flag}`)]);
  expect(warned({ [flag]: true })).toEqual([]);
});

describe('a secret that is joined into a document', () => {
  const warned = (value: SecretValue) => warnings(stackWith({ data: { a: value } })).join();

  test.each<[string, SecretValue]>([
    ['YAML', concat('clientSecret: ', secret)],
    ['YAML', concat('DB_PASSWORD: ', secret).base64Encoded()],
    ['YAML', concat('# config\n---\nconnectors:\n  - id: a\n    secret: "', secret, '"\n')],
    ['YAML', SecretValue.parse('password: ref+vault://secret/db#/password')],
    ['JSON', concat('{"password": "', secret, '"}')],
    ['JSON', json({ inner: concat('["', secret, '"]') })],
  ])('draws a warning in %s (%#)', (format, value) => {
    expect(warned(value)).toContain(`data['a'] puts a secret into ${format} as it is`);
  });

  test.each([
    concat("clientSecret: '", secret.quoted(), "'"),
    concat('{"password": "', secret.quoted(), '"}'),
    concat('url: postgres://app:', secret.quoted(), '@db'),
    concat("config: '", json({ secret }), "'"),
  ])('draws a warning where it is quoted inside a value (%#)', (value) => {
    expect(warned(value)).toContain("data['a'] puts a quoted secret or a document inside a value");
  });

  test.each([
    concat('clientSecret: ', secret.quoted()),
    concat('a: &a ', secret.quoted(), '\nb:\n  - ', secret.quoted(), '\n', yaml({ secret })),
    concat('{"a":', secret.quoted(), ',"b":[', secret.quoted(), ',', secret.quoted(), ']}'),
    concat('url: ', concat('postgres://app:', secret, '@db').quoted()),
    concat('{"password": ', secret.quoted(), ', "all": ', json(fields), '}'),
    concat('url: postgres://app:', secret.urlEncoded(), '@db'),
    concat('a: 1\n', secret),
    concat('postgres://app:', secret, '@db'),
    concat('Authorization: Bearer ', secret),
    concat('X-Api-Key: ', secret),
    concat('admin:', secret),
    concat('[db]\npassword = ', secret),
    concat('{bcrypt}', secret),
  ])('draws none where it is escaped, or the text is no JSON or YAML (%#)', (value) => {
    expect(warned(value)).toBe('');
  });
});
