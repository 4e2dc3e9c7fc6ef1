import { App, TerraformLocal, TerraformVariable } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { AwsReadPolicy, GeneratedSecret, SecretDestination } from 'cdktf-secrets/stores';
import { scratch } from '../support/process';
import { synthesize } from '../support/synth';
import { BareProvider, blocksOf, INFISICAL, storesStack, use, VAULT_ID } from './stack';

const { awsSecretsManager, awsSsm, gcpSecretManager, infisical, keyVault, sops, vault } = SecretValue;
const db = { mount: 'secret', path: 'db', field: 'password' };
const ARN = 'arn:aws:secretsmanager:eu-west-1:123456789012:secret:prod/db-AbCdEf';

/** The provider, what its absence names, and a source that differs with `use` but reads the same secret. */
const STORES: [string, string, (use: number) => SecretValue][] = [
  ['vault', '@cdktf/provider-vault', (use) => vault({ ...db, field: `field${use}` })],
  ['aws', '@cdktf/provider-aws', (use) => awsSecretsManager('db', { jsonField: `field${use}` })],
  ['aws', '@cdktf/provider-aws', (use) => awsSsm('/db', { revision: use + 1 })],
  ['azurerm', '@cdktf/provider-azurerm', (use) => keyVault({ vaultId: VAULT_ID, name: 'db', revision: use + 1 })],
  ['google', '@cdktf/provider-google', (use) => gcpSecretManager('db').jsonField(`field${use}`)],
  ['infisical', 'infisical/infisical', (use) => infisical({ name: 'DB', ...INFISICAL }).jsonField(`field${use}`)],
];

const countEphemeral = (json: any) => Object.values(json.ephemeral).flatMap((named: any) => Object.keys(named)).length;

describe.each(STORES)('a source of %s', (provider, install, source) => {
  test('is read by one block for 50 uses', () => {
    const stack = storesStack();
    for (let position = 0; position < 50; position++) use(stack, source(position));
    expect(countEphemeral(synthesize(stack))).toBe(1);
  });

  test('names what to install when the stack lacks the provider', () => {
    expect(() => synthesize(use(storesStack(['kubernetes']), source(0)))).toThrow(install);
  });

  test('does not fall back on a provider that Terraform would configure from the environment', () => {
    const stack = storesStack(['kubernetes']);
    new BareProvider(stack, provider, 'other');
    expect(() => synthesize(use(stack, source(0)))).toThrow('has only ones with an alias');
  });
});

test('a SOPS file is decrypted by one block, for its fields and as a whole, and needs no provider block', () => {
  const fields = ['a', 'b'].map((field) => sops('app.yaml', { field }));
  const json = synthesize(use(storesStack(['kubernetes']), sops('./app.yaml'), ...fields));
  expect(countEphemeral(json)).toBe(1);
  expect(json.terraform.required_providers.sops.source).toBe('carlpett/sops');
});

test.each([
  [undefined, 1],
  [true, 0],
  [false, 0],
])('pinned versions with trackPinnedVersions %s get %d warnings', (flag, count) => {
  const app = new App({ outdir: scratch(), context: { 'cdktf-secrets:trackPinnedVersions': flag } });
  const stack = use(storesStack(undefined, app), vault({ ...db, version: 1 }), awsSsm('/db', { version: 1 }));
  app.synth();
  const advice = expect.stringMatching(/the Vault secret secret\/db.*"cdktf-secrets:trackPinnedVersions": true/);
  expect(app.manifest.forStack(stack).annotations.map(({ message }) => message)).toEqual(Array(count).fill(advice));
});

test('secrets that differ in any way have blocks of their own', () => {
  const stack = storesStack();
  const provider = new BareProvider(stack, 'vault', 'other');
  const changes = [{}, { mount: 'kv' }, { path: 'db/x' }, { version: 1 }, { namespace: 'n' }, { provider }];
  use(stack, ...changes.map((change) => vault({ ...db, ...change })));
  expect(countEphemeral(synthesize(stack))).toBe(changes.length);
});

