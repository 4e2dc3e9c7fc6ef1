import { TerraformVariable, type TerraformStack } from 'cdktf';
import { SecretFields, SecretValue } from 'cdktf-secrets';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { GeneratedSecret, Generator, PushSecret, SecretDestination } from 'cdktf-secrets/stores';
import { AwsProvider } from '../../examples/providers';
import { synthesize } from '../support/synth';
import { BareProvider, blocksOf, INFISICAL, storesStack, use, VAULT_ID } from './stack';

const { awsSecretsManager, awsSsm, gcpSecretManager, infisical, keyVault, kubernetes, vault } = SecretDestination;
const db = { mount: 'secret', path: 'db' };
const value = SecretValue.variable('password', { revision: 1 });
const all = SecretFields.fromJson(value);
const password = Generator.password();

const generated = (stack: TerraformStack, props: object = {}, id = 'made') =>
  new GeneratedSecret(stack, id, { destination: vault({ ...db, field: 'password' }), revision: 1, ...props });
const pushed = (stack: TerraformStack, props: object) =>
  new PushSecret(stack, 'pushed', { destination: vault(db), ...props });

/** A destination, the resource whose deletion removes its entry, and a source that reads the entry. */
const DESTINATIONS: [string, SecretDestination, SecretValue | undefined][] = [
  ['vault_kv_secret_v2', vault({ ...db, field: 'a' }), SecretValue.vault({ ...db, field: 'b' })],
  ['aws_secretsmanager_secret', awsSecretsManager('db'), SecretValue.awsSecretsManager('db')],
  ['aws_ssm_parameter', awsSsm('/db'), SecretValue.awsSsm('/db', { revision: 1 })],
  [
    'azurerm_key_vault_secret',
    keyVault({ vaultId: VAULT_ID, name: 'db' }),
    SecretValue.parse('ref+azurekeyvault://KV1/DB', { revision: 1 }),
  ],
  ['google_secret_manager_secret', gcpSecretManager('db'), SecretValue.gcpSecretManager('db')],
  ['infisical_secret', infisical({ ...INFISICAL, name: 'DB' }), SecretValue.infisical({ ...INFISICAL, name: 'DB' })],
  ['kubernetes_secret_v1', kubernetes({ name: 'db', key: 'a' }), undefined],
];

describe.each(DESTINATIONS)('%s', (type, destination) => {
  test('has one writer', () => {
    const stack = storesStack();
    generated(stack, { destination });
    expect(() => pushed(stack, { destination, value })).toThrow(
      /test\/pushed: destination is the .*, which test\/made writes too/,
    );
  });

  test.each([false, true])('with protect = %s', (protect) => {
    const stack = storesStack();
    generated(stack, { destination, protect });
    expect(blocksOf(stack, 'resource', type).some(({ lifecycle }) => lifecycle?.prevent_destroy)).toBe(protect);
  });
});

test.each(DESTINATIONS.filter(([, , source]) => source))(
  'a stack cannot read the %s that it writes, except through value',
  (_, destination, source) => {
    const stack = storesStack();
    use(stack, generated(stack, { destination }).value);
    synthesize(stack);
    expect(() => synthesize(use(stack, source!))).toThrow("Use the GeneratedSecret's value");
  },
);

const ARN = 'arn:aws:secretsmanager:eu-west-1:123456789012:secret:db';

test.each<[SecretDestination, string, boolean]>([
  [awsSecretsManager('db'), 'ref+awssecrets://db?region=eu-west-1', true],
  [awsSecretsManager('db'), `ref+awssecrets://${ARN}-AbCdEf`, true],
  [awsSecretsManager('db'), `ref+awssecrets://${ARN}`, true],
  [awsSecretsManager('db'), 'ref+awssecrets://db?region=us-east-1', false],
  [awsSecretsManager('db'), 'ref+awssecrets://db-backup', false],
  [awsSsm('db'), 'ref+awsssm://db', true],
  [awsSsm('/a/db'), 'ref+awsssm://arn:aws:ssm:eu-west-1:123456789012:parameter/a/db', true],
  [gcpSecretManager('db'), 'ref+gcpsecrets://any/db', true],
  [gcpSecretManager('db', { project: 'one' }), 'ref+gcpsecrets://12345/db', true],
  [gcpSecretManager('db', { project: 'one' }), 'ref+gcpsecrets://two/db', false],
])('a read in another spelling, case %#, is of the written entry or not', (destination, reference, isSame) => {
  const stack = storesStack(['google', 'kubernetes']);
  new AwsProvider(stack, 'aws', { region: 'eu-west-1' });
  generated(stack, { destination });
  const synth = expect(() => synthesize(use(stack, SecretValue.parse(reference, { revision: 1 }))));
  if (isSame) synth.toThrow('this stack also reads');
  else synth.not.toThrow();
});

