import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { check } from '../../src/check/check';
import { SECRET, base64, checked, folderWith } from './support/run';
import { CONFIG, CONFIG_JSON, PULL_TYPE, app, block, env, manifest, plain, pull } from './support/sources';

const BROKEN = pull(`base64encode(jsonencode(${CONFIG}))`);
const json = (data: unknown) => `${JSON.stringify(data, null, 2)}\n`;
const secret = (name: string, document: string) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name },
  type: PULL_TYPE,
  data: { '.dockerconfigjson': base64(document) },
});
const BROKEN_JSON = json({
  resource: {
    kubernetes_secret: { pull: { type: PULL_TYPE, data: { '.dockerconfigjson': '${base64encode(local.a)}' } } },
  },
});
const BROKEN_YAML = manifest(`data:\n  .dockerconfigjson: ${base64('{"a": 1}')}`)['secret.yaml'];

describe('each format, as people save it', () => {
  const SAMPLES = [
    ['main.tf', BROKEN, '4 pull-double-base64'],
    [
      'main.tofu',
      pull('<<EOT\n{"auths": {"a.io": {"username": "u", "password": "${var.p}"}}}\nEOT'),
      '4 pull-interpolated-json',
    ],
    ['cdk.tf.json', BROKEN_JSON, '7 pull-double-base64'],
    ['secret.yaml', BROKEN_YAML, '7 pull-no-auths'],
    ['secret.json', json(secret('a', '{"a": 1}')), '9 pull-no-auths'],
    ['config.json', json({ auths: { 'a.io': {} } }), '3 pull-no-credentials'],
    [
      'terraform.tfstate',
      json({ version: 4, lineage: 'x', outputs: { pw: { sensitive: true, value: SECRET } } }),
      '7 secret-in-state',
    ],
  ];
  const FORMS: Record<string, (text: string, name: string) => string | Buffer> = {
    clean: (text) => text,
    BOM: (text) => `\ufeff${text}`,
    CRLF: (text) => text.replaceAll('\n', '\r\n'),
    'UTF-16 from PowerShell': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
    'big-endian UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    'no last line break': (text) => text.trimEnd(),
    tabs: (text) => text.replaceAll('  ', '\t'),
    comments: (text, name) => text.replace('\n', name.endsWith('.yaml') ? ' # é "{\n' : ' /* é "{ */ // ${\n'),
  };
  describe.each(SAMPLES)('%s', (name, text, expected) => {
    test.each(Object.entries(FORMS))('%s', async (form, save) => {
      // The API server refuses a Docker config with comments.
      const refused = name === 'config.json' && form === 'comments' ? ['config.json:1 pull-not-json'] : [];
      expect((await checked({ [name]: save(text, name) })).places).toEqual([...refused, `${name}:${expected}`]);
    });
  });
});

describe('HCL', () => {
  test.each([
    ['a key in brackets after a bare name', '[for b in [1] : {\n  x = b # c\n  (var.c) = b\n\n  (var.d) = 1\n}]'],
    ['an exponent without a point', '1e3'],
    ['a splat with spaces', 'var.a[ * ].b'],
    ['a negative key', '{\n  1 = 2\n  -1 = 3\n}'],
    ['a provider function', 'provider::aws::arn_parse(var.a).region'],
  ])('accepts %s', async (_, expression) => {
    expect((await checked(`${BROKEN}locals {\n a = ${expression}\n}\n`)).places).toEqual([
      'main.tf:4 pull-double-base64',
    ]);
  });

  test('ignores a mistake in a comment or a string', async () => {
    const quoted = block('output "o"', `value = <<EOT\n${BROKEN}EOT`);
    expect((await checked(`/*\n${BROKEN}*/\n${BROKEN.replace(/^/gm, '# ')}\n${quoted}`)).findings).toEqual([]);
  });

  test('reads dynamic blocks, meta-arguments and comments in JSON syntax', async () => {
    const dynamic = { secret: { for_each: '${local.names}', content: { name: '${secret.value}', value: 'v' } } };
    const resource = { azurerm_container_app: { a: [{ '//': { metadata: {} }, dynamic, depends_on: ['a.b'] }] } };
    const result = await checked({ 'a.tf.json': json({ '//': 'x', locals: { names: ['good', 'BAD'] }, resource }) });
    expect(result.findings).toMatchObject([
      { rule: 'app-invalid-name', line: 20, message: expect.stringContaining('secret 2') },
    ]);
  });
});

