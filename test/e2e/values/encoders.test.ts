import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TerraformLocal } from 'cdktf';
import { SecretFields, SecretValue } from 'cdktf-secrets';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { parse as parseProperties } from 'dot-properties';
import { parse as parseDotenv } from 'dotenv';
import fc from 'fast-check';
import { parse as parseYaml } from 'yaml';
import { hardText, samples } from '../../support/arbitraries';
import { Cluster } from '../../support/cluster';
import { scratch } from '../../support/process';
import { suite } from '../../support/tools';
import { Workspace } from '../../support/workspace';
import { diagnostics, held, oneEach } from './support';

const MARKER = 'MARKER-encoded-Zq8x';
const TRAPS = [
  ...['abc #def', 'a: b', '- a', '~', 'yes', 'No', '0o7', '1e3', '<<', '*a', '&a', '!a', '|', '>', '---', '? a'],
  ...[' a', 'a ', '\n a\n', 'a\n\n', 'a\n\u2028 b', '\u0085\u009f\uFFFE\uFFFF', '\u00a0a\u00a0', '\u0338', '𐐷é\\'],
  ...[
    "it's",
    '"a"',
    '`a`',
    'a\\',
    '\\\\',
    '$HOME',
    '$2a$10$Nabc',
    'a\r\nb',
    'export a=b',
    '$0',
    '\\u00e9',
    'x '.repeat(99),
  ],
];
const TEXTS = [`${MARKER} #1`, ...TRAPS, ...samples(hardText, 120, 14)];

/** Stands for the secret with that position in TEXTS. */
class Hidden {
  constructor(readonly position: number) {}
}

const text = fc.oneof(hardText, fc.constantFrom(...TRAPS));
const hidden = fc.nat(TEXTS.length - 1).map((position) => new Hidden(position));
const scalar = fc.oneof(hidden, text, fc.boolean(), fc.maxSafeInteger(), fc.constantFrom(null, '', 0.5, 1e-7, 1e21));

function tree(depth: number): fc.Arbitrary<unknown> {
  if (depth === 0) return scalar;
  const inner = tree(depth - 1);
  const members = fc.array(fc.tuple(fc.oneof(text, fc.constantFrom('a', 'on', '')), inner), { maxLength: 3 });
  return fc.oneof(scalar, fc.array(inner, { maxLength: 3 }), members.map(Object.fromEntries));
}

const TREE = { all: TEXTS.map((_, position) => new Hidden(position)), arbitrary: samples(tree(3), 60, 15) };

function filled(node: unknown, secret: (position: number) => unknown): any {
  if (node instanceof Hidden) return secret(node.position);
  if (Array.isArray(node)) return node.map((item) => filled(item, secret));
  if (typeof node !== 'object' || node === null) return node;
  return Object.fromEntries(Object.entries(node).map(([key, member]) => [key, filled(member, secret)]));
}

