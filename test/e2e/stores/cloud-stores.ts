import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import type { TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { SecretDestination } from 'cdktf-secrets/stores';
import { AzureStandIn } from '../../support/azure';
import { GoogleStandIn, PROJECT } from '../../support/google';
import { ACCOUNT, Moto, REGION } from '../../support/moto';

/** A store behind a real provider, as the one scenario for all of them needs it. */
export interface CloudStore {
  put(name: string, value: string): Promise<unknown>;
  get(name: string): Promise<string | undefined>;
  /** Changes something other than the value, which makes the provider update the entry. */
  tag?(name: string): Promise<unknown>;
  source(name: string, revision: number): SecretValue;
  /** A reference to the JSON field `inner`. */
  reference(name: string): string;
  destination(name: string): SecretDestination;
  module(name: string): { source: string; variables: object };
  /** Whether a rotation lands without a `revision`. */
  follows: boolean;
  canOverwrite: boolean;
  /** What the provider says to an entry that exists. */
  exists: RegExp;
  /** What it says to a secret named `nowhere`. */
  missing: RegExp;
}

export interface Cloud {
  env: Record<string, string>;
  provider(stack: TerraformStack): void;
  stores: Record<string, CloudStore>;
  /** Sources that only this cloud has, with what they give, and sources that must fail, with their messages. */
  extras: { good: Record<string, [SecretValue, string]>; bad: [SecretValue, string][] };
  stop?(): Promise<void>;
}

const OTHER_REGION = 'us-east-2';
const Tags = [{ Key: 'team', Value: 'other' }];

async function aws(): Promise<Cloud> {
  const moto = await Moto.start();
  const old = await moto.putSecret('prod/staged', 'previous');
  await moto.putSecret('prod/staged', '{"a:b":1,"key":"current"}');
  const far = await moto.putSecret('far', '{"key":"far secret"}', OTHER_REGION);
  await moto.putParameter('far', 'far parameter', OTHER_REGION);
  await moto.putParameter('/twice', 'one');
  await moto.putParameter('/twice', 'two');
  await moto.api('secretsmanager', 'CreateSecret', { Name: 'binary', SecretBinary: 'AAEC' });
  return {
    env: {},
    provider: (stack) => moto.provider(stack),
    stores: {
      secretsmanager: {
        put: (name, value) => moto.putSecret(`app/${name}`, value),
        get: (name) => moto.getSecret(`app/${name}`),
        source: (name) => SecretValue.awsSecretsManager(`app/${name}`),
        reference: (name) => `ref+awssecrets://app/${name}#/inner`,
        destination: (name) => SecretDestination.awsSecretsManager(`app/${name}`),
        module: (name) => ({ source: 'aws-secrets-manager', variables: { name: `app/${name}` } }),
        follows: true,
        canOverwrite: true,
        tag: (name) => moto.api('secretsmanager', 'TagResource', { SecretId: `app/${name}`, Tags }),
        exists: /ResourceExistsException/,
        missing: /Error: reading AWS Secrets Manager .{0,400} with data\S+secretsmanager-app-nowhere/,
      },
      ssm: {
        put: (name, value) => moto.putParameter(`/app/${name}`, value),
        get: (name) => moto.getParameter(`/app/${name}`),
        source: (name, revision) => SecretValue.awsSsm(`/app/${name}`, { revision }),
        reference: (name) => `ref+awsssm://app/${name}?mode=singleparam#/inner`,
        destination: (name) => SecretDestination.awsSsm(`/app/${name}`),
        module: (name) => ({ source: 'aws-ssm', variables: { name: `/app/${name}` } }),
        follows: false,
        canOverwrite: true,
        tag: (name) =>
          moto.api('ssm', 'AddTagsToResource', { ResourceType: 'Parameter', ResourceId: `/app/${name}`, Tags }),
        exists: /ParameterAlreadyExists/,
        missing: /reading AWS SSM .{0,120}parameter\/app\/nowhere/,
      },
    },
    extras: {
      good: {
        stage: [SecretValue.awsSecretsManager('prod/staged', { versionStage: 'AWSPREVIOUS' }), 'previous'],
        id: [SecretValue.parse(`{{resolve:secretsmanager:prod/staged::::${old.VersionId}}}`), 'previous'],
        field: [SecretValue.awsSecretsManager('prod/staged', { jsonField: 'key' }), 'current'],
        arn: [SecretValue.parse(`<{{resolve:secretsmanager:${far.ARN}:SecretString:key}}>`), '<far secret>'],
        region: [SecretValue.awsSsm('far', { region: OTHER_REGION, version: 1 }), 'far parameter'],
        pinned: [SecretValue.parse(`{{resolve:ssm-secure:arn:aws:ssm:${REGION}:${ACCOUNT}:parameter/twice:2}}`), 'two'],
      },
      bad: [
        [
          SecretValue.awsSecretsManager('prod/staged', { versionStage: 'AWSPENDING' }),
          'No version of the Secrets Manager secret prod/staged has the stage AWSPENDING.',
        ],
        [SecretValue.awsSecretsManager('binary'), 'the Secrets Manager secret binary, which holds binary data'],
        [
          SecretValue.awsSsm('/twice', { version: 1 }),
          'version 1 of the SSM parameter /twice, which is not its latest',
        ],
      ],
    },
  };
}

async function azure(): Promise<Cloud> {
  const standIn = await AzureStandIn.start();
  const vault = standIn.directory.addVault('kv1');
  const vaultId = vault.id;
  const version = vault.set('twice', 'one');
  vault.set('twice', 'two');
  return {
    env: standIn.env,
    provider: (stack) => new AzurermProvider(stack, 'azurerm', { features: [{}] }),
    stores: {
      keyvault: {
        put: async (name, value) => vault.set(name, value),
        get: async (name) => vault.get(name)?.value,
        source: (name, revision) => SecretValue.keyVault({ vaultId, name, revision }),
        reference: (name) => `ref+azurekeyvault://kv1/${name}#/inner`,
        destination: (name) => SecretDestination.keyVault({ vaultId, name }),
        module: (name) => ({ source: 'key-vault', variables: { vault_id: vaultId, name } }),
        follows: false,
        canOverwrite: false,
        tag: async (name) => (vault.get(name)!.tags = { team: 'other' }),
        exists: /already exists - to be managed via Terraform/,
        missing: /secret nowhere does not exist/,
      },
    },
    extras: {
      good: { pinned: [SecretValue.keyVault({ vaultId, name: 'twice', version }), 'one'] },
      bad: [[SecretValue.parse(`ref+azurekeyvault://kv2/twice/${version}`), 'shows no Key Vault named kv2']],
    },
    stop: () => standIn.stop(),
  };
}

async function google(): Promise<Cloud> {
  const standIn = await GoogleStandIn.start();
  standIn.put('twice', 'one');
  standIn.put('twice', Buffer.from([0xff, 0]));
  return {
    env: standIn.env,
    provider: (stack) => standIn.provider(stack),
    stores: {
      google: {
        put: async (name, value) => standIn.put(name, value),
        get: async (name) => standIn.get(name),
        source: (name) => SecretValue.gcpSecretManager(name),
        reference: (name) => `ref+gcpsecrets://${PROJECT}/${name}#/inner`,
        destination: (name) => SecretDestination.gcpSecretManager(name),
        module: (name) => ({ source: 'gcp-secret-manager', variables: { secret_id: name, project: PROJECT } }),
        follows: true,
        canOverwrite: true,
        exists: /Error 409/,
        missing: /secrets\/nowhere\] not found/,
      },
    },
    extras: {
      good: { pinned: [SecretValue.gcpSecretManager('twice', { version: '1' }), 'one'] },
      bad: [[SecretValue.gcpSecretManager('twice'), 'the Google secret twice does not decode to UTF-8']],
    },
    stop: () => standIn.stop(),
  };
}

export const CLOUDS = { aws, azure, google };
