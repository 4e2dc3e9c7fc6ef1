import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { TerraformLocal, TerraformVariable, Token, type TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { HelmRelease, SecretManifest } from 'cdktf-secrets/helm';
import fc from 'fast-check';
import { bag, BAG_DEFINITION } from '../../helm/bag';
import { ECHO, echoed } from '../../helm/echo';
import { hardText, samples } from '../../support/arbitraries';
import { Cluster } from '../../support/cluster';
import { suite } from '../../support/tools';
import { Workspace, type Format } from '../../support/workspace';

const MARKER = 'MARKER-values-Zq8x';
const PEM = `-----BEGIN PRIVATE KEY-----\n${MARKER}+/=\n-----END PRIVATE KEY-----\n`;
const TRAPS = [
  '',
  ',',
  'a,admin=true',
  '{a,b}',
  '{',
  '}',
  'a\\b',
  '\\',
  '\\,',
  'true',
  'null',
  '007',
  '1e3',
  '$0',
  '$1',
];
const YAML_TRAPS = ['~', 'y', '<<', '0o7', '1_0', '\n\tx\n', ' x\n', 'x\n\n', 'a\n---\nb', '<no value>'];
const SECRETS = [
  PEM,
  '\x7f\u0085\uFFFE',
  '{{secret:s0}}',
  '{{ fail "x" }}',
  ...TRAPS,
  ...YAML_TRAPS,
  ...samples(hardText, 30, 1),
];

/** Stands for the secret with that position in SECRETS. */
class Hidden {
  constructor(readonly position: number) {}
}

const text = fc.oneof(hardText, fc.constantFrom(...TRAPS, ...YAML_TRAPS)).filter((plain) => !plain.includes('\x7f'));
const key = fc
  .oneof(text, fc.constantFrom('a.b', '.', 'a[0]', '[1]', ']', 'a=b', '0', 'example.com/key', '__proto__', 'for'))
  .filter((name) => name !== '');
const hidden = fc.nat(SECRETS.length - 1).map((position) => new Hidden(position));
const scalar = fc.oneof(hidden, text, fc.boolean(), fc.maxSafeInteger(), fc.constantFrom(0, -1, null));

function tree(depth: number): fc.Arbitrary<unknown> {
  if (depth === 0) return scalar;
  const inner = tree(depth - 1);
  const members = fc.array(fc.tuple(key, fc.oneof({ arbitrary: inner, weight: 5 }, fc.constant([]))), {
    minLength: 1,
    maxLength: 3,
  });
  const items = fc.array(fc.oneof({ arbitrary: inner, weight: 5 }, fc.constant({})), { minLength: 1, maxLength: 3 });
  return fc.oneof(scalar, items, members.map(Object.fromEntries));
}

const VALUES = {
  each: Object.fromEntries(SECRETS.map((_, position) => [`s${position}`, new Hidden(position)])),
  inLists: SECRETS.map((_, position) => [{ first: new Hidden(position) }]),
  plain: { texts: [...TRAPS, ...YAML_TRAPS], fraction: 0.5, empty: {}, lists: [[]], '': 'no key' },
  arbitrary: Object.fromEntries(samples(tree(4), 80, 2).map((value, position) => [`case${position}`, value])),
};

function revealed(value: any, reveal: (position: number) => unknown): any {
  if (value instanceof Hidden) return reveal(value.position);
  if (Array.isArray(value)) return value.map((item) => revealed(item, reveal));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, revealed(member, reveal)]));
}

const EXPECTED = revealed(VALUES, (position) => SECRETS[position]);

