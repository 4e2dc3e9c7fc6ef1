import { SECRET, checked } from './support/run';
import { SENSITIVE, block } from './support/sources';

const resource = (address: string, ...lines: string[]) => {
  const [name, type, mode = 'resource'] = address.split('.').reverse();
  return block(`${mode} "${type}" "${name}"`, ...lines);
};
const variable = (name: string, ...lines: string[]) => block(`variable "${name}"`, ...lines);
const lambda = (value: string, name = 'A') =>
  resource('aws_lambda_function.f', block('environment', `variables = { ${name} = ${value} }`));
const PASSWORD = resource('random_password.p', 'length = 20');
const F = 'aws_lambda_function.f';

async function storing(input: Parameters<typeof checked>[0]) {
  const { findings } = await checked(input, { strict: true });
  const about = findings.filter(({ rule }) => rule === 'value-kept-in-state');
  return [...new Set(about.map(({ message }) => /^[^ :]+/.exec(message)![0]))].sort();
}

describe('a secret is found in each block that stores it', () => {
  test.each<[string, Parameters<typeof checked>[0], string[]]>([
    ['a sensitive variable', SENSITIVE + lambda('var.pw'), [F]],
    ["a variable with a credential's name", variable('oidc_secret') + lambda('var.oidc_secret'), [F]],
    ['the password of a URL', variable('x') + lambda('"postgres://app:${var.x}@db/app"'), [F]],
    ['a login without a scheme', lambda(`"app:${SECRET}@mongo:27017"`), [F]],
    ["a literal under a credential's name", lambda(`"${SECRET}"`, 'DB_PASSWORD'), [F]],
    ['a poor password', lambda('"my-secret-pw"', 'ROOT_PASSWORD'), [F]],
    [
      'a local that names it',
      variable('x') + block('locals', 'db_password = var.x') + lambda('local.db_password'),
      [F],
    ],
    [
      "a template's variable that names it",
      { 'main.tf': variable('x') + lambda('templatefile("t", { password = var.x })'), t: 'login -p ${password}' },
      [F],
    ],
    ["an attribute with a credential's name", variable('c') + lambda('tostring(var.c.service_account_key)'), [F]],
    [
      'the same, where its default is empty',
      variable('c', 'default = { password = null }') + lambda('var.c.password'),
      [F],
    ],
    ['a key file', lambda('file("~/.ssh/id_rsa")'), [F]],
    ['a provider function', SENSITIVE + lambda('provider::terraform::encode_tfvars({ a = var.pw })'), [F]],
    [
      'a generator behind a write-only argument',
      PASSWORD + resource('aws_db_instance.db', 'password_wo = random_password.p.result', 'password_wo_version = 1'),
      ['random_password.p'],
    ],
    [
      'a random string, once it is used as a password',
      resource('random_string.s', 'length = 20') +
        resource('aws_db_instance.db', 'password = random_string.s.result') +
        resource('aws_sqs_queue.q', 'name = "q-${random_string.s.result}"') +
        lambda('"x${random_string.s.result}"'),
      ['aws_db_instance.db', F, 'random_string.s'],
    ],
    [
      'a key that the provider makes',
      resource('azurerm_storage_account.a') +
        block('output "o"', 'value = azurerm_storage_account.a.primary_access_key'),
      ['azurerm_storage_account.a', 'output.o'],
    ],
    [
      "another resource's argument",
      variable('x') + resource('aws_db_instance.db', 'password = var.x') + lambda('aws_db_instance.db.password'),
      ['aws_db_instance.db', F],
    ],
    [
      'a read, and its copy',
      resource('data.vault_generic_secret.db', 'path = "shop/db"') +
        resource('vault_generic_secret.copy', 'data_json = data.vault_generic_secret.db.data_json'),
      ['data.vault_generic_secret.db', 'vault_generic_secret.copy'],
    ],
    [
      'a parameter, written and read',
      SENSITIVE +
        resource('aws_ssm_parameter.db', 'type = "SecureString"', 'value = var.pw') +
        resource('data.aws_ssm_parameter.db', 'name = "/shop/db"'),
      ['aws_ssm_parameter.db', 'data.aws_ssm_parameter.db'],
    ],
    [
      'a version that is named after its type',
      variable('x') + resource('aws_secretsmanager_secret_version.app_version', 'secret_string = var.x'),
      ['aws_secretsmanager_secret_version.app_version'],
    ],
    [
      'a placeholder that each refresh replaces with the real value',
      resource(
        'azurerm_key_vault_secret.s',
        'name = "api-key"',
        'value = "placeholder"',
        block('lifecycle', 'ignore_changes = [value]'),
      ),
      ['azurerm_key_vault_secret.s'],
    ],
    [
      "a service account's token",
      resource('kubernetes_secret_v1.t', 'type = "kubernetes.io/service-account-token"'),
      ['kubernetes_secret_v1.t'],
    ],
    [
      'a key deep in a kubeconfig',
      resource('azurerm_kubernetes_cluster.k') +
        lambda('yamldecode(azurerm_kubernetes_cluster.k.kube_config_raw).users[0].user.client-key-data'),
      [F, 'azurerm_kubernetes_cluster.k'],
    ],
    [
      'templates that fileset finds',
      {
        'main.tf':
          SENSITIVE + lambda('join("", [for f in fileset("t", "*.tpl") : templatefile("t/${f}", { p = var.pw })])'),
        't/a.tpl': '${p}',
      },
      [F],
    ],
    [
      "a switch in an object's default",
      variable('c', 'type = object({ on = optional(bool, false) })', 'default = {}') +
        variable('d', 'default = { on = false }') +
        resource('random_password.p', 'count = var.c.on && var.d.on ? 1 : 0'),
      ['random_password.p[*]'],
    ],
    [
      "a module's optional input",
      variable('password', 'default = null') + resource('aws_db_instance.db', 'password = var.password'),
      ['aws_db_instance.db'],
    ],
    [
      "terraform_data's store, even with an ephemeral value",
      variable('pw', 'ephemeral = true') + resource('terraform_data.d', block('store', 'input = var.pw')),
      ['terraform_data.d'],
    ],
    [
      "a CI variable with a credential's name",
      resource('gitlab_project_variable.v', 'key = "DEPLOY_TOKEN"', `value = "${SECRET}"`),
      ['gitlab_project_variable.v'],
    ],
    ['without a schema: a secret that flows in', SENSITIVE + resource('acme_thing.t', 'x = var.pw'), ['acme_thing.t']],
    ['without a schema: a type that makes one', resource('shop_api_token.t'), ['shop_api_token.t']],
    [
      'without a schema: the whole object',
      resource('shop_api_token.t') + block('output "o"', 'value = shop_api_token.t'),
      ['output.o', 'shop_api_token.t'],
    ],
    [
      'without a schema: a managed database',
      resource('digitalocean_database_cluster.db'),
      ['digitalocean_database_cluster.db'],
    ],
    [
      'without a schema: a hidden variable',
      variable('x') + resource('tfe_variable.v', 'key = "x"', 'value = var.x', 'sensitive = true'),
      ['tfe_variable.v'],
    ],
    [
      "a literal in a Secret's data in synth output",
      { 'cdk.tf.json': JSON.stringify({ resource: { kubernetes_secret: { s: { data: { password: SECRET } } } } }) },
      ['kubernetes_secret.s'],
    ],
  ])('%s', async (_, input, expected) => {
    expect(await storing(input)).toEqual(expected);
  });
});

