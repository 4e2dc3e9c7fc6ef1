import { TerraformVariable } from 'cdktf';
import { SecretValue, SopsFormat } from 'cdktf-secrets';
import fc from 'fast-check';
import { holdsReference } from '../../src/stores/references/parse';
import { synthesize } from '../support/synth';
import { BareProvider, blocksOf, INFISICAL, storesStack, use } from './stack';

const { awsSecretsManager, awsSsm, concat, gcpSecretManager, infisical, parse, sops, vault } = SecretValue;
const ARN = 'arn:aws:secretsmanager:eu-west-1:123456789012:secret:prod/db-AbCdEf';
const PARAMETER = 'arn:aws:ssm:eu-west-1:123456789012:parameter/prod/db';
const VERSION = '0123456789abcdef0123456789abcdef';
const revision = 3;
const db = { mount: 'secret', path: 'apps/db', field: 'password' };

const output = (value: SecretValue) => synthesize(use(storesStack(), value));

test.each<[string, SecretValue]>([
  ['ref+awssecrets://prod/db', awsSecretsManager('prod/db')],
  ['secretref+awssecrets://prod/db#/key', awsSecretsManager('prod/db', { jsonField: 'key' })],
  ['ref+awssecrets://prod/db#tls/a%20b', awsSecretsManager('prod/db').jsonField('tls', 'a b')],
  ['ref+awssecrets://a%2Bb?version_id=v1', awsSecretsManager('a+b', { versionId: 'v1' })],
  [
    `ref+awssecrets://${ARN}?region=eu-west-1&version_stage=AWSPENDING#/key`,
    awsSecretsManager(ARN, { versionStage: 'AWSPENDING', jsonField: 'key' }),
  ],
  ['ref+awsssm://prod/db?region=us-east-1', awsSsm('/prod/db', { region: 'us-east-1', revision })],
  ['ref+awsssm:///prod/db?version=2', awsSsm('/prod/db', { version: 2 })],
  ['ref+awsssm://prod#/db', awsSsm('/prod/db', { revision })],
  ['ref+awsssm://prod?mode=singleparam#/db', awsSsm('/prod', { revision }).jsonField('db')],
  [`ref+awsssm://${PARAMETER}`, awsSsm(PARAMETER, { revision })],
  ['ref+gcpsecrets://p1/db?version=latest', gcpSecretManager('db', { project: 'p1' })],
  ['ref+gcpsecrets://db?version=3#/a/b', gcpSecretManager('db', { version: '3' }).jsonField('a', 'b')],
  ['ref+vault://secret/apps/db#/password', vault(db)],
  ['ref+vault://secret/data/apps/db#password', vault(db)],
  ['ref+vault://secret/apps/db/password', vault(db)],
  ['ref+vault://secret/apps/db?namespace=ns1&version=4#/password', vault({ ...db, namespace: 'ns1', version: 4 })],
  ['ref+vault://old/data/db#/password', vault({ ...db, mount: 'old', path: 'data/db', kvVersion: 1, revision })],
  ['ref+sops://keys/tls.key', sops('keys/tls.key')],
  ['ref+sops://app.json?key_type=filepath#/a', sops('app.json', { field: 'a' })],
  ['ref+sops:///etc/app.enc#/a', sops('/etc/app.enc', { field: 'a', format: SopsFormat.YAML })],
  ['ref+infisical://KEY?project_id=p1&environment=prod', infisical({ name: 'KEY', revision, ...INFISICAL })],
  [
    'ref+infisical://KEY?project_id=p1&environment=prod&path=a/b',
    infisical({ name: 'KEY', revision, ...INFISICAL, folder: '/a/b' }),
  ],
  ['{{resolve:secretsmanager:prod/db}}', awsSecretsManager('prod/db')],
  ['{{resolve:secretsmanager:prod/db::::}}', awsSecretsManager('prod/db')],
  [`{{resolve:secretsmanager:${ARN}}}`, awsSecretsManager(ARN)],
  [
    `{{resolve:secretsmanager:${ARN}:SecretString:a/b:AWSPREVIOUS}}`,
    awsSecretsManager(ARN, { jsonField: 'a/b', versionStage: 'AWSPREVIOUS' }),
  ],
  ['{{resolve:secretsmanager:prod/db:SecretString:::v1}}', awsSecretsManager('prod/db', { versionId: 'v1' })],
  ['{{resolve:ssm-secure:db}}', awsSsm('db', { revision })],
  [`{{resolve:ssm:${PARAMETER}:7}}`, awsSsm(PARAMETER, { version: 7 })],
  [
    'db://ref+awssecrets://user+:{{resolve:secretsmanager:pass}}@host "ref+awssecrets://a", ref+awssecrets://b\r\n',
    concat(
      ...['db://', awsSecretsManager('user'), ':', awsSecretsManager('pass'), '@host "', awsSecretsManager('a')],
      ...['", ', awsSecretsManager('b'), '\r\n'],
    ),
  ],
  [
    '{"a":"ref+awssecrets://a#/x","b":"ref+awssecrets://b"}',
    concat('{"a":"', awsSecretsManager('a').jsonField('x'), '","b":"', awsSecretsManager('b'), '"}'),
  ],
])('%j means what its factory does', (text, value) => {
  expect(holdsReference(text)).toBe(true);
  expect(output(parse(text, { revision, vaultKv1Mounts: ['old'] }))).toEqual(output(value));
});

