import fc from 'fast-check';
import { check } from '../../src/check/check';
import { parseImage } from '../../src/check/docker/image';
import { lookUp } from '../../src/check/docker/keyring';
import { explainPull } from '../../src/check/explain';
import { literal, template, unknown } from '../../src/check/model/value';
import { readJson } from '../../src/check/readers/json';
import { plainReference, referenceFault } from '../../src/check/azure/vault-url';
import { APP_CASES } from './support/app-cases';
import { DELIVERY_CASES } from './support/delivery-cases';
import { PULL_CASES } from './support/pull-cases';
import { SECRET, base64 } from './support/run';
import { CONFIG_JSON, app, entry, pull, reference, release } from './support/sources';

const seeded = (numRuns: number) => ({ seed: 20_240_611, numRuns });
const madeOf = (...pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 14, size: 'max' }).map((parts) => parts.join(''));
const address = madeOf(
  'https://',
  'a',
  'B',
  '.',
  '/',
  ':',
  '5',
  '*',
  '?',
  '[',
  ']',
  '-',
  '_',
  '@',
  '%',
  '#',
  '/v2/',
  'docker.io',
  ' ',
  '\0',
);

/** Ends without a crash, and without showing the secret. */
async function survives(text: string) {
  const result = await check(['-'], { strict: true, standardInput: async () => `${text}\n#` });
  expect(JSON.stringify(result)).not.toContain(SECRET);
}

test('image names: whatever is accepted is matched by its own host, and keeps its meaning when written out', () => {
  fc.assert(
    fc.property(address, address, (name, server) => {
      const image = parseImage(name);
      if (typeof image === 'string') return;
      expect(parseImage(image.host + image.path)).toEqual(image);
      const { matches, misses } = lookUp([{ server }, { server: image.host }], image);
      expect(matches.length + misses.length).toBe(2);
      if (!image.host.startsWith('[')) expect(matches).toContainEqual({ server: image.host });
    }),
    seeded(10_000),
  );
});

test('image names and servers built to backtrack end', () => {
  expect(parseImage(`${'a'.repeat(1000)}!`)).toEqual(expect.any(String));
  expect(parseImage(`${'a-a.'.repeat(250)}!/a`)).toEqual(expect.any(String));
  const image = { host: `${'a'.repeat(200)}.io`, path: '/a' };
  expect(lookUp([{ server: `${'*a'.repeat(100)}b.io` }], image).matches).toEqual([]);
});

test('Key Vault references: no message repeats the text', () => {
  const text = madeOf(
    'https://',
    'kv1',
    '.vault.azure.net',
    '/',
    'secrets/',
    'keys/',
    '@Microsoft.KeyVault(',
    '?',
    '--',
    '\0',
    SECRET,
  );
  fc.assert(
    fc.property(fc.array(fc.oneof(text, fc.constant(unknown())), { maxLength: 4 }), (parts) => {
      const value = parts.length === 1 && typeof parts[0] === 'string' ? literal(parts[0]) : template(parts);
      expect(`${referenceFault(value)} ${plainReference(value)}`).not.toContain(SECRET);
    }),
    seeded(5000),
  );
});

const KEYS = [
  'auths',
  'ghcr.io',
  'auth',
  'username',
  'password',
  '__proto__',
  'constructor',
  'identitytoken',
  `u:${SECRET}@a.io`,
];
const dataWith = (keys: string[], ...leaves: unknown[]) =>
  fc.letrec((tie) => ({
    data: fc.oneof(
      { maxDepth: 5, depthSize: 'large' },
      fc.constantFrom(null, 1, true, '', SECRET, ...leaves),
      fc.array(tie('data'), { maxLength: 2 }),
      { weight: 3, arbitrary: fc.dictionary(fc.constantFrom(...keys), tie('data'), { maxKeys: 4 }) },
    ),
  })).data;

test('Docker configs of any shape', async () => {
  await fc.assert(
    fc.asyncProperty(dataWith(KEYS, base64(`u:${SECRET}\n`), '====', '\ud800'), async (auths) => {
      const text = JSON.stringify({ auths });
      const result = await check(['-'], { standardInput: async () => text });
      expect(JSON.stringify([result, explainPull('ghcr.io/a', '-', text)])).not.toContain(SECRET);
    }),
    seeded(800),
  );
});