test('tokens of two stacks that have the same code name two secrets', () => {
  const app = new App();
  const names = ['one', 'two'].map((id) => new TerraformLocal(storesStack([], app, id), 'name', id).asString);
  const stack = use(storesStack(undefined, app), ...names.map((name) => awsSecretsManager(name)));
  stack.prepareStack();
  const ids = blocksOf(stack, 'ephemeral', 'aws_secretsmanager_secret_version').map((block) => block.secret_id);
  expect(ids.map((id) => /input-(\w+)/.exec(id)?.[1]).sort()).toEqual(['one', 'two']);
});

test.each([
  ['5.6.0', false, 1],
  ['5.6.0', true, 0],
  ['5.10.0', false, 0],
])('a package that pins the vault provider to %s, lifted: %s, gets %d warnings', (providerVersion, lifted, count) => {
  const app = new App({ outdir: scratch() });
  const stack = use(storesStack(['kubernetes'], app), vault(db));
  Object.assign(new BareProvider(stack, 'vault'), { terraformGeneratorMetadata: { providerVersion } });
  if (lifted) stack.addOverride('terraform.required_providers.vault.version', '~> 5.9');
  app.synth();
  const advice = expect.stringContaining("stack.addOverride('terraform.required_providers.vault.version', '>= 5.8.0')");
  expect(app.manifest.forStack(stack).annotations.map(({ message }) => message)).toEqual(Array(count).fill(advice));
});

test('a second stack needs the alias too', () => {
  const app = new App();
  const provider = new BareProvider(storesStack([], app, 'first'), 'vault', 'team');
  const second = use(storesStack(undefined, app, 'second'), vault({ ...db, provider }));
  expect(() => synthesize(second)).toThrow('whose alias is team, but has none with that alias');
});

test.each<[string, () => unknown]>([
  ['SecretValue.vault: field is required', () => vault({ mount: 'a', path: 'b' } as any)],
  ['SecretValue.vault: path must be names joined', () => vault({ ...db, path: '/db' })],
  ['SecretValue.vault: version must be a whole number of 1 or more', () => vault({ ...db, version: 0 })],
  [
    'provider must be a provider of the type vault',
    () => vault({ ...db, provider: new BareProvider(storesStack([]), 'aws') }),
  ],
  ['jsonfield is not an option', () => awsSecretsManager('db', { jsonfield: 'a' } as any)],
  ['jsonField must not be empty', () => awsSecretsManager('db', { jsonField: '' })],
  ['the options must be an object', () => awsSecretsManager('db', 'password' as any)],
  ["secretId must be a secret's name", () => awsSecretsManager('db:password')],
  ["region is not the ARN's region", () => awsSecretsManager(ARN, { region: 'us-east-1' })],
  ['kvVersion must be 1 or 2', () => vault({ ...db, kvVersion: 3 })],
  ['revision is required for KV version 1', () => vault({ ...db, kvVersion: 1 })],
  ['version does not exist in KV version 1', () => vault({ ...db, kvVersion: 1, version: 1 })],
  ['path must name an encrypted file', () => sops('a: b\nsops: c')],
  ['format must be one of yaml, json, dotenv, ini, binary', () => sops('a', { format: 'toml' as any })],
  ['format is binary, which has no fields', () => sops('app.yaml.enc', { field: 'a' })],
  ['format must be known at synth', () => sops(new TerraformVariable(storesStack([]), 'path', {}).stringValue)],
  ...['API#2', 'API?2', 'API%32'].map((name): [string, () => unknown] => [
    "name must be a secret's name",
    () => infisical({ name, ...INFISICAL }),
  ]),
  ['version and revision exclude each other', () => awsSsm('/db', { version: 1, revision: 1 })],
  ["name must be a parameter's name", () => awsSsm('/db:3', { revision: 1 })],
  ['revision must be a whole number', () => awsSsm('/db', { revision: 0 })],
  ['exactly one of version and revision is required', () => keyVault({ vaultId: VAULT_ID, name: 'db' } as any)],
  ['vaultId must be the resource ID', () => keyVault({ vaultId: 'kv1', name: 'db', revision: 1 })],
  ['version must be the 32 hex digits', () => keyVault({ vaultId: VAULT_ID, name: 'db', version: 'latest' })],
  ["secretId must be a secret's short ID", () => gcpSecretManager('projects/p/secrets/db')],
  ["folder must start with '/'", () => infisical({ name: 'DB', ...INFISICAL, folder: 'backend' })],
])('refuses with "%s"', (message, make) => {
  expect(make).toThrow(message);
});