describe('a file that does not parse', () => {
  test.each([
    ['a.tf', `locals {\n  a = 1\n  b = = "${SECRET}"\n  c = 3\n}\n`, 3],
    ['a.tf', `locals {\n  a = "${SECRET}\n  b = "x"\n  c = 3\n}\n`, 2],
    ['a.tf', `locals {\n  a = "${SECRET}"\n\n`, 2],
    ['a.tf', BROKEN_JSON, 1],
    ['a.tf.json', `{\n  "a": "${SECRET}",\n  "b" 1\n}`, 3],
    ['a.tf.json', BROKEN_JSON.replace('(local.a)', `(${SECRET} =`), 7],
    ['a.yaml', `kind: Secret\ndata:\n  a: "${SECRET}" b\n`, 3],
    ['a.yaml', `kind: Secret\ndata:\n  a: @${SECRET}\n`, 3],
    ['a.yaml', `kind: Secret\ndata: *${SECRET}\n`, 1],
    ['a.tfstate', `{\n"version": 4,\n"a": ${SECRET}}`, 3],
  ])('%s is named with its line, and the rest are checked (%#)', async (name, text, line) => {
    const { places } = await checked({ [name]: text, 'main.tf': BROKEN });
    expect(places).toEqual([`${name}:${line} unreadable-input`, 'main.tf:4 pull-double-base64']);
  });

  test('a broken YAML document does not hide the next', async () => {
    const { rules } = await checked({ 'a.yaml': `a: "b" c\n---\n${BROKEN_YAML}` });
    expect(rules).toEqual(['unreadable-input', 'pull-no-auths']);
  });

  test("a folder's other JSON and YAML is not blamed, and a template is listed as unchecked", async () => {
    const template = 'kind: Secret\n{{- if .Values.a }}\ndata: {}\n{{- end }}\n';
    const result = await checked({ 'tsconfig.json': '{,', 'ci.yaml': '\t[', 't.yaml': template });
    expect([result.places, result.uncheckedPlaces]).toEqual([[], ['t.yaml:1']]);
  });

  test('an empty plan, as a failed export leaves, does not pass', async () => {
    expect((await checked({ 'plan.json': '' }, { named: ['plan.json'] })).rules).toEqual(['unreadable-input']);
  });

  test('a saved plan names the command that makes it readable', async () => {
    const { findings } = await checked({ tfplan: 'PK\x03\x04zip' }, { named: ['tfplan'] });
    expect(findings).toMatchObject([
      { rule: 'unreadable-input', message: expect.stringContaining('terraform show -json') },
    ]);
  });
});

describe('manifests', () => {
  const [good, bad] = [secret('good', CONFIG_JSON), secret('bad', '{"a": 1}')];
  const bare = { ...bad, kind: undefined, apiVersion: undefined };
  test.each([
    [
      'many documents',
      'a.yaml',
      ['---', JSON.stringify(good), '---', '---', 'kind: Pod', '---', JSON.stringify(bad)].join('\n'),
    ],
    ['a List', 'a.json', json({ kind: 'List', items: [good, bad] })],
    ['a SecretList', 'a.yml', json({ kind: 'SecretList', items: [good, bare] })],
    ['an array', 'a.json', json([good, bad])],
  ])('%s', async (_, name, text) => {
    const { findings, summary } = await checked({ [name]: text });
    expect(findings.map(({ message }) => message.split(':')[0])).toEqual(['Secret bad']);
    expect(summary.passed).toBe(1);
  });
});

describe('folders', () => {
  test('.terraform, node_modules and links that loop or repeat are skipped', async () => {
    const folder = folderWith({
      '.terraform/modules/a/main.tf': BROKEN,
      'node_modules/a/main.tf': BROKEN,
      'z/main.tf': BROKEN,
    });
    for (const [target, link] of [
      ['.', 'z/self'],
      ['../..', 'z/up'],
      ['z', 'alias'],
      ['loop', 'loop'],
      ['gone', 'gone.tf'],
    ]) {
      symlinkSync(target, join(folder, link));
    }
    const { findings, summary } = await check([folder]);
    expect(findings.map(({ file }) => file)).toEqual([join(folder, 'z', 'main.tf')]);
    expect(summary.files).toBe(1);
  });

  test('a named file is judged with its neighbours, whose own faults are left out', async () => {
    const files = {
      'main.tf': pull('local.a'),
      'locals.tf': 'locals {\n a = "{}"\n}',
      'other.tf': BROKEN,
      'bad.tf': '=',
    };
    expect((await checked(files, { named: ['main.tf', 'main.tf'] })).places).toEqual(['main.tf:4 pull-no-auths']);
  });

  test.each([
    ['terraform.tfvars', ['pull-double-base64']],
    ['prod.tfvars', []],
  ])('%s replaces a default', async (name, rules) => {
    const main = block('variable "c"', `default = jsonencode({ a = 1 })`) + pull('var.c');
    expect((await checked({ 'main.tf': main, [name]: `c = "${base64(CONFIG_JSON)}"` })).rules).toEqual(rules);
  });
});

