import { inspect } from 'node:util';
import { ConfigMapV1 } from '@cdktf/provider-kubernetes/lib/config-map-v1';
import { TerraformVariable, Token } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { kubernetesStack, synthesize } from '../support/synth';

const MARKER = 'MARKER-value-Zq8x';
const variable = (name = 'a', revision = 1) => SecretValue.variable(name, { revision });

function deliver(value: SecretValue, stack = kubernetesStack()) {
  new KubernetesSecret(stack, 'secret', { name: 'a', data: { value } });
  return synthesize(stack);
}

function revisionOf(value: SecretValue): number {
  const [secret] = Object.values<any>(deliver(value).resource.kubernetes_secret_v1);
  return Number(/\d+/.exec(secret.data_wo_revision ?? secret.binary_data_wo_revision)![0]);
}

test('a SecretValue never turns into text', () => {
  const secret = SecretValue.unsafePlainText(MARKER);
  const stack = kubernetesStack();
  new ConfigMapV1(stack, 'map', { metadata: { name: 'a' }, data: { secret: secret as any } });
  for (const misuse of [
    () => `${secret}`,
    () => 'a' + secret,
    () => JSON.stringify({ secret }),
    () => synthesize(stack),
  ]) {
    expect(misuse).toThrow('join it with other text by SecretValue.concat');
  }
  expect(inspect(secret, { showHidden: true, depth: 9 })).not.toContain(MARKER);
});

test.each([
  [() => variable('a', 0), 'SecretValue.variable: revision must be a whole number of 1 or more, or a line of text'],
  [() => variable('a', ''), 'revision must be a whole number'],
  [() => variable('a', 1.5), 'revision must be a whole number'],
  [() => (SecretValue.file as any)('key.json'), 'SecretValue.file: revision must be a whole number'],
  [() => variable(`${MARKER} x`), 'SecretValue.variable: name must be letters'],
  [() => variable('version'), 'SecretValue.variable: name must be letters'],
  [() => SecretValue.file(`{\n${MARKER}\n}`, { revision: 1 }), 'not hold its content'],
  [() => SecretValue.fromToken(MARKER), 'the argument is not a token'],
  [() => SecretValue.unsafePlainText(`${MARKER}e\u0301`), 'is not in Unicode normal form C'],
  [() => SecretValue.unsafePlainText(`${MARKER}\uD800`), 'is not in Unicode normal form C'],
  [() => deliver(SecretValue.concat(`${MARKER}e`, '\u0301')), 'the joined text is not in Unicode normal form C'],
  [() => SecretValue.concat('a', undefined as any), 'SecretValue.concat: part 2 must be a string or a SecretValue.'],
  [() => variable().jsonField(), 'name the field'],
])('refuses case %# without showing the value', (build, message) => {
  expect(build).toThrow(message);
  expect(build).not.toThrow(MARKER);
});

test('an ephemeral token needs a revision', () => {
  const build = (options?: { revision: number }) => {
    const stack = kubernetesStack();
    const own = new TerraformVariable(stack, 'own', { type: 'string' });
    own.addOverride('ephemeral', true);
    return deliver(SecretValue.fromToken(own.stringValue, options), stack);
  };
  expect(build).toThrow('var.own is ephemeral, so its changes cannot be seen. Add { revision: 1 }.');
  expect(() => build({ revision: 1 })).not.toThrow();
  expect(() => deliver(SecretValue.fromToken(Token.asString('${ephemeral.a.b.value}')))).toThrow(
    'ephemeral.a.b is ephemeral',
  );
});

test('a variable is declared once, as ephemeral, and not beside one of the same name', () => {
  const { variable: declared } = deliver(SecretValue.concat(variable(), variable()));
  expect(declared).toEqual({ a: expect.objectContaining({ ephemeral: true, sensitive: true }) });
  const stack = kubernetesStack();
  new TerraformVariable(stack, 'a', {});
  expect(() => deliver(variable(), stack)).toThrow('test/a declares the variable a, and so does SecretValue.variable.');
});

test('the revision tells every source and transform apart, in 44 bits', () => {
  const values = [
    variable(),
    variable('b'),
    variable('a', 2),
    SecretValue.unsafePlainText('a'),
    SecretValue.unsafePlainText('b'),
    SecretValue.file('a', { revision: 1 }),
    variable().trimmed(),
    variable().urlEncoded(),
    variable().base64Decoded(),
    variable().jsonField('x'),
    variable().jsonField('y'),
    SecretValue.concat('x', variable()),
    SecretValue.concat(variable(), 'x'),
  ];
  const revisions = values.map(revisionOf);
  expect(new Set(revisions).size).toBe(values.length);
  expect(Math.max(...revisions)).toBeGreaterThan(2 ** 40);
  expect(Math.max(...revisions)).toBeLessThanOrEqual(2 ** 44);
});

test('a relative path is found from the folder of the app, and the revision does not depend on that folder', () => {
  const file = () => SecretValue.file('keys/a.json', { revision: 1 });
  const before = revisionOf(file());
  const home = process.cwd();
  process.chdir(__dirname);
  try {
    expect(JSON.stringify(deliver(file()))).toContain(`${__dirname}/keys/a.json`);
    expect(revisionOf(file())).toBe(before);
  } finally {
    process.chdir(home);
  }
});