describe('AwsReadPolicy', () => {
  test('grants what the stack reads with that provider, and no more', () => {
    const stack = storesStack();
    const provider = new BareProvider(stack, 'aws', 'other');
    use(
      stack,
      awsSecretsManager('prod/mesh', { jsonField: 'crt' }),
      awsSecretsManager('prod/mesh', { jsonField: 'key' }),
    );
    use(stack, awsSecretsManager(ARN, { versionId: 'v1' }), awsSecretsManager(ARN.replace('db-AbCdEf', 'partial')));
    use(stack, awsSsm('/prod/db', { revision: 1, region: 'us-east-2' }), awsSsm('flat', { version: 1 }), vault(db));
    use(stack, awsSecretsManager('theirs', { provider, versionId: 'v1' }));

    const key = 'arn:aws:kms:eu-west-1:123456789012:key/1';
    const policy = AwsReadPolicy.of(stack, { account: '123456789012', region: 'eu-west-1', kmsKeyArns: [key] });
    const followed = ['mesh', 'partial'].map((name) => ARN.replace('db-AbCdEf', `${name}-??????`));
    const parameters = ['eu-west-1:123456789012:parameter/flat', 'us-east-2:123456789012:parameter/prod/db'];
    expect(JSON.parse(policy.json)).toEqual({
      Version: '2012-10-17',
      Statement: [
        { Effect: 'Allow', Action: ['secretsmanager:GetSecretValue'], Resource: [ARN, `${ARN}-??????`, ...followed] },
        { Effect: 'Allow', Action: ['secretsmanager:ListSecretVersionIds'], Resource: followed },
        { Effect: 'Allow', Action: ['ssm:GetParameter'], Resource: parameters.map((end) => `arn:aws:ssm:${end}`) },
        { Effect: 'Allow', Action: ['kms:Decrypt'], Resource: [key] },
      ],
    });
    expect(AwsReadPolicy.of(stack, { provider }).statements).toEqual([
      {
        effect: 'Allow',
        actions: ['secretsmanager:GetSecretValue'],
        resources: ['arn:aws:secretsmanager:*:*:secret:theirs-??????'],
      },
    ]);
  });

  test('leaves a token, which may be a name or an ARN, to Terraform', () => {
    const stack = storesStack();
    use(stack, awsSecretsManager(new TerraformVariable(stack, 'id', {}).stringValue, { versionId: 'v1' }));
    new TerraformLocal(stack, 'policy', AwsReadPolicy.of(stack).json);
    expect(synthesize(stack).locals.policy).toContain(
      '["${startswith(var.id, "arn:") ? var.id : "arn:aws:secretsmanager:*:*:secret:${var.id}-??????"}"]',
    );
  });

  test('covers the read of a generated value and of its version', () => {
    const stack = storesStack();
    const destination = SecretDestination.awsSecretsManager('made');
    use(stack, new GeneratedSecret(stack, 'made', { destination, revision: 1 }).value);
    const actions = AwsReadPolicy.of(stack).statements.flatMap((statement) => statement.actions);
    expect(actions).toEqual(['secretsmanager:GetSecretValue', 'secretsmanager:ListSecretVersionIds']);
  });

  test('fails synth when it would miss a later read', () => {
    const stack = storesStack();
    expect(AwsReadPolicy.of(stack).statements).toEqual([]);
    expect(() => synthesize(use(stack, awsSecretsManager('late')))).toThrow('Move the call to the end');
  });
});