test.each<[string, string]>([
  ['a host in a store', resource('azurerm_key_vault_secret.s', 'name = "db-host"', 'value = "db.shop.example"')],
  ["a site's address", variable('frontend_url', 'sensitive = true') + lambda('var.frontend_url')],
  ['a sensitive list of origins', variable('cors_origins', 'sensitive = true') + lambda('var.cors_origins')],
  ["a secret's name", lambda('"db-password"', 'DB_PASSWORD')],
  ["nginx's pass", lambda('"spa"', 'PROXY_PASS')],
  ['an image with a digest', lambda('"app:v1@sha256:1234"')],
  ['a suffix', resource('random_string.suffix', 'length = 6') + lambda('random_string.suffix.result')],
  ['a public key in a store', resource('data.azurerm_key_vault_secret.public_text', 'name = var.name')],
  ['a key of KMS', variable('kms_encryption_key') + lambda('var.kms_encryption_key')],
  [
    "a record under a secret's name",
    variable('n') + resource('terraform_data.d', 'input = { password = max(var.n, 1) }'),
  ],
  ["a host as a database's URL", lambda('"mongodb"', 'MONGO_URL')],
  ["a secret's ID in a map of them", variable('secret_ids') + lambda('var.secret_ids.db_password')],
  ['a certificate in a sensitive file', resource('data.local_sensitive_file.issuer_crt_pem')],
  [
    'the private subnets in a parameter',
    resource('data.aws_ssm_parameter.subnet_ids') +
      lambda('jsondecode(data.aws_ssm_parameter.subnet_ids.value).private'),
  ],
  ['a digest', SENSITIVE + lambda('sha256(var.pw)')],
  ['a public parameter', resource('data.aws_ssm_parameter.a', 'name = "/aws/service/ami-amazon-linux-latest/x"')],
  ['an encrypted access key', resource('aws_iam_access_key.k', 'pgp_key = "keybase:a"')],
  ['a registry without its admin', resource('azurerm_container_registry.r')],
  ['a provisioner', SENSITIVE + resource('terraform_data.d', block('provisioner "local-exec"', 'command = var.pw'))],
  ["a provider's argument", SENSITIVE + block('provider "postgresql"', 'password = var.pw')],
  [
    'a setting in a store without a schema, read back',
    resource('doppler_secret.s', 'name = "DB_HOST"', 'value = "db"') + lambda('doppler_secret.s.computed'),
  ],
])('%s is no stored secret', async (_, input) => {
  expect(await storing(input)).toEqual([]);
});