/** What docs/config-files.md says that .env cannot hold. */
const isBeyondDotenv = (value: string) => /['\r]|\\$/.test(value) && /["$`\\]/.test(value);

suite('a real parser reads back what an encoder was given', ['tools'], () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await Cluster.start();
  });

  test.each([
    ['current', 'json'],
    ['opentofu', 'hcl'],
  ] as const)('%s, %s output', async (toolset, format) => {
    const named = Object.fromEntries(TEXTS.map((value, position) => [`K${position}`, value]));
    const forDotenv = Object.fromEntries(Object.entries(named).filter(([, value]) => !isBeyondDotenv(value)));
    const anyKeys = Object.fromEntries(TEXTS.map((value, position) => [value, TEXTS.at(-position)!]));
    const bytes = join(scratch(), 'bytes');
    writeFileSync(bytes, Buffer.from([0, 255]));

    const workspace = new Workspace({ toolset });
    workspace.synth((stack) => {
      cluster.provider(stack);
      const secrets = TEXTS.map((value) => held(workspace, value));
      const fields = (values: object) => SecretFields.fromJson(held(workspace, JSON.stringify(values)));
      const token = new TerraformLocal(stack, 'token', { list: ['a', 1] });
      const more = { fields: fields(anyKeys), token: token.expression, empty: held(workspace, '') };
      const data = { ...filled(TREE, (position) => secrets[position]), ...more };
      const dotenv = SecretValue.dotenv(fields(forDotenv));
      const quoted = secrets.slice(1, TRAPS.length + 1).flatMap((secret) => [', ', secret.quoted()]);
      const spring = { db: { password: secrets[0], port: 5432, hosts: ['a', { on: true }] }, 'a b': '' };
      new KubernetesSecret(stack, 'files', {
        name: format,
        data: {
          json: SecretValue.json(data, { allowEmpty: true }),
          yaml: SecretValue.yaml(data, { allowEmpty: true }),
          dotenv,
          reread: SecretValue.json(SecretFields.fromDotenv(dotenv)),
          properties: SecretValue.properties(fields(anyKeys)),
          quoted: SecretValue.concat('[0', ...quoted, ']'),
          'small.yaml': SecretValue.yaml(spring),
          'small.properties': SecretValue.properties(spring),
          'small.env': SecretValue.dotenv({ PASSWORD: secrets[0], PORT: 5432, NAME: "it's" }),
          base64: SecretValue.concat(
            SecretValue.file(bytes, { revision: 1 }).base64Encoded(),
            secrets[1]!.base64Encoded(),
          ),
        },
      });
    }, format);
    await workspace.deploy();

    const files = await cluster.secretData(format);
    const expected = {
      ...filled(TREE, (position) => TEXTS[position]),
      fields: anyKeys,
      token: { list: ['a', 1] },
      empty: '',
    };
    expect(JSON.parse(files.json!)).toEqual(expected);
    for (const version of ['1.1', '1.2'] as const) {
      expect(parseYaml(files.yaml!, { version })).toEqual(expected);
      expect(parseYaml(files.quoted!, { version })).toEqual([0, ...TRAPS]);
    }
    expect(JSON.parse(files.quoted!)).toEqual([0, ...TRAPS]);
    expect(Object.keys(forDotenv).length).toBeGreaterThan(100);
    expect(parseDotenv(files.dotenv!)).toEqual(forDotenv);
    expect(JSON.parse(files.reread!)).toEqual(forDotenv);
    expect(parseProperties(files.properties!)).toEqual(anyKeys);
    expect(files.properties).toMatch(/^[ -~\n]+$/);
    expect(files).toMatchObject({
      'small.yaml': `"a b": ""\ndb:\n  hosts:\n    - "a"\n    - "on": true\n  password: "${TEXTS[0]}"\n  port: 5432\n`,
      'small.properties': `a\\ b=\ndb.hosts[0]=a\ndb.hosts[1].on=true\ndb.password=${TEXTS[0]}\ndb.port=5432\n`,
      'small.env': `NAME="it's"\nPASSWORD='${TEXTS[0]}'\nPORT=5432\n`,
      base64: `AP8=${btoa(TEXTS[1]!)}`,
    });
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test('what a format cannot hold fails the plan once, unseen', async () => {
    const workspace = new Workspace();
    const beyond = TEXTS.filter(isBeyondDotenv).slice(0, 12);
    workspace.synth((stack) => {
      cluster.provider(stack);
      const secret = (name: string, value: SecretValue) => new KubernetesSecret(stack, name, { name, data: { value } });
      const [mark, blank] = [held(workspace, `${MARKER}\n\u0303`), held(workspace, '')];
      secret('json', SecretValue.json({ mark }));
      secret('yaml', SecretValue.yaml([held(workspace, `${MARKER}\x7f\u0307`)]));
      secret('quoted', mark.quoted());
      secret('blank', SecretValue.yaml({ a: blank, b: blank }));
      secret('blank-quoted', SecretValue.concat('a: ', blank.quoted()));
      secret('absent', SecretValue.properties({ a: mark.jsonField('a') }));
      secret('name', SecretValue.dotenv(SecretFields.fromJson(held(workspace, `{"a b": "${MARKER}"}`))));
      const values = [...beyond, `${MARKER}\r\u0301`].map((value, position) => [
        `K${position + 10}`,
        held(workspace, value),
      ]);
      secret('dotenv', SecretValue.dotenv({ ...Object.fromEntries(values), FINE: mark }));
    });
    expect(await diagnostics(workspace)).toEqual(
      oneEach({
        json: 'has a combining mark',
        yaml: 'has a combining mark',
        quoted: 'has a combining mark',
        blank: 'has an empty part: the variable v1.',
        'blank-quoted': 'has an empty part: the variable v1.',
        absent: 'which is not JSON',
        name: "has 'a b' from the variable v3, but a key must be letters",
        dotenv: `has ${Array.from({ length: 13 }, (_, position) => `'K${position + 10}'`).join(', ')}, which cannot be`,
      }),
    );
    expect(workspace.leaks(MARKER)).toEqual([]);
  });
});