test('keeps any text around a reference', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a+ \n{}$%"\\:/#'), minLength: 1 });
  fc.assert(
    fc.property(text, text, (before, after) => {
      const expected = concat(before, awsSecretsManager('db'), after);
      expect(output(parse(`${before}ref+awssecrets://db+${after}`))).toEqual(output(expected));
    }),
    { seed: 4, numRuns: 40 },
  );
});

test('finds a Key Vault by its name or host, and pins its version', () => {
  const stack = use(storesStack(), parse(`ref+azurekeyvault://kv1.vault.azure.cn/db/${VERSION}`));
  expect(blocksOf(stack, 'data', 'azurerm_resources')).toMatchObject([{ name: 'kv1' }]);
  expect(blocksOf(stack, 'ephemeral', 'azurerm_key_vault_secret')).toMatchObject([{ name: 'db', version: VERSION }]);
});

test.each(['ref+awssecrets://prod/NAME#/key', '{{resolve:secretsmanager:prod/NAME::key}}'])(
  'takes a token in %s',
  (text) => {
    const stack = storesStack();
    use(stack, parse(text.replace('NAME', new TerraformVariable(stack, 'name', {}).stringValue)));
    const [block] = blocksOf(stack, 'ephemeral', 'aws_secretsmanager_secret_version');
    expect(block.secret_id).toBe('${"prod/${var.name}"}');
  },
);

test('gives each reference the provider of its store', () => {
  const stack = storesStack();
  const providers = [new BareProvider(stack, 'aws', 'one'), new BareProvider(stack, 'vault', 'two')];
  use(stack, parse('ref+awssecrets://a ref+vault://b/c#/d ref+gcpsecrets://e', { providers }));
  const types = ['aws_secretsmanager_secret_version', 'vault_generic_secret', 'google_secret_manager_secret_version'];
  expect(types.map((type) => blocksOf(stack, 'ephemeral', type)[0].provider)).toEqual([
    'aws.one',
    'vault.two',
    undefined,
  ]);
});

test.each([
  ['hunter2', 'the text has no reference'],
  ['ref+doppler://hunter2', 'the backend doppler is not supported'],
  ['ref+sops://hunter2?key_type=base64', 'key_type must be filepath'],
  ['ref+constructor://a', 'the backend constructor is not supported'],
  ['ref+vault://a/b?secret_id=hunter2#/c', 'the parameter secret_id is not supported. Supported: namespace, version.'],
  ['ref+vault://a/b?hunter2#/c', 'must be written NAME=VALUE'],
  ['ref+vault://a/b?version=1&version=2#/c', 'the parameter version is given twice'],
  ['ref+vault://a/b?version=#/c', 'the version must be a number'],
  ['ref+vault://a/b', 'must name a mount, a path and a field'],
  ['ref+vault://a/b#/', 'the part after # must name a field'],
  ['ref+vault://', 'must name a mount'],
  ['ref+vault://a/%zz#/c', "'%' that starts no escape"],
  [
    'hunter2 ref+awssecrets://a ref+awssecrets://b?role_arn=x',
    'reference 2 (ref+awssecrets://...): the parameter role_arn',
  ],
  ['ref+awssecrets://a?version_id=1&version_stage=B', 'exclude each other'],
  ['ref+awssecrets://a/ref+awssecrets://b', 'runs into another reference'],
  ['ref+awssecrets://a#/x:{{resolve:secretsmanager:b}}', 'runs into another reference'],
  ['ref+awsssm://a?version=1&mode=x', 'mode must be singleparam'],
  ['ref+azurekeyvault://kv1/db', 'give the option { revision: 1 }'],
  ['ref+azurekeyvault://kv1', 'the path must be VAULT/SECRET'],
  ['ref+azurekeyvault://kv1/db?a=b', 'the parameter a is not supported. This backend takes none.'],
  ['ref+gcpsecrets://p/db?fallback=hunter2', 'the parameter fallback is not supported'],
  ['ref+infisical://KEY?project=slug&environment=prod', 'the parameter project is not supported'],
  ['ref+infisical://KEY?project_id=p', 'project_id and environment are required'],
  ['ref+awssecrets://prod/db+ro#/password', 'before its #/ part'],
  ['ref+awssecrets://prod/db?region=eu-west-1 #/password', 'before its #/ part'],
  [
    'ref+vault://secret/db#/user+:ref+vault:/secret/db#/pw',
    'reference 2 (ref+vault://...): the backend must be followed',
  ],
  ['ref+awssecrets:prod/db', "must be followed by '://'"],
  ['{{ resolve:secretsmanager:prod/db }}', 'without a space'],
  ['{{resolve:s3:a}}', 'the service s3 is not supported'],
  ['{{resolve:secretsmanager:a', 'must end with }}'],
  ['{{resolve:secretsmanager:{{resolve:ssm:a:1}}}}', 'hold no other reference'],
  ['{{resolve:secretsmanager:a:SecretBinary}}', 'must be SecretString or empty'],
  ['{{resolve:secretsmanager:a:::STAGE:id}}', 'exclude each other'],
  ['{{resolve:secretsmanager:a::b:::c}}', 'a segment after the version ID'],
  ['{{resolve:ssm-secure:a:label}}', 'the version must be a number'],
])('refuses %j by name, and quotes no value', (text, message) => {
  expect(() => parse(text)).toThrow(message);
  expect(() => parse(text)).not.toThrow('hunter2');
});

test.each(['', 'ref+', 'href+x', '{{ resolve }}', 'https://example.com/?ref+a', 'git+ssh://host'])(
  '%j holds no reference',
  (text) => expect(holdsReference(text)).toBe(false),
);
