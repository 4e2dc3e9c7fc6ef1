import { SCHEMAS } from '../../src/check/catalog/generated';
import { FROM_VAULT, RANDOM, VARIABLE, VAULT, entry, fixed, fixedWhole, release, secret } from './support';

describe('sinks', () => {
  // Releases and Secrets have tests of their own, and a login makes a token that stays in state.
  const twins = Object.values(SCHEMAS)
    .flatMap(({ blocks }) => Object.entries(blocks))
    .flatMap(([type, { writeOnly = {} }]) => Object.entries(writeOnly).map(([path, twin]) => ({ type, path, ...twin })))
    .filter(
      ({ type, path, argument }) =>
        path !== argument && !/^(helm|kubernetes)_|_login$/.test(type) && !path.endsWith('client_id'),
    );

  test('every write-only twin in the catalog is used', async () => {
    const resources = twins.map(({ type, path }, index) => {
      const [name, ...blocks] = path.split('.').reverse();
      const line = `${name} = ${name === 'passwords' ? '[var.password]' : 'var.password'}`;
      return `resource "${type}" "r${index}" {\n${blocks.reduce((inner, block) => `${block} {\n${inner}\n}`, line)}\n}\n`;
    });
    const blocks = (await fixedWhole(VARIABLE + resources.join(''))).code.split(/^resource /m).slice(1);
    expect(twins.length).toBeGreaterThan(70);
    twins.forEach(({ argument, version }, index) => {
      expect(blocks[index]).toContain(`${argument.split('.').at(-1)} = var.password`);
      if (version) expect(blocks[index]).toContain(`${version.split('.').at(-1)} = `);
    });
  });

  test('a secret that may be null gets no version without it', async () => {
    const { code } = await fixedWhole(
      `variable "managed" {}\n${VARIABLE}resource "aws_db_instance" "db" {\n  password = var.managed ? null : var.password\n}\n`,
    );
    expect(code).toContain('password_wo_version = var.managed ? null : module.db_write.argument_version');
  });

  test('what read the plain argument gets its expression', async () => {
    const { code } = await fixedWhole(VAULT + entry(FROM_VAULT) + secret('"x:${aws_ssm_parameter.db.value}"'));
    expect(code).toContain('"x:${ephemeral.vault_generic_secret.db.data["password"]}"');
  });

  test('documents of values that set different things may stand in any order', async () => {
    const documents = [
      'yamlencode({ db = { password = var.password } })',
      '"db: { port: 2 }"',
      'yamlencode({ token = var.password })',
    ];
    const { code } = await fixedWhole(VARIABLE + release(`values = [${documents.join(', ')}]`));
    expect(code).toContain(
      'values = merge({ db = { password = "{{secret:password}}" } }, { token = "{{secret:token}}" })',
    );
  });

  test('a template in needless quotes is followed', async () => {
    const main = VARIABLE + release('values = ["${templatefile("${path.module}/values.yaml", { a = var.password })}"]');
    expect((await fixedWhole({ 'main.tf': main, 'values.yaml': 'token: "${a}"\n' })).code).toContain(
      'a = "{{secret:token}}"',
    );
  });
});

describe('sources', () => {
  test.each([
    ['a variable', VARIABLE, 'var.password', 'password_revision'],
    ['a file', '', 'file("${path.module}/tls.key")', 'tls_key_revision'],
    [
      'Key Vault',
      'data "azurerm_key_vault_secret" "db" {\n  name = "password"\n  key_vault_id = "x"\n}\n',
      'data.azurerm_key_vault_secret.db.value',
      'db_revision',
    ],
  ])('%s gets a manual revision, and the summary says so', async (_, source, value, name) => {
    const { code, printed } = await fixedWhole(source + entry(value));
    expect(code).toContain(`variable "${name}"`);
    expect(code).not.toMatch(/filesha|sha256\((var\.password\)|file)/);
    expect(printed).toContain(`its revision is manual. Raise var.${name}`);
  });

  test('a file that comes through for_each is in no digest', async () => {
    const { code } = await fixedWhole(entry('each.value', '  for_each = { a = file("a.key") }\n'));
    expect(code).toContain('revision = 1');
  });

  test('plain attributes of a read come from the lookup of its version', async () => {
    const outputs =
      'output "a" {\n  value = [data.vault_kv_secret_v2.db.version, data.vault_kv_secret_v2.db.name]\n}\n';
    const { code } = await fixedWhole(VAULT + secret(FROM_VAULT) + outputs);
    expect(code).toContain('value = [tonumber(data.vault_kv_secret.db_version.data.current_version), "db"]');
  });

  test('a read that only a provider uses needs no version', async () => {
    const read = 'data "aws_secretsmanager_secret_version" "db" {\n  secret_id = "db"\n}\n';
    const { code } = await fixedWhole(
      `${read}provider "postgresql" {\n  password = data.aws_secretsmanager_secret_version.db.secret_string\n}\n`,
    );
    expect(code).toMatch(/^ephemeral "aws_secretsmanager_secret_version" "db" \{\n secret_id = "db"\n\}\nprovider/);
  });

  test('a password behind a switch is adopted behind it', async () => {
    const count = '  count = var.on ? 1 : 0\n';
    const { code } = await fixedWhole(
      `variable "on" {}\n${RANDOM.replace('}', `${count}}`)}${entry('random_password.db[0].result', count)}${secret('one(random_password.db[*].result)')}`,
    );
    expect(code).toContain('count = var.on ? 1 : 0');
    expect(code).toContain('one(module.db[*].value)');
  });

  test('a secret that leaves one module and enters another takes its revision along', async () => {
    const { after, code } = await fixedWhole({
      'main.tf':
        'module "a" {\n  source = "./a"\n}\n\nmodule "b" {\n  source   = "./b"\n  password = module.a.password\n}\n',
      'a/main.tf': `${VAULT}output "password" {\n  value     = ${FROM_VAULT}\n  sensitive = true\n}\n`,
      'b/main.tf': VARIABLE + secret(),
    });
    expect(code).toContain('password_revision = module.a.password_revision');
    expect(after['a/main.tf']!.toString()).toMatch(/ephemeral = true[^]*output "password_revision"/);
  });
});