describe('nothing is passed unread', () => {
  test.each([
    ['terragrunt.hcl', `inputs = { admin_password = "${SECRET}" }`],
    ['prod.tfvars', `admin_password = "${SECRET}"`],
    ['secret.tfvars', '\0GITCRYPT\0'],
    ['plan.json', ''],
    ['prod.tfplan', 'PK\x03\x04zip'],
    ['app.tfcomponent.hcl', 'component "a" {}'],
  ])('%s is listed as unchecked, alone or beside source', async (name, text) => {
    for (const others of [{}, { 'main.tf': 'locals {}' }])
      expect((await checked({ [name]: text, ...others })).uncheckedPlaces).toEqual([`${name}:1`]);
  });

  test('terragrunt.hcl is listed when it is named', async () => {
    const result = await checked({ 'terragrunt.hcl': 'inputs = {}' }, { named: ['terragrunt.hcl'] });
    expect(result.unchecked).toMatchObject([{ message: expect.stringContaining('terragrunt show -json') }]);
  });

  test.each([['.'], ['plan.json']])('the log of plan -json is no plan, in %s', async (named) => {
    const event = { '@level': 'info', '@message': 'Terraform 1.15.5', '@module': 'terraform.ui', type: 'version' };
    const { findings } = await checked({ 'plan.json': `${JSON.stringify(event)}\n`.repeat(2) }, { named: [named] });
    expect(findings).toMatchObject([{ rule: 'unreadable-input', message: expect.stringContaining('show -json') }]);
  });

  test.each([
    ['a byte order mark', `\ufeff${CONFIG_JSON}`],
    ['a comment', `// ours\n${CONFIG_JSON}`],
  ])('a Docker config with %s that `file` reads is an error', async (_, text) => {
    expect((await checked({ 'main.tf': pull('file("c.txt")'), 'c.txt': text })).rules).toEqual(['pull-not-json']);
  });
});

describe('suppression', () => {
  const IGNORE = 'cdktf-secrets:ignore pull-no-auths, pull-double-base64 -- on purpose';
  test.each([
    ['at the end of the line', { 'a.tf': BROKEN.replace('))\n', `)) # ${IGNORE}\n`) }],
    ['above the line', { 'a.tf': BROKEN.replace('    ".d', `    // ${IGNORE}\n    # more\n    ".d`) }],
    ['above the argument', { 'a.tf': BROKEN.replace('  data', `  /* ${IGNORE} */\n  data`) }],
    ['above the block', { 'a.tf': `# ${IGNORE}\n${BROKEN}` }],
    ['for the file', { 'a.tf': `${BROKEN}# cdktf-secrets:ignore-file pull-double-base64` }],
    ['in JSON syntax', { 'a.tf.json': BROKEN_JSON.replace('"pull": {\n', `"pull": {\n"//": "${IGNORE}",\n`) }],
    ['in YAML', { 'a.yaml': `# ${IGNORE}\n${BROKEN_YAML}` }],
  ])('%s', async (_, files) => {
    expect(await checked(files)).toMatchObject({ findings: [], summary: { suppressed: 1 } });
  });

  test('reaches no other rule and no other block', async () => {
    const first = `# cdktf-secrets:ignore app-invalid-name\n${app(plain('1', '"A"'), env('name = "A"', 'secret_name = "b"'))}`;
    const { rules } = await checked(first + app(plain('1', '"B"')).replace('"app"', '"other"'));
    expect(rules).toEqual(['app-dangling-secret', 'app-invalid-name']);
  });

  test("on a module call, covers that call's resources", async () => {
    const call = block('module "a"', 'source = "./m"', 'c = "{}"');
    expect((await checked({ 'm/main.tf': pull('var.c'), 'main.tf': `# ${IGNORE}\n${call}` })).findings).toEqual([]);
  });
});
