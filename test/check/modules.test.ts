import { checked } from './support/run';
import { CONFIG, SENSITIVE, app, block, env, pull } from './support/sources';

describe('local modules', () => {
  const callee = {
    'm/main.tf': `${pull('var.config', { extra: 'count = var.on ? 1 : 0' })}${block('variable "on"', 'default = true')}`,
  };
  const call = (name: string, ...lines: string[]) => block(`module "${name}"`, 'source = "./m"', ...lines);

  test("a caller's argument is reported at each caller, once however many instances it has", async () => {
    const bad = 'config = base64encode(var.x)';
    const result = await checked({
      ...callee,
      'main.tf': call('a', bad, 'for_each = toset(["x", "y"])') + call('b', bad),
    });
    expect(result.places).toEqual(['main.tf:1 pull-double-base64', 'main.tf:6 pull-double-base64']);
    expect(result.findings[0].message).toMatch(/^module\.a\["x"\]\.kubernetes_secret_v1\.pull\[0\] \(.*main\.tf:4\): /);
  });

  test("a module's own mistake is reported once, in the module", async () => {
    const files = { 'm/main.tf': pull('"{}"'), 'main.tf': call('a') + call('b') };
    expect((await checked(files)).places).toEqual(['m/main.tf:4 pull-no-auths']);
  });

  test('an input that may be a reference is judged by what its callers give', async () => {
    const files = { 'm/main.tf': `variable "v" {}\n${app(env('name = "DB_PASSWORD"', 'value = var.v'))}` };
    expect((await checked(files)).rules).toEqual(['app-exposed-setting']);
    expect((await checked({ ...files, 'main.tf': call('a', 'v = ""') })).rules).toEqual([]);
  });

  test('a resource that the caller switches off is not judged', async () => {
    expect((await checked({ ...callee, 'main.tf': call('a', 'config = "x"', 'on = false') })).findings).toEqual([]);
  });

  test('what cannot be judged is listed apart from what passed', async () => {
    const remote = block('module "r"', 'source = "org/name/aws"');
    const alone = await checked({ ...callee, 'main.tf': remote });
    expect([alone.uncheckedPlaces, alone.summary.passed]).toEqual([['m/main.tf:4', 'main.tf:1'], 0]);
    const called = await checked({ ...callee, 'main.tf': call('a', `config = jsonencode(${CONFIG})`) });
    expect([called.uncheckedPlaces, called.summary.passed]).toEqual([[], 1]);
  });
});

describe('downloaded modules', () => {
  const root = (version = '~> 6.0', source = 'org/rds/aws') =>
    SENSITIVE + block('module "db"', `source = "${source}"`, `version = "${version}"`, 'password = var.pw');
  const DOWNLOADED = {
    '.terraform/modules/modules.json': JSON.stringify({
      Modules: [
        { Key: '', Source: '', Dir: '.' },
        { Key: 'db', Source: 'registry.terraform.io/org/rds/aws', Version: '6.1.0', Dir: '.terraform/modules/db' },
        { Key: 'db.inner', Source: 'git::https://example.com/i.git', Dir: '.terraform/modules/db.inner' },
      ],
    }),
    '.terraform/modules/db/main.tf':
      'variable "password" {}\n' +
      block('module "inner"', 'source = "git::https://example.com/i.git"', 'p = var.password'),
    '.terraform/modules/db.inner/main.tf':
      'variable "p" {}\n' + block('resource "aws_db_instance" "this"', 'password = var.p'),
  };

  test("are followed to any depth, and reported at the user's own call", async () => {
    const result = await checked({ ...DOWNLOADED, 'main.tf': root() }, { strict: true });
    expect([result.places, result.unchecked]).toEqual([['main.tf:4 value-kept-in-state'], []]);
    expect(result.findings[0].message).toMatch(/^module\.db\.module\.inner\.aws_db_instance\.this .* holds var\.pw/);
  });

  test.each([
    ['not downloaded', { 'main.tf': root() }],
    ['of another version', { ...DOWNLOADED, 'main.tf': root('~> 7.0') }],
    ['of another source', { ...DOWNLOADED, 'main.tf': root('~> 6.0', 'org/aurora/aws') }],
  ])('one that is %s is unchecked, with the secret that it is given', async (_, files) => {
    const { findings, unchecked } = await checked(files, { strict: true });
    expect(findings).toEqual([]);
    expect(unchecked.map(({ message }) => message)).toEqual([
      expect.stringContaining('terraform get'),
      expect.stringContaining('password gives var.pw to a module that was not read'),
    ]);
  });
});