test('a writer with a region and one without may be two of one entry', () => {
  const stack = storesStack();
  generated(stack, { destination: awsSsm('/db') });
  pushed(stack, { destination: awsSsm('db', { region: 'eu-west-1' }), value });
  expect(() => synthesize(stack)).toThrow('which test/made writes too');
});

test("a vault's ID reaches the provider in the case that it insists on", () => {
  const stack = storesStack();
  const vaultId = VAULT_ID.toLowerCase();
  generated(stack, { destination: keyVault({ vaultId, name: 'a' }) });
  use(stack, SecretValue.keyVault({ vaultId, name: 'b', revision: 1 }));
  for (const mode of ['resource', 'ephemeral'] as const) {
    expect(blocksOf(stack, mode, 'azurerm_key_vault_secret')[0].key_vault_id).toContain('Microsoft.KeyVault');
  }
});

test('SSM picks the tier that a value needs', () => {
  const stack = storesStack();
  pushed(stack, { destination: awsSsm('/db'), value });
  expect(blocksOf(stack, 'resource', 'aws_ssm_parameter')).toMatchObject([{ tier: 'Intelligent-Tiering' }]);
});

test('a KubernetesSecret is a writer too', () => {
  const stack = storesStack();
  new KubernetesSecret(stack, 'plain', { name: 'db', data: { value } });
  expect(() => generated(stack, { destination: kubernetes({ name: 'db', key: 'a' }) })).toThrow(
    'test/plain writes too',
  );
});

test("an alias serves the store's blocks, and no others", () => {
  const stack = storesStack();
  const provider = new BareProvider(stack, 'aws', 'other');
  use(stack, generated(stack, { destination: awsSecretsManager('db', { provider }) }).value);
  const { resource, data, ephemeral } = synthesize(stack);
  for (const [type, named] of [resource, data, ephemeral].flatMap((blocks) => Object.entries<any>(blocks))) {
    for (const block of Object.values<any>(named))
      expect(block.provider).toBe(type.startsWith('aws_') ? 'aws.other' : undefined);
  }
});

test('the order of values changes nothing', () => {
  const [one, two] = [
    { a: value, b: 'x' },
    { b: 'x', a: value },
  ].map((values) => {
    const stack = storesStack();
    pushed(stack, { values });
    return synthesize(stack);
  });
  expect(one).toEqual(two);
});