suite('arbitrary values at arbitrary paths arrive exactly', ['tools'], () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await Cluster.start();
    await cluster.create(BAG_DEFINITION);
  });

  async function deployed(name: string, configure: (workspace: Workspace) => void) {
    const workspace = new Workspace({ env: cluster.env });
    workspace.variables = { all: JSON.stringify(SECRETS) };
    configure(workspace);
    await workspace.deploy();
    expect(await echoed(cluster, name)).toEqual(EXPECTED);
    expect((await cluster.get('bag', name)).spec).toEqual(EXPECTED);
    expect(workspace.leaks(MARKER)).toEqual([]);
  }

  test.each<Format>(['json', 'hcl'])('from constructs, as %s', (format) =>
    deployed(format, (workspace) => {
      workspace.variables = Object.fromEntries(SECRETS.map((secret, position) => [`s${position}`, secret]));
      const secrets = SECRETS.map((_, position) => SecretValue.variable(`s${position}`, { revision: 1 }));
      const values = revealed(VALUES, (position) => secrets[position]);
      workspace.synth((stack) => {
        new HelmProvider(stack, 'helm');
        new HelmRelease(stack, 'release', { name: format, chart: ECHO, values, allowEmpty: true });
        new SecretManifest(stack, 'bag', { name: `${format}-bag`, manifests: [bag(format, values)], allowEmpty: true });
      }, format);
    }),
  );

  test('from modules', () =>
    deployed('module', (workspace) => {
      const values = revealed(VALUES, (position) => `{{secret:s${position}}}`);
      workspace.write('values.json', JSON.stringify(values));
      workspace.write('bag.json', JSON.stringify(bag('module', values)));
      const shared = `
        secrets     = { for position, text in jsondecode(var.all) : "s\${position}" => text }
        allow_empty = true
        revision    = 1`;
      workspace.write(
        'main.tf',
        `variable "all" {
          ephemeral = true
          sensitive = true
          type      = string
        }
        module "release" {
          source = "./modules/helm-release"
          name   = "module"
          chart  = ${JSON.stringify(ECHO)}
          values = jsondecode(file("values.json"))${shared}
        }
        module "bag" {
          source    = "./modules/secret-manifest"
          name      = "module-bag"
          manifests = [jsondecode(file("bag.json"))]${shared}
        }`,
      );
    }));

  describe('tokens beside a secret', () => {
    function release(stack: TerraformStack, name: string, known: Record<string, unknown>) {
      new HelmProvider(stack, 'helm');
      stack.addOverride('resource.terraform_data.late.input', known);
      const late = (field: string) => new TerraformLocal(stack, field, `\${terraform_data.late.output.${field}}`);
      const marked = new TerraformLocal(stack, 'marked', '${sensitive(terraform_data.late.output.text)}').asString;
      const item = {
        password: SecretValue.unsafePlainText('p'),
        text: late('text').asString,
        joined: `<${marked}>`,
        [marked]: 'a token as the key',
        number: late('number').asNumber,
        flag: late('flag').asBoolean,
        list: late('list').asList,
        map: Token.asAnyMap(late('map').expression),
      };
      new HelmRelease(stack, 'release', { name, chart: ECHO, values: { items: [item], plain: marked } });
    }
    const known = { text: '7,a.b', number: 8, flag: false, list: ['', '1'], map: { 'a.b': [{}, { c: [] }], d: null } };

    test('keep their types, also when only the apply knows them', async () => {
      const workspace = new Workspace({ env: cluster.env });
      await workspace.synth((stack) => release(stack, 'tokens', known)).deploy();
      expect(await echoed(cluster, 'tokens')).toEqual({
        items: [{ ...known, password: 'p', joined: '<7,a.b>', '7,a.b': 'a token as the key' }],
        plain: '7,a.b',
      });
    });

    test('arrive where text is the only token of the release', async () => {
      const workspace = new Workspace({ env: cluster.env }).synth((stack) => {
        new HelmProvider(stack, 'helm');
        const host = new TerraformVariable(stack, 'host', { default: 'a,b' }).stringValue;
        const values = { items: [host, SecretValue.unsafePlainText('p')] };
        new HelmRelease(stack, 'release', { name: 'text', chart: ECHO, values });
      });
      await workspace.deploy();
      expect(await echoed(cluster, 'text')).toEqual({ items: ['a,b', 'p'] });
    });

    test('are refused where Helm would turn them into text', async () => {
      const workspace = new Workspace({ env: cluster.env });
      workspace.synth((stack) => release(stack, 'fraction', { ...known, number: 0.5 }));
      expect(await workspace.refused('apply')).toContain('values.items[0].number cannot be sent beside a secret');
      expect(await cluster.get('secret', 'fraction')).toBeUndefined();
    });
  });
});