describe('the command', () => {
  const lineOf = async (repeat: string, more = '') =>
    (await fixed(VARIABLE + secret('var.password', `  ${repeat}\n`) + more)).printed.match(/^terraform apply.*/gm);

  test('names each instance, quoted for a shell', async () => {
    expect(await lineOf(`for_each = toset(["a b", "it's"])`)).toEqual([
      String.raw`terraform apply -replace='kubernetes_secret_v1.db["a b"]' -replace='kubernetes_secret_v1.db["it'\''s"]'`,
    ]);
  });

  test('takes the keys that the variables give', async () => {
    expect(await lineOf('for_each = toset(var.names)', 'variable "names" {\n  default = ["a"]\n}\n')).toEqual([
      `terraform apply -replace='kubernetes_secret_v1.db["a"]'`,
    ]);
  });

  test('asks state for keys that the code does not show', async () => {
    expect(await lineOf('for_each = var.names', 'variable "names" {}\n')).toEqual([
      expect.stringContaining('terraform state list'),
    ]);
  });
});

describe('mistakes', () => {
  const LOGIN = '{ "ghcr.io" = { username = "ci", password = var.password } }';
  const PASTED = String.raw`{\"ghcr.io\": {\"username\": \"ci\", \"password\": \"${'$'}{var.password}\"}}`;
  const EPHEMERAL = VARIABLE.replace('sensitive', 'ephemeral');
  const pull = (config: string, revision = 'data_wo_revision = 1') =>
    `${EPHEMERAL}resource "kubernetes_secret_v1" "a" {\n  type = "kubernetes.io/dockerconfigjson"\n  data_wo = { ".dockerconfigjson" = ${config} }\n  ${revision}\n}\n`;

  test.each([
    ['a missing auths', `jsonencode(${LOGIN})`],
    ['double base64', `base64encode(jsonencode({ auths = ${LOGIN} }))`],
    ['pasted JSON', `"{\\"auths\\": ${PASTED}}"`],
    ['all three', `base64encode("${PASTED}")`],
  ])('%s is corrected, and sent', async (_, config) => {
    const { code } = await fixedWhole(pull(config));
    expect(code.replace(/[\s,]/g, '')).toContain(`=jsonencode({auths=${LOGIN}})}`.replace(/[\s,]/g, ''));
    expect(code).toContain('data_wo_revision = 2');
  });

  test('a missing revision is added', async () => {
    expect((await fixedWhole(pull(`jsonencode({ auths = ${LOGIN} })`, ''))).code).toContain('data_wo_revision = 1');
  });

  test.each(['', 'set_wo_revision = 1'])('a release with "%s" moves into the module', async (revision) => {
    const { code } = await fixedWhole(
      `${EPHEMERAL}variable "v" {}\n${release(`set_wo = [{ name = "a", value = var.password }]\n  ${revision}`, 'var.v')}`,
    );
    expect(code).toMatch(/helm-release[^]*var\.password_revision[^]*to = module.db.helm_release.this/);
  });

  const app = (grant: string) => `
resource "azurerm_user_assigned_identity" "a" {}

resource "azurerm_role_assignment" "read" {
  scope                = ${grant}
  role_definition_name = "Key Vault Secrets User"
  principal_id         = azurerm_user_assigned_identity.a.principal_id
}

resource "azurerm_container_app" "a" {
  identity {
    type         = "UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.a.id]
  }
  secret {
    name                = "db"
    key_vault_secret_id = "https://kv1.vault.azure.net/secrets/db"
    identity            = azurerm_user_assigned_identity.a.id
  }
}
`;

  test('an app waits for its grant', async () => {
    expect((await fixedWhole(app('"vault"'))).code).toContain('depends_on = [azurerm_role_assignment.read]');
  });

  test('an app in a module waits through its call', async () => {
    const [outside, inside] = app('"vault"').split(/(?=resource "azurerm_container_app")/) as [string, string];
    const { code } = await fixedWhole({
      'main.tf': `${outside}module "app" {\n  source   = "./app"\n  identity = azurerm_user_assigned_identity.a.id\n}\n`,
      'app/main.tf': `variable "identity" {}\n${inside.replaceAll('azurerm_user_assigned_identity.a.id', 'var.identity')}`,
    });
    expect(code).toContain('depends_on = [azurerm_role_assignment.read]');
  });

  test('but not where that would be a cycle', async () => {
    const { before, after } = await fixed(app('azurerm_container_app.a.tags.vault'));
    expect(after).toEqual(before);
  });
});
