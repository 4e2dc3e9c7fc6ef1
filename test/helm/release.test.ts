import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { TerraformStack, TerraformVariable } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { HelmRelease, SecretManifest, type HelmReleaseProps } from 'cdktf-secrets/helm';
import { PLAIN_ARGUMENTS } from '../../src/helm/arguments';
import { scratch } from '../support/process';
import { synthesize, warnings } from '../support/synth';
import { bag } from './bag';
import { copyOfEcho, ECHO, edit } from './echo';
import { helmStack } from './stack';

const password = SecretValue.variable('password', { revision: 1 });

function synthesized(props: Partial<HelmReleaseProps>, stack = helmStack()) {
  new HelmRelease(stack, 'app', { name: 'app', chart: ECHO, values: { password }, ...props });
  const { helm_release, terraform_data } = synthesize(stack).resource;
  return {
    release: Object.values(helm_release)[0] as any,
    trigger: (Object.entries(terraform_data ?? {}).find(([id]) => id.includes('Revision'))?.[1] as any)
      ?.triggers_replace,
  };
}

const inside = (depth: number): unknown => (depth === 0 ? password : { a: inside(depth - 1) });
const circle: Record<string, unknown> = {};
circle.again = circle;

test.each<[string, object, string]>([
  ['an upper-case name', { name: 'App' }, 'name must be at most 53'],
  ['a dot in the namespace', { namespace: 'a.b' }, 'namespace must be at most 63'],
  ['no chart', { chart: undefined }, 'chart is required'],
  ['a wrong path', { chart: './absent' }, 'chart is neither an archive nor a folder with a Chart.yaml'],
  ['a range of versions', { chart: 'a', repository: 'oci://example.com', version: '^1.0.0' }, 'version must be one'],
  ['a wildcard version', { chart: 'stable/a', version: '1.2.x' }, 'version must be one exact version'],
  ['YAML as values', { values: ['a: 1'] }, 'values must be an object'],
  ['a SecretValue as values', { values: password }, 'values must be an object'],
  ['a Date', { values: { a: [new Date()] } }, 'values.a[0] must be text, a finite number'],
  ['NaN', { values: { 'a.b': NaN } }, "values['a.b'] must be text, a finite number"],
  ['a circle', { values: circle }, 'values.again contains itself'],
  ['an empty map beside a secret', { values: { a: [{ password, b: {} }] } }, 'values.a[0].b cannot be sent'],
  ['an empty list in a list', { values: { a: [password, []] } }, 'values.a[1] cannot be sent'],
  ['a secret under an empty key', { values: { '': password } }, "values[''] cannot be sent"],
  ['a secret too deep for Helm', { values: inside(31) }, `values${'.a'.repeat(31)} is beyond Helm's 30 levels`],
  ['setSensitive', { setSensitive: [] }, 'setSensitive is not a prop of HelmRelease'],
  ['a SecretValue in set', { set: [{ name: 'a', value: password }] }, 'set[0].value is stored in state'],
  ['a SecretValue for the repository', { repositoryPassword: password }, 'repositoryPassword is stored in state'],
  [
    'set inside a list with a secret',
    { values: { env: [password] }, set: [{ name: 'environment' }, { name: 'env[1]', value: 'a' }] },
    'set[1] would be overwritten by values.env',
  ],
  ['a URL that pins nothing', { chart: 'https://example.com/latest' }, 'version must be one exact version'],
  ['an OCI tag that is no version', { chart: 'oci://example.com:5000/a:latest' }, 'version must be one exact version'],
  ['a dependency without an address', { dependsOn: [{}] }, 'dependsOn must be a list of resources'],
  ['a slip in timeouts', { timeouts: { creat: '5m' } }, 'timeouts.creat is not a prop. Did you mean create?'],
  ["Terraform's name in postrender", { postrender: { binary_path: 'a' } }, 'postrender.binary_path is not a prop'],
  ['a slip in set', { set: [{ name: 'a', vaule: 'b' }] }, 'set[0].vaule is not a prop. Did you mean value?'],
  ['a slip in setList', { setList: [{ name: 'a', values: [] }] }, 'setList[0].values is not a prop'],
  ['a map as set', { set: { a: 'b' } }, 'set must be a list of objects with name and value'],
  ['a revision of 0', { revision: 0 }, 'revision must be a whole number'],
])('refuses %s', (_, props, message) => {
  expect(() => synthesized(props)).toThrow(`test/app: ${message}`);
});

test('refuses a chart that holds the output folder', () => {
  const chart = copyOfEcho();
  expect(() => synthesized({ chart }, helmStack(join(chart, 'cdktf.out')))).toThrow("holds CDKTF's output folder");
});

test('refuses two writers of one release, unless they use different providers', () => {
  const stack = helmStack();
  const props = { name: 'a', manifests: [bag('a', {})] };
  new HelmRelease(stack, 'one', { name: 'a', chart: ECHO, namespace: 'default' });
  new SecretManifest(stack, 'two', { ...props, provider: new HelmProvider(stack, 'other', { alias: 'other' }) });
  expect(() => new SecretManifest(stack, 'three', props)).toThrow('name is also the release of test/one');
});

