import { type Files, SECRET } from '../check/support/run';
import { FROM_VAULT, RANDOM, VARIABLE, VAULT, entry, fixed, release, secret } from './support';

const FLOW = VARIABLE + secret();
const SET = 'set_sensitive = [{ name = "password", value = var.password }]';
const beside = (other: string, main = FLOW): Files => ({ 'main.tf': main, 'other.tf': other });

test.each<[string, Files | string, RegExp]>([
  [
    'a sink with no write-only form',
    beside('resource "aws_mq_broker" "a" {\n  user {\n    password = var.password\n  }\n}'),
    /other.tf:3: user.password of aws_mq_broker.a .*no write-only form/,
  ],
  [
    'a sink that takes a reference',
    beside('resource "kubernetes_config_map" "a" {\n  data = { password = var.password }\n}'),
    /other.tf:2: .*Use a reference/,
  ],
  ['an output', beside('output "a" {\n  value     = var.password\n  sensitive = true\n}'), /other.tf:2: .*output/],
  [
    'for_each',
    beside(
      `resource "terraform_data" "a" {\n  for_each = nonsensitive(data.vault_kv_secret_v2.db.data)\n}`,
      VAULT + secret(FROM_VAULT),
    ),
    /other.tf:2: .*for_each of terraform_data.a.*plain names/,
  ],
  [
    'a remote module',
    beside('module "a" {\n  source   = "example/db/aws"\n  password = var.password\n}'),
    /other.tf:3: module.a is a remote module/,
  ],
  [
    'an old provider',
    beside('terraform {\n  required_providers {\n    kubernetes = { version = "~> 2.20.0" }\n  }\n}'),
    /other.tf:3: .*no kubernetes provider of 2.36.0/,
  ],
  [
    'an old provider in the lock file',
    {
      'main.tf': FLOW,
      '.terraform.lock.hcl': 'provider "registry.terraform.io/hashicorp/kubernetes" {\n  version = "2.20.0"\n}',
    },
    /lock.hcl:1: .*terraform init -upgrade/,
  ],
  ['an old Terraform', beside('terraform {\n  required_version = "~> 1.5.0"\n}'), /other.tf:2: .*no Terraform 1.11/],
  [
    'an old Terraform in .terraform-version',
    { 'main.tf': FLOW, '.terraform-version': '1.9.8\n' },
    /terraform-version:1: .*before 1.11/,
  ],
  [
    'JSON syntax',
    { 'main.tf': secret(), 'other.tf.json': '{"variable": {"password": {"sensitive": true}}}' },
    /other.tf.json:1: this file is JSON/,
  ],
  [
    'a Secret that may not be replaced',
    VARIABLE + secret('var.password', '  lifecycle {\n    prevent_destroy = true\n  }\n'),
    /main.tf:13: .*Take prevent_destroy out/,
  ],
  [
    'a value that may have been changed by hand',
    VARIABLE + entry('var.password', '  lifecycle {\n    ignore_changes = [value]\n  }\n'),
    /main.tf:11: .*ignore_changes/,
  ],
  [
    'a digest of all data',
    beside('resource "terraform_data" "a" {\n  input = sha256(jsonencode(kubernetes_secret_v1.db.data))\n}'),
    /other.tf:2: .*terraform_data.a/,
  ],
  [
    'a password that only state holds',
    RANDOM + secret('random_password.db.result'),
    /main.tf:1: only state holds random_password.db/,
  ],
  [
    'a password with keepers',
    RANDOM.replace('24', '24\n  keepers = { a = 1 }') + entry('random_password.db.result'),
    /main.tf:1: .*has keepers/,
  ],
  [
    'an entry with more than the module takes',
    RANDOM + entry('random_password.db.result', '  tier = "Advanced"\n'),
    /main.tf:9: .*takes no tier/,
  ],
  ['a chart without an exact version', VARIABLE + release(SET, '"^1.2"'), /main.tf:10: .*no exact chart version/],
  [
    'version 2 of the helm provider',
    VARIABLE + release('set {\n    name  = "password"\n    value = var.password\n  }'),
    /main.tf:12: .*version 2 of the helm provider/,
  ],
  [
    'values that a later entry overrides',
    VARIABLE + release('values = [yamlencode({ db = { password = var.password, port = 1 } }), "db: { port: 2 }"]'),
    /main.tf:12: .*a later entry may override/,
  ],
  [
    'a file of values',
    { 'main.tf': release('values = [file("values.yaml")]'), 'values.yaml': `db:\n  password: ${SECRET}\n` },
    /main.tf:8: .*set_sensitive/,
  ],
  [
    'a template with a secret of its own',
    {
      'main.tf': VARIABLE + release('values = [templatefile("values.yaml", { a = var.password })]'),
      'values.yaml': `token: \${a}\npassword: ${SECRET}\n`,
    },
    /main.tf:12: .*(written out|written in it)/,
  ],
  [
    'a comment that accepts it',
    VARIABLE + secret().replace('  data', '  # cdktf-secrets:ignore value-kept-in-state\n  data'),
    /a comment accepts/,
  ],
])('%s leaves the whole flow, and is named', async (_, input, reason) => {
  const { before, after, printed } = await fixed(input);
  expect(after).toEqual(before);
  expect(printed).toMatch(reason);
  expect(printed).not.toContain('terraform apply');
});

test('a flow that shares a Secret with a blocked one is left, and one that does not is fixed', async () => {
  const shared = VARIABLE + RANDOM + secret('var.password, other = random_password.db.result');
  const { before, after, printed } = await fixed({
    'main.tf': shared,
    'free.tf': VAULT + entry(FROM_VAULT).replace('"db"', '"free"'),
  });
  expect(after['main.tf']).toEqual(before['main.tf']);
  expect(after['free.tf']!.toString()).toContain('value_wo');
  expect(printed).toMatch(
    /var.password\n +main.tf:5: it shares a destination with random_password.db, which must stay: only state holds random_password.db/,
  );
});
