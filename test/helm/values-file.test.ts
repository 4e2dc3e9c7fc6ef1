import { TerraformVariable } from 'cdktf';
import { HelmRelease, type HelmReleaseProps } from 'cdktf-secrets/helm';
import { VaultProvider } from '../../examples/providers';
import { synthesize } from '../support/synth';
import { ECHO } from './echo';
import { helmStack, valuesFile } from './stack';

const MARKER = 'MARKER-in-file-Zq8x';
const FILE = 'name: café\nnote: |\n  one\n  two\ndb:\n  password: ref+vault://secret/db#/password\n';

function release(content: string | Buffer, props: Partial<HelmReleaseProps> = { resolveReferences: true }) {
  const stack = helmStack();
  new VaultProvider(stack, 'vault');
  new HelmRelease(stack, 'app', { name: 'a', chart: ECHO, valuesFiles: [valuesFile(content)], ...props });
  const { resource, ephemeral, locals } = synthesize(stack);
  return { ...(Object.values(resource.helm_release)[0] as any), set_wo: locals.secret_app_settings, reads: ephemeral };
}

test('a reference is sent write-only, and null takes its place in what is stored', () => {
  const { values, set_wo } = release(FILE);
  expect(values).toEqual(['${yamlencode({ db = { password = null }, name = "café", note = "one\\ntwo\\n" })}']);
  expect(set_wo.map(({ name }: any) => name)).toEqual(['db.password']);
});

test.each([
  ['a byte order mark', `\uFEFF${FILE}`],
  ['CRLF', FILE.replaceAll('\n', '\r\n')],
  ['CR', FILE.replaceAll('\n', '\r')],
  ['UTF-16', Buffer.from(`\uFEFF${FILE.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\uFEFF${FILE}`, 'utf16le').swap16()],
])('a file with %s gives the same release', (_, content) => {
  expect(release(content)).toEqual(release(FILE));
});

test('a reference that values overrides is not read', () => {
  const { set_wo, reads } = release(FILE, { resolveReferences: true, values: { db: { password: 'plain' } } });
  expect([set_wo, reads]).toEqual([undefined, undefined]);
});

test('references stay text on request', () => {
  expect(release(FILE, { resolveReferences: false }).values[0]).toContain('"ref+vault://secret/db#/password"');
});

test('a reference is neither read nor passed on unasked', () => {
  expect(() => release(FILE, {})).toThrow('at values.db.password refers to a secret. Set resolveReferences');
});

describe('in values', () => {
  const REFERENCE = 'ref+vault://secret/db#/password';
  const values = { env: [{ name: 'P', value: REFERENCE }] };

  test('a reference is read as in a file', () => {
    const inline = release('', { resolveReferences: true, values });
    expect(inline).toEqual(release(JSON.stringify(values)));
    expect(JSON.stringify(inline)).not.toContain('ref+');
  });

  test('a reference stays text on request', () => {
    expect(release('', { resolveReferences: false, values }).values[0]).toContain(REFERENCE);
  });

  test.each([
    [{ values }, 'values.env[0].value refers to a secret. Set resolveReferences'],
    [{ values: { url: 'db://{{resolve:secretsmanager:db}}@host' } }, 'values.url refers to a secret'],
    [{ values: { a: { [REFERENCE]: 1 } } }, 'values.a has a reference in a key'],
    [{ resolveReferences: true, set: [{ name: 'a', value: REFERENCE }] }, 'set[0].value refers to a secret. Move it'],
    [{ setList: [{ name: 'a', value: [REFERENCE] }] }, 'setList[0].value[0] refers to a secret'],
  ])('%j is refused', (props, message) => {
    expect(() => release('', props)).toThrow(`test/app: ${message}`);
  });

  test.each(['href+app://x', 'write ref+vault:// first', '{{resolve:name}}'])('%s stays text unasked', (text) => {
    expect(release('', { values: { text } }).values[0]).toContain(text);
  });
});

test('referenceOptions reach the references', () => {
  const content = 'a: ref+vault://teams/kv/db#/password';
  const { reads } = release(content, { resolveReferences: true, referenceOptions: { vaultMounts: ['teams/kv'] } });
  expect(JSON.stringify(reads)).toContain('teams/kv/data/db');
});

test.each([
  ['broken YAML', `a: 1\nb: "${MARKER}\n`, /is not YAML that Helm reads: missing char in line \d/],
  ['an unknown tag', `a: !vault ${MARKER}`, /tag resolve failed in line 1/],
  ['two documents', `a: 1\n---\nb: ${MARKER}`, /has a second document at line 2/],
  ['a list', `- ${MARKER}`, /must hold a map of values/],
  ['an unknown alias', `a: *${MARKER}`, /has an alias or a merge key that cannot be resolved/],
  ['an anchor inside itself', 'a: &a [*a]', /contains itself/],
  ['Latin-1', Buffer.from(`a: é${MARKER}`, 'latin1'), /is neither UTF-8 nor UTF-16/],
  ['an unknown backend', `a: ["${MARKER} ref+doppler://x"]`, /at values\.a\[0\].*doppler/],
  ['a reference in a key', 'ref+vault://secret/db#/user: 1', /has a reference in a key/],
  ['an unquoted CloudFormation reference', 'a: {{resolve:ssm-secure:db:1}}', /Quote it/],
])('%s is refused without quoting the file', (_, content, message) => {
  expect(() => release(content)).toThrow(message);
  expect(() => release(content)).toThrow(/^test\/app: valuesFiles\[0\] \(.*values\.yaml\)/);
  expect(() => release(content)).not.toThrow(MARKER);
});

test('a missing file is named', () => {
  expect(() => release('', { valuesFiles: ['absent.yaml'] })).toThrow(/\(absent\.yaml\) cannot be read \(ENOENT\)/);
});

test('a token does not silently replace a map of a file', () => {
  const stack = helmStack();
  const values = { db: new TerraformVariable(stack, 'db', {}).value };
  const props = { name: 'a', chart: ECHO, valuesFiles: [valuesFile('db: {user: app}')], values };
  expect(() => new HelmRelease(stack, 'app', props)).toThrow('values.db is a token, which cannot be merged');
});

test('a secret that 50 values refer to is read by one block', () => {
  const lines = Array.from({ length: 50 }, (_, field) => `v${field}: ref+vault://secret/db#/field${field % 7}\n`);
  const { set_wo, reads } = release(lines.join(''));
  expect(set_wo).toHaveLength(50);
  expect(Object.values<object>(reads).flatMap(Object.keys)).toHaveLength(1);
});