test.each([
  { chart: 'https://example.com/a-1.2.3.tgz?raw=true' },
  { chart: 'oci://example.com/a:1.2.3' },
  { chart: `oci://example.com/a@sha256:${'a'.repeat(64)}` },
  { chart: `a@sha256:${'a'.repeat(64)}`, repository: 'oci://example.com' },
])('$chart needs no version', (props) => {
  expect(synthesized(props).release).toMatchObject(props);
});

test('refuses another logical ID, which the guards would not follow', () => {
  const { resource } = new HelmRelease(helmStack(), 'app', { name: 'app', chart: ECHO, values: { password } });
  expect(() => resource.overrideLogicalId('x')).toThrow('test/app: resource cannot get another logical ID');
});

test.each([
  [{}, true],
  [{ atomic: false }, false],
  [{ wait: false }, false],
  [{ takeOwnership: true }, false],
  [{ takeOwnership: true, atomic: true }, true],
  [{ values: {} }, undefined],
])('with %j, atomic is %s', (props, atomic) => {
  expect(synthesized(props).release.atomic).toBe(atomic);
});

test('a release without secrets needs no version and no guard', () => {
  const { release, trigger } = synthesized({ chart: 'stable/a', values: { replicas: 2 } });
  expect([release.chart, release.set_wo, trigger]).toEqual(['stable/a', undefined, undefined]);
});

test('a release without secrets upgrades for its revision and for a chart that is used where it is', () => {
  const chart = copyOfEcho();
  const revision = (props = {}) => synthesized({ chart, verify: true, values: {}, ...props }).release.set_wo_revision;
  const before = revision();
  expect(revision()).toBe(before);
  expect(revision({ revision: 2 })).not.toBe(before);
  edit(join(chart, 'templates/echo.yaml'), 'first', 'second');
  expect(revision()).not.toBe(before);
});

describe('the revision', () => {
  const base = () => synthesized({}).trigger;
  const SAMPLES = { bool: true, number: 7, string: 'a' };
  const changes: [string, unknown][] = [
    ...Object.entries(PLAIN_ARGUMENTS).map(([prop, type]): [string, unknown] => [
      prop,
      ['atomic', 'replace', 'resetValues'].includes(prop) ? false : SAMPLES[type],
    ]),
    ['namespace', 'other'],
    ['createNamespace', true],
    ['version', '1.0.0'],
    ['set', [{ name: 'a', value: 'b' }]],
    ['setList', [{ name: 'a', value: ['b'] }]],
    ['postrender', { binaryPath: 'cat' }],
    ['timeouts', { create: '1m' }],
  ];

  test.each(changes)('covers %s, which reaches the resource', (prop, value) => {
    const { release, trigger } = synthesized({ [prop]: value });
    const name = prop.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    expect(release[name]).not.toEqual(synthesized({}).release[name]);
    expect(trigger).not.toBe(base());
  });

  test('covers where a secret goes, and not the order of keys', () => {
    const trigger = (values: Record<string, unknown>) => synthesized({ values }).trigger;
    expect(trigger({ a: password, b: null })).not.toBe(trigger({ a: null, b: password }));
    expect(trigger({ a: password, b: 1 })).toBe(trigger({ b: 1, a: password }));
  });

  test('covers the names of a chart’s files, and not what editors leave there', () => {
    const chart = copyOfEcho();
    mkdirSync(join(chart, '.git'));
    for (const name of ['.git/HEAD', 'templates/.DS_Store', 'Chart.yaml~']) writeFileSync(join(chart, name), 'x');
    edit(join(chart, 'Chart.yaml'), '\n', '\r\n');
    expect(synthesized({ chart })).toEqual(synthesized({}));
    renameSync(join(chart, 'templates/echo.yaml'), join(chart, 'templates/_echo.yaml'));
    expect(synthesized({ chart }).trigger).not.toBe(base());
  });

  test('covers an archive', () => {
    const chart = join(scratch(), 'echo.tgz');
    const triggers = ['one', 'two'].map((content) => {
      writeFileSync(chart, content);
      return synthesized({ chart }).trigger;
    });
    expect(triggers[0]).not.toBe(triggers[1]);
  });
});

test('a token from another stack reaches the values and the revision', () => {
  const stack = helmStack();
  const host = new TerraformVariable(new TerraformStack(stack.node.root, 'other'), 'host', {}).stringValue;
  new HelmRelease(stack, 'app', { name: 'app', chart: ECHO, values: { list: [host, password] } });
  stack.prepareStack();
  const { resource, locals } = synthesize(stack);
  expect(JSON.stringify([resource, locals])).not.toContain('var.host');
  for (const part of [resource.helm_release, resource.terraform_data]) {
    expect(JSON.stringify(part)).toContain('data.terraform_remote_state');
  }
});

test('the path of the bundled chart, which is in users’ state, never changes', () => {
  const stack = helmStack();
  new SecretManifest(stack, 'a', { name: 'a', manifests: [bag('a', password)] });
  expect(Object.values(synthesize(stack).resource.helm_release)).toMatchObject([
    { chart: 'assets/cdktf-secrets_secret-manifest-bf3783d7187e_5934B199/chart' },
  ]);
});

test('warns that repositoryPassword is stored, and names the way that is not', () => {
  const [withPassword, without] = [helmStack(), helmStack()];
  synthesized({ repositoryPassword: 'MARKER' }, withPassword);
  synthesized({}, without);
  expect(warnings(withPassword)).toEqual([expect.stringMatching(/is stored in state.*registries.*asEphemeral/)]);
  expect(warnings(without)).toEqual([]);
});