test.each([
  ['a type without a schema whose name only hints at a secret', resource('shop_storage_credential.c')],
  [
    'a module that passes on both forms of an argument',
    variable('password', 'default = null') +
      resource('aws_db_instance.db', 'password = var.password', 'password_wo = var.password_wo'),
  ],
])('%s is unchecked', async (_, input) => {
  const { findings, unchecked, summary } = await checked(input, { strict: true });
  expect([findings, unchecked.length, summary.passed]).toEqual([[], 1, 0]);
});

test('the places of one secret are grouped, through locals, modules and outputs', async () => {
  const { secrets, summary } = await checked(
    {
      'main.tf':
        block('module "m"', 'source = "./m"') +
        block('locals', 'db = { p = module.m.o }') +
        resource('aws_db_instance.db', 'password = local.db.p') +
        resource('kubernetes_secret_v1.s', 'data = { url = "postgres://app:${local.db.p}@db" }') +
        SENSITIVE +
        lambda('var.pw'),
      'm/main.tf': PASSWORD + block('output "o"', 'value = random_password.p.result'),
    },
    { strict: true },
  );
  const brief = secrets.map(({ source, canLeaveState, places }) => [
    source,
    { canLeaveState, places: places.map(({ address, wayOut }) => `${address} ${wayOut}`).sort() },
  ]);
  expect(Object.fromEntries(brief)).toEqual({
    'module.m.random_password.p': {
      canLeaveState: true,
      places: [
        'aws_db_instance.db write-only',
        'kubernetes_secret_v1.s write-only',
        'module.m.random_password.p ephemeral',
      ],
    },
    'var.pw': { canLeaveState: false, places: [`${F} none`] },
  });
  expect(summary).toMatchObject({ stored: 2, canLeaveState: 1 });
});

describe('advice', () => {
  const DB = SENSITIVE + resource('aws_db_instance.db', 'password = var.pw');
  const requires = (version: string) =>
    block('terraform', block('required_providers', `aws = { version = "${version}" }`));

  test.each([
    [DB + requires('>= 4'), /Use password_wo and password_wo_version \(aws 5\.\d+\.0 or later\)\.$/],
    [DB + requires('~> 5.10.0'), /or later: raise its version constraint\)\.$/],
    [DB + requires('~> 4.0'), /or later: a major upgrade\)\.$/],
    [DB + block('terraform', 'required_version = "~> 1.5.0"'), /Terraform 1\.11\.0 or later: raise required_version/],
    [resource('data.kubernetes_secret_v1.s'), /No way out today: the block has no ephemeral form\.$/],
    [resource('google_service_account_key.k'), /No way out today: its ephemeral form makes a new credential/],
    [PASSWORD + lambda('random_password.p.result'), /No way out today: .* aws_lambda_function\.f is not known to take/],
    [resource('shop_api_token.t'), /No way out today: .*--schema/],
  ])('names what it takes (%#)', async (source, expected) => {
    expect((await checked(source, { strict: true })).findings[0].message).toMatch(expected);
  });
});
