import { SECRET, checked } from './support/run';
import { PULL_TYPE } from './support/sources';

const state = (...resources: [type: string, attributes: object, sensitive?: string[]][]) => ({
  'terraform.tfstate': JSON.stringify({
    version: 4,
    terraform_version: '1.11.0',
    resources: resources.map(([type, attributes, sensitive = []]) => ({
      mode: type.startsWith('data.') ? 'data' : 'managed',
      module: 'module.m',
      type: type.replace('data.', ''),
      name: 'a',
      instances: [
        { index_key: 'k', attributes, sensitive_attributes: sensitive.map((value) => [{ type: 'get_attr', value }]) },
      ],
    })),
  }),
});

const stored = async (files: Record<string, string>) =>
  (await checked(files)).findings.map(({ message }) => message.replace(/^module\.m\.| holds a secret.*/g, ''));

test.each<[Parameters<typeof state>, string[]]>([
  [[['data.azurerm_key_vault_secret', { id: 'x', value: SECRET }]], ['data.azurerm_key_vault_secret.a["k"]: value']],
  [[['terraform_data', { store: { sensitive_output: SECRET } }]], ['terraform_data.a["k"]: store.sensitive_output']],
  [[['aws_db_instance', { username: 'app', password: SECRET }]], ['aws_db_instance.a["k"]: password']],
  [[['other', { a: SECRET, b: 'plain' }, ['a']]], ['other.a["k"]: a']],
  [
    [
      [
        'azurerm_container_app',
        {
          secret: [
            { name: 'a', value: '' },
            { name: 'b', value: SECRET },
          ],
        },
      ],
    ],
    ['azurerm_container_app.a["k"]: secret[1].value'],
  ],
  [
    [['data.azapi_resource_action', { action: 'listSecrets', output: { value: [{ value: SECRET }] } }]],
    ['data.azapi_resource_action.a["k"]: output'],
  ],
  [[['aws_ssm_parameter', { type: 'SecureString', value: SECRET }]], ['aws_ssm_parameter.a["k"]: value']],
  [
    [
      [
        'helm_release',
        { set_sensitive: [{ name: 'a', value: SECRET }], metadata: { values: JSON.stringify({ a: [SECRET] }) } },
      ],
    ],
    ['helm_release.a["k"]: set_sensitive[0].value', 'helm_release.a["k"]: metadata.values'],
  ],
  [
    [
      ['random_password', { result: SECRET }],
      ['other', { tags: { copy: SECRET } }],
    ],
    ['random_password.a["k"]: result', 'other.a["k"]: tags.copy'],
  ],
])('names the address and attribute (%#)', async (resources, expected) => {
  expect((await stored(state(...resources))).sort()).toEqual(expected.sort());
});

test.each<[string, Parameters<typeof state>[0]]>([
  [
    'a write-only Secret',
    ['kubernetes_secret_v1', { type: PULL_TYPE, data: {}, data_wo_revision: 7 }, ['data', 'data_wo_revision']],
  ],
  [
    "a Vault secret's versions",
    ['data.vault_kv_secret', { path: 'kv/metadata/a', data: { current_version: '1' } }, ['data']],
  ],
  ['a plain parameter', ['data.aws_ssm_parameter', { type: 'String', value: 'ami-1' }, ['value']]],
  [
    "a parameter's ciphertext",
    ['data.aws_ssm_parameter', { type: 'SecureString', with_decryption: false, value: 'AQICAH' }, ['value']],
  ],
  [
    'a record of where a secret is from',
    [
      'terraform_data',
      {
        input: {
          value: { sources: { apiKey: 'secrets, revision 4' } },
          type: ['object', { sources: ['object', { apiKey: 'string' }] }],
        },
      },
    ],
  ],
  ['a digest', ['terraform_data', { triggers_replace: ['ab'.repeat(32)] }, ['triggers_replace']]],
  [
    'a reference',
    [
      'azurerm_container_app',
      {
        secret: [
          { name: 'a', value: '', identity: 'System', key_vault_secret_id: 'https://kv1.vault.azure.net/secrets/a' },
        ],
        identity: [{ type: 'SystemAssigned' }],
      },
      ['secret'],
    ],
  ],
])('is silent on %s', async (_, resource) => {
  expect((await checked(state(resource), { strict: true })).findings).toEqual([]);
});

test('a stored secret is a warning, and an error with --strict', async () => {
  const files = state(['random_password', { result: SECRET }]);
  const severities = [false, true].map(async (strict) => (await checked(files, { strict })).findings[0].severity);
  expect(await Promise.all(severities)).toEqual(['warning', 'error']);
});

test('only a Secret must be replaced to clear its old value', async () => {
  const { findings } = await checked(
    state(
      ['kubernetes_secret', { data: { a: SECRET } }],
      ['azurerm_container_app', { secret: [{ name: 'a', value: SECRET }] }],
    ),
  );
  expect(findings.map(({ message }) => message.includes('replace'))).toEqual([true, false]);
});

test('a plan that upgrades a release under the same revision is found', async () => {
  const change = { actions: ['update'], before: { set_wo_revision: 1 }, after: { set_wo_revision: 1 } };
  const plan = {
    terraform_version: '1.11.0',
    resource_changes: [{ address: 'helm_release.a', type: 'helm_release', change }],
  };
  expect((await checked({ 'plan.json': JSON.stringify(plan) })).rules).toEqual(['helm-constant-revision']);
});

test('the other rules judge the values in a state too', async () => {
  const { rules } = await checked(
    state(['kubernetes_secret', { type: PULL_TYPE, data: { '.dockerconfigjson': SECRET } }]),
  );
  expect(rules.sort()).toEqual(['pull-not-json', 'secret-in-state']);
});

test("OpenTofu's encrypted state is not taken for a clean one", async () => {
  const files = { 'a.tfstate': JSON.stringify({ lineage: 'x', encrypted_data: 'x', encryption_version: 'v0' }) };
  expect((await checked(files)).rules).toEqual(['unreadable-input']);
});
