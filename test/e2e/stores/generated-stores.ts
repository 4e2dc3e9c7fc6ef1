import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import type { TerraformStack } from 'cdktf';
import { SecretDestination } from 'cdktf-secrets/stores';
import { AzureStandIn } from '../../support/azure';
import { Cluster } from '../../support/cluster';
import { GoogleStandIn } from '../../support/google';
import { INFISICAL_PROJECT, InfisicalStandIn } from '../../support/infisical';
import { Moto } from '../../support/moto';
import type { VaultServer } from '../../support/vault';
import type { Workspace } from '../../support/workspace';

/** A store that a value is generated into, by the entry's name. */
export interface Store {
  /** The resource that sends the value. */
  type: string;
  destination(name: string): SecretDestination;
  module(name: string): [folder: string, variables: object];
  get(name: string): Promise<string | undefined>;
  /** Whether it keeps a secret and its versions apart. */
  hasVersions?: boolean;
  /** What comes of `overwrite` after a lost state, where the store allows it. */
  withoutState?: 'plan' | 'apply' | 'kept';
  /** Where a write cannot find its entry in place: the ID to import it by. */
  importId?(name: string): string;
}

export interface Stores {
  env: Record<string, string>;
  providers(stack: TerraformStack): unknown;
  stores: Record<string, Store>;
  cluster?: Cluster;
  stop?(): Promise<unknown>;
}

export async function vaultAndCluster(vault: VaultServer): Promise<Stores> {
  const cluster = await Cluster.start();
  return {
    cluster,
    env: {},
    providers: (stack) => cluster.provider(stack),
    stores: {
      vault: {
        type: 'vault_kv_secret_v2',
        withoutState: 'kept',
        destination: (path) => SecretDestination.vault({ mount: 'secret', path, field: 'password' }),
        module: (path) => ['.', { mount: 'secret', path, field: 'password' }],
        get: async (path) => (await vault.get(`secret/${path}`))?.password,
      },
      kubernetes: {
        type: 'kubernetes_secret_v1',
        destination: (name) => SecretDestination.kubernetes({ name, key: 'password' }),
        module: (name) => ['kubernetes', { name, key: 'password' }],
        get: async (name) => (await cluster.secretData(name)).password,
      },
    },
  };
}

export async function clouds() {
  const [moto, azure, google] = await Promise.all([Moto.start(), AzureStandIn.start(), GoogleStandIn.start()]);
  // Only a read of the version that was written finds the new value.
  google.lags = true;
  const keyVault = azure.directory.addVault('kv1');
  const stores: Record<string, Store> = {
    secretsmanager: {
      type: 'aws_secretsmanager_secret_version',
      withoutState: 'apply',
      destination: (name) => SecretDestination.awsSecretsManager(name),
      module: (name) => ['aws-secrets-manager', { name }],
      get: (name) => moto.getSecret(name),
      hasVersions: true,
    },
    ssm: {
      type: 'aws_ssm_parameter',
      withoutState: 'plan',
      destination: (name) => SecretDestination.awsSsm(`/app/${name}`),
      module: (name) => ['aws-ssm', { name: `/app/${name}` }],
      get: (name) => moto.getParameter(`/app/${name}`),
    },
    keyvault: {
      type: 'azurerm_key_vault_secret',
      destination: (name) => SecretDestination.keyVault({ vaultId: keyVault.id, name }),
      module: (name) => ['key-vault', { vault_id: keyVault.id, name }],
      get: async (name) => keyVault.get(name)?.value,
      importId: (name) => `${keyVault.url(name)}/${keyVault.get(name)!.version}`,
    },
    google: {
      type: 'google_secret_manager_secret_version',
      withoutState: 'plan',
      destination: (name) => SecretDestination.gcpSecretManager(name),
      module: (name) => ['gcp-secret-manager', { secret_id: name }],
      get: async (name) => (google.catchUp(), google.get(name)),
      hasVersions: true,
    },
  };
  return {
    stores,
    env: azure.env,
    providers: (stack: TerraformStack) => [
      moto.provider(stack),
      google.provider(stack),
      new AzurermProvider(stack, 'azurerm', { features: [{}] }),
    ],
    stop: () => Promise.all([azure.stop(), google.stop()]),
  };
}

export async function infisical(): Promise<Stores> {
  const standIn = await InfisicalStandIn.start();
  const { projectId, environment } = INFISICAL_PROJECT;
  return {
    env: standIn.env,
    providers: (stack) => standIn.provider(stack),
    stores: {
      infisical: {
        type: 'infisical_secret',
        destination: (name) => SecretDestination.infisical({ ...INFISICAL_PROJECT, name }),
        module: (name) => ['infisical', { name, project_id: projectId, environment }],
        get: async (name) => standIn.get(`/${name}`),
        importId: (name) => `write-only:${projectId}:${environment}:/:${name}`,
      },
    },
    stop: () => standIn.stop(),
  };
}

/** What happens to a state file. */
export function stateOf({ dir }: Workspace) {
  const path = join(dir, 'terraform.tfstate');
  return {
    copy: () => readFileSync(path, 'utf8'),
    restore: (text: string) => writeFileSync(path, text),
    lose: () => [path, `${path}.backup`].forEach((file) => rmSync(file, { force: true })),
  };
}

/** The address of the resource of a construct or a module call that has this name in the recipe. */
export function addressOf(workspace: Workspace, owner: string, name: string): string {
  const found = workspace
    .state()
    .resources.find((each: any) =>
      each.module ? each.module === `module.${owner}` && each.name === name : each.name.startsWith(`${owner}_${name}_`),
    );
  return `${found.module ? `${found.module}.` : ''}${found.type}.${found.name}`;
}

/** The output of a plan that must fail, on one line. */
export async function refusedPlan(workspace: Workspace, ...args: string[]): Promise<string> {
  const { code, output } = await workspace.terraform('plan', ...args);
  expect(code).toBe(1);
  return output.replace(/\s+/g, ' ');
}