test.each<[string, (stack: TerraformStack) => unknown]>([
  ['revision must be a whole number from 1 to 1000', (stack) => generated(stack, { revision: undefined })],
  ['revision must be a whole number from 1 to 1000', (stack) => generated(stack, { revision: 20260101 })],
  ['props with a destination are required', (stack) => new GeneratedSecret(stack, 'a', undefined as any)],
  ['generator must be Generator.password', (stack) => generated(stack, { generator: { length: 8 } })],
  ['destination must be a SecretDestination', (stack) => generated(stack, { destination: 'secret/db' })],
  ['destination needs a field for the value', (stack) => generated(stack, { destination: vault(db) })],
  ['destination needs a key for the value', (stack) => generated(stack, { destination: kubernetes({ name: 'a' }) })],
  ['destination needs a name for the value', (stack) => generated(stack, { destination: infisical(INFISICAL) })],
  [
    'protect must be true or false',
    (stack) => generated(stack, { protect: new TerraformVariable(stack, 'v', {}).booleanValue }),
  ],
  ['overwrite is not possible', (stack) => generated(stack, { destination: DESTINATIONS[3]![1], overwrite: true })],
  ['cannot read a Kubernetes Secret back', (stack) => generated(stack, { destination: DESTINATIONS[6]![1] }).value],
  ['kubernetesSecret needs SecretDestination.kubernetes', (stack) => generated(stack).kubernetesSecret],
  ['exactly one of value and values is required', (stack) => pushed(stack, {})],
  ['exactly one of value and values is required', (stack) => pushed(stack, { value, values: { value } })],
  ['destination needs a field for value', (stack) => pushed(stack, { value })],
  [
    'destination has a field, but values',
    (stack) => pushed(stack, { destination: DESTINATIONS[0]![1], values: { value } }),
  ],
  ['value must be a SecretValue', (stack) => pushed(stack, { destination: awsSsm('/a'), value: 'hunter2' })],
  [
    'value must not be empty',
    (stack) => pushed(stack, { destination: awsSsm('/a'), value: SecretValue.unsafePlainText('') }),
  ],
  ['values must be an object', (stack) => pushed(stack, { values: value })],
  ['values must be an object', (stack) => pushed(stack, { values: null })],
  ['values must have at least one key', (stack) => pushed(stack, { values: {} })],
  [
    'a key of values must be',
    (stack) => pushed(stack, { destination: kubernetes({ name: 'a' }), values: { 'a b': value } }),
  ],
  ['Give them as valuesFrom', (stack) => pushed(stack, { values: all })],
  ['valuesFrom must be a list of SecretFields', (stack) => pushed(stack, { valuesFrom: all })],
  ['valuesFrom[0] must be SecretFields', (stack) => pushed(stack, { valuesFrom: [value] })],
  ['value excludes valuesFrom', (stack) => pushed(stack, { value, valuesFrom: [all] })],
  ['values must have at least one key', (stack) => pushed(stack, { valuesFrom: [] })],
  [
    'valuesFrom cannot fill a folder',
    (stack) => pushed(stack, { destination: infisical(INFISICAL), valuesFrom: [all] }),
  ],
  ['Text would not show that it was lowered', (stack) => generated(stack, { revision: 'abc123' })],
  ['adoptRevision must be a whole number from 1 to revision', (stack) => generated(stack, { adoptRevision: 2 })],
  ['adoptValue needs adoptRevision', (stack) => generated(stack, { adoptValue: value })],
  [
    'adoptRevision needs adoptValue here',
    (stack) => generated(stack, { destination: DESTINATIONS[6]![1], adoptRevision: 1 }),
  ],
  ['destination has a field, but fields', (stack) => generated(stack, { fields: { password } })],
  [
    'Plain text goes into fixedFields',
    (stack) => generated(stack, { destination: vault(db), fields: { user: 'app' } }),
  ],
  ["fixedFields['password'] is generated too", (stack) => generated(stack, { fixedFields: { password: 'hunter2' } })],
  ['fixedFields needs fields', (stack) => generated(stack, { destination: awsSsm('/a'), fixedFields: { a: 'b' } })],
  ['must be the hash of another field', (stack) => generated(stack, { generator: Generator.bcrypt('password') })],
  [
    'a password of at most 72 characters',
    (stack) =>
      generated(stack, {
        destination: vault(db),
        fields: { a: Generator.password({ length: 73 }), b: Generator.bcrypt('a') },
      }),
  ],
  ['Use field(name)', (stack) => generated(stack, { destination: vault(db), fields: { password } }).value],
  ['It has password', (stack) => generated(stack, { destination: vault(db), fields: { password } }).field('pw')],
  [
    'publicKey needs publicKeyDestination',
    (stack) => generated(stack, { generator: Generator.sshKeyPair() }).publicKey,
  ],
  ['needs Generator.sshKeyPair', (stack) => generated(stack, { publicKeyDestination: awsSsm('/a') })],
  ['keyVaultReference needs SecretDestination.keyVault', (stack) => generated(stack).keyVaultReference],
  ['must be a time in UTC', () => keyVault({ vaultId: VAULT_ID, name: 'a', expirationDate: '2030-01-31' })],
  ['bytes must be a whole number from 8 to 1024', () => Generator.hex(4)],
  ['algorithm must be a KeyAlgorithm', () => Generator.pemKeyPair('RSA' as any)],
  ['length must be a whole number from 8 to 1024', () => Generator.password({ length: 3 })],
  ['length must be a whole number from 8 to 1024', () => Generator.password({ length: 16.5 })],
  ['symbols must be ASCII punctuation', () => Generator.password({ symbols: true as any })],
  ['symbols must have each character once', () => Generator.password({ symbols: '-_-' })],
  ['too few characters', () => Generator.password({ lowercase: false, uppercase: false, digits: false, symbols: '-' })],
  ['special is not an option', () => Generator.password({ special: true } as any)],
  ["name must be a secret's name, not an ARN", () => awsSecretsManager('arn:aws:secretsmanager:x')],
  ['recoveryWindowDays must be a whole number from 7 to 30', () => awsSecretsManager('db', { recoveryWindowDays: 3 })],
  ['each of labels must be', () => kubernetes({ name: 'a', labels: { a: 'b c' } })],
])('refuses with "%s"', (message, make) => {
  expect(() => make(storesStack())).toThrow(message);
  expect(() => make(storesStack())).not.toThrow('hunter2');
});

test('in an Infisical folder each key is a secret of its own', () => {
  const stack = storesStack();
  const destination = infisical({ ...INFISICAL, folder: '/app' });
  const { resources } = pushed(stack, { destination, values: { 'A.B': value, AB: value, USER: 'app' } });
  expect(resources).toHaveLength(6);
  const names = blocksOf(stack, 'resource', 'infisical_secret').map((each) => `${each.folder_path}/${each.name}`);
  expect(names.sort()).toEqual(['/app/A.B', '/app/AB', '/app/USER']);
});

test.each<[SecretDestination, object, boolean]>([
  [awsSsm('/db'), {}, true],
  [gcpSecretManager('db'), {}, true],
  [gcpSecretManager('db'), { adoptRevision: 1 }, false],
  [awsSecretsManager('db'), {}, false],
])('overwrite draws a warning where a lost state would go unnoticed, case %#', (destination, props, warns) => {
  const { node } = generated(storesStack(), { destination, overwrite: true, ...props });
  expect(node.metadata.some(({ data }) => String(data).includes('if the state were lost'))).toBe(warns);
});