test('plans, states and JSON syntax of any shape', async () => {
  const keys = [
    'resources',
    'instances',
    'attributes',
    'values',
    'root_module',
    'change',
    'after',
    'after_unknown',
    'type',
    'data',
    'outputs',
    'value',
    'sensitive',
    'kubernetes_secret',
    'dynamic',
    'for_each',
    'content',
    'toString',
  ];
  const top = fc.constantFrom('resources', 'resource_changes', 'values', 'planned_values', 'resource', 'items');
  await fc.assert(
    fc.asyncProperty(top, dataWith(keys, 'kubernetes_secret', '${a'), async (key, data) => {
      const frame =
        key === 'resource'
          ? {}
          : key === 'items'
            ? { kind: 'SecretList' }
            : { version: 4, lineage: '', format_version: '1' };
      // The secret stands for a value here, and a type is no place for one.
      const text = JSON.stringify({ ...frame, [key]: data }).replaceAll(SECRET, 'text');
      await expect(check(['-'], { standardInput: async () => text })).resolves.toBeDefined();
    }),
    seeded(2000),
  );
});

test('the JSON reader finds the line of any key', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.string(), (before, key) => {
      const text = JSON.stringify([before, { x: before, [`k${key}`]: 'here' }], null, 1);
      const line = readJson(text, 'f').lineOf([1, `k${key}`]);
      expect(line).toBe(text.split('\n').length - 2);
    }),
    seeded(500),
  );
});

const FUNCTIONS =
  'jsonencode jsondecode yamlencode yamldecode base64encode base64decode format join merge concat flatten lookup try can coalesce compact distinct toset keys values zipmap element one length contains replace split trimspace chomp sensitive nonsensitive sha256 tonumber tostring templatestring constructor'.split(
    ' ',
  );
const ATOMS = [
  'var.a',
  'local.a',
  'local.b',
  'x',
  'each.value',
  'module.m.o',
  'data.a',
  'null',
  'true',
  '0',
  '-1',
  '2.5',
  '""',
  '"%s%[2]q%"',
  '"$${x}"',
  '[]',
  '{}',
  `"${SECRET}"`,
  JSON.stringify(CONFIG_JSON),
  'random_password.p.result',
];
const { expression } = fc.letrec<{ expression: string }>((tie) => {
  const parts = (count: number, write: (...texts: string[]) => string) =>
    fc.array(tie('expression'), { minLength: count, maxLength: count }).map((texts) => write(...texts));
  return {
    expression: fc.oneof(
      { maxDepth: 4, depthSize: 'large' },
      fc.constantFrom(...ATOMS),
      {
        weight: 6,
        arbitrary: fc
          .tuple(fc.constantFrom(...FUNCTIONS), fc.array(tie('expression'), { maxLength: 3 }))
          .map(([name, args]) => `${name}(${args.join(', ')})`),
      },
      parts(1, (a) => `merge(${a} ...)`),
      parts(2, (a, b) => `[${a}, ${b}]`),
      parts(3, (a, b, c) => `{ auths = ${a}, (${b}) = ${c} }`),
      parts(2, (a, b) => `"{\${${a}}:%{ if ${b} }\\"%{ endif }"`),
      parts(3, (a, b, c) => `(${a} ? ${b} : ${c})`),
      parts(2, (a, b) => `(${a})[${b}]`),
      parts(1, (a) => `(${a})[*].auths`),
      parts(2, (a, b) => `(${a} == ${b} || !${a} % 2)`),
      parts(3, (a, b, c) => `[for x in ${a} : ${b} if ${c}]`),
      parts(2, (a, b) => `{ for k, x in ${a} : k => ${b} }`),
    ),
  };
});

test('the evaluator, on any expression', async () => {
  await fc.assert(
    fc.asyncProperty(expression, expression, async (a, b) => {
      const uses = [
        pull('local.a'),
        entry('local.a'),
        app(reference('local.a', 'local.b')),
        release('values = [local.a]', 'set = local.b'),
      ];
      const source = `locals {\n a = ${a}\n b = ${b}\n}\n${uses.join('')}`;
      const result = await check(['-'], { strict: true, standardInput: async () => source });
      expect(result.findings.filter(({ rule }) => rule === 'unreadable-input')).toEqual([]);
      expect(JSON.stringify(result)).not.toContain(SECRET);
    }),
    seeded(300),
  );
});

test('real source, damaged at random', async () => {
  const sources = Object.values({ ...PULL_CASES, ...APP_CASES, ...DELIVERY_CASES })
    .flatMap(({ fails }) => Object.values(fails))
    .flatMap((input) => (typeof input === 'string' ? input : Object.values(input)));
  const damage = fc.constantFrom(
    '',
    '"',
    '{',
    '}',
    '${',
    '%{',
    '\n',
    '<<',
    '[',
    '.',
    '\\',
    '=',
    '(',
    '~',
    '/*',
    '\u00a0',
    '😀',
  );
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...sources), fc.nat(), fc.nat(3), damage, async (source, at, length, text) => {
      const start = at % source.length;
      await survives(source.slice(0, start) + text + source.slice(start + length));
    }),
    seeded(800),
  );
});
