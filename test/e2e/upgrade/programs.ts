import { join } from 'node:path';
import { ContainerApp } from '@cdktf/provider-azurerm/lib/container-app';
import { ENVIRONMENT_ID } from '../../support/azure';
import { INFISICAL_PROJECT } from '../../support/infisical';
import { ROOT } from '../../support/tools';
import { Fn, TerraformVariable, type TerraformStack } from 'cdktf';

// Programs as a user of the release wrote them. They never change: later releases must run them as they are.

const CHART = join(ROOT, 'examples', 'charts', 'shop');

export interface Azure {
  vaultId: string;
  vaultUri: string;
  identity: string;
}

export function clusterConstructs(lib: any, stack: TerraformStack, revision: number, file: string) {
  const { SecretValue, SecretDestination } = lib;
  const given = SecretValue.variable('secret', { revision });
  const stored = SecretValue.vault({ mount: 'secret', path: 'source', field: 'password' });
  const { value: made } = new lib.GeneratedSecret(stack, 'made', {
    destination: SecretDestination.vault({ mount: 'secret', path: 'made', field: 'password' }),
    revision,
  });
  new lib.GeneratedSecret(stack, 'made-here', {
    destination: SecretDestination.kubernetes({ name: 'made-here', key: 'id' }),
    generator: lib.Generator.uuid(),
    revision,
  });
  new lib.PushSecret(stack, 'pushed', {
    destination: SecretDestination.vault({ mount: 'secret', path: 'pushed' }),
    values: { given, user: 'app' },
  });
  const url = SecretValue.concat('db://', stored.urlEncoded());
  new lib.KubernetesSecret(stack, 'opaque', { name: 'opaque', data: { given, stored, made, url, user: 'app' } });
  new lib.KubernetesSecret(stack, 'file', { name: 'file', data: { given: SecretValue.file(file, { revision }) } });
  new lib.BasicAuthSecret(stack, 'frozen', { name: 'frozen', immutable: true, username: 'app', password: given });
  const registries = [{ server: 'ghcr.io', username: 'app', password: given }];
  new lib.ImagePullSecret(stack, 'pull', { name: 'pull', namespaces: ['default', 'prod'], registries });
  new lib.TokenFile(stack, 'token', { name: 'token', token: given }).podEntries({ mode: lib.TokenMode.KUBECONFIG });
  new lib.HelmRelease(stack, 'shop', { name: 'shop', chart: CHART, wait: false, values: { db: { password: given } } });
  new lib.SecretManifest(stack, 'manifest', {
    name: 'manifest',
    manifests: [{ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'manifest' }, stringData: { given } }],
  });
  new lib.InfisicalPushSecret(stack, 'operator', {
    name: 'operator',
    source: { name: 'opaque' },
    projectId: 'project',
    environment: 'prod',
    auth: lib.InfisicalAuth.universal({ clientId: 'app', clientSecret: given }),
    updatePolicy: lib.InfisicalUpdatePolicy.REPLACE,
    deletionPolicy: lib.InfisicalDeletionPolicy.NONE,
  });
}

/** State keeps which parts of an argument are sensitive, and a change to that plans an update. */
export function tokenConstructs(lib: any, stack: TerraformStack) {
  const { SecretValue, SecretDestination } = lib;
  const input = (id: string, value: unknown, sensitive = true) =>
    new TerraformVariable(stack, id, { default: value, sensitive });
  const [text, map] = [input('text', 'text').stringValue, input('map', { a: { b: 'c' } }).value];
  const [open, namespaces] = [input('open', 'open', false).stringValue, input('list', ['default'], false).listValue];
  const given = SecretValue.variable('secret', { revision: 1 });
  const token = SecretValue.fromToken(text);
  const pinned = SecretValue.vault({ mount: 'secret', path: 'source', field: 'password', version: 1 });
  const data = { given, token, pinned, text, open, joined: SecretValue.concat(text, ':', given.trimmed()) };
  new lib.KubernetesSecret(stack, 'tokens', { name: open, namespaces, labels: { open }, data });
  new lib.KubernetesSecret(stack, 'frozen-tokens', { name: 'frozen', immutable: true, data: { given, open } });
  new lib.ImagePullSecret(stack, 'pull-tokens', {
    name: 'pull',
    registries: [{ server: open, username: text, email: open, password: token }],
  });
  new lib.PushSecret(stack, 'pushed-tokens', {
    destination: SecretDestination.vault({ mount: 'secret', path: open }),
    values: data,
  });
  for (const [name, list] of Object.entries({ map: [map, given], constant: [Fn.upper('a'), token] })) {
    const values = { db: { password: given }, list };
    new lib.HelmRelease(stack, `chart-${name}`, {
      name,
      chart: CHART,
      namespace: name,
      createNamespace: true,
      wait: false,
      values,
    });
  }
  new lib.SecretManifest(stack, 'manifest-tokens', {
    name: 'manifest',
    manifests: [
      { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'manifest', labels: { open } }, stringData: data },
    ],
  });
}

export function clusterModules(modules: string, revision: number) {
  const call = (name: string, inputs: object) => ({ source: `./${modules}/${name}`, revision, ...inputs });
  const given = '${var.secret}';
  const secrets = { given };
  const stringData = { given: '{{secret:given}}' };
  return {
    variable: { secret: { type: 'string', ephemeral: true } },
    module: {
      made: call('generated-secret', { mount: 'secret', path: 'made', field: 'password' }),
      made_here: call('generated-secret/kubernetes', { name: 'made-here', key: 'id', generator: { type: 'uuid' } }),
      opaque: call('kubernetes-secret', {
        name: 'opaque',
        plain_data: { user: 'app' },
        secret_keys: ['given', 'made'],
        secret_data: { given, made: '${module.made.value}' },
        revision: '${module.made.revision}',
      }),
      marked: call('kubernetes-secret', {
        name: 'marked',
        plain_data: { user: '${sensitive("app")}', host: 'db' },
        secret_keys: ['given'],
        secret_data: secrets,
      }),
      frozen: call('kubernetes-secret/immutable', {
        name: 'frozen',
        secret_keys: ['password'],
        secret_data: { password: given },
      }),
      pull: call('image-pull-secret', {
        name: 'pull',
        namespaces: ['default', 'prod'],
        registries: { 'ghcr.io': { username: 'app' } },
        passwords: { 'ghcr.io': given },
      }),
      token: call('token-file', { name: 'token', token: given, env: 'TOKEN_FILE' }),
      shop: call('helm-release', {
        name: 'shop',
        chart: CHART,
        wait: false,
        values: { db: { password: '{{secret:given}}' } },
        secrets,
      }),
      // State notes which parts of set_wo are sensitive.
      hidden: call('helm-release', {
        name: 'hidden',
        chart: CHART,
        wait: false,
        values: { db: { password: '{{secret:given}}' }, list: ['{{secret:given}}', 1], user: '${sensitive("app")}' },
        secrets,
      }),
      manifest: call('secret-manifest', {
        name: 'manifest',
        manifests: [{ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'manifest' }, stringData }],
        secrets,
      }),
    },
  };
}

const APP = { name: 'shop', image: 'shop:1', cpu: 0.25, memory: '0.5Gi' };

export function cloudConstructs(lib: any, stack: TerraformStack, revision: number, azure: Azure) {
  const { SecretValue, SecretDestination } = lib;
  const { vaultId, vaultUri, identity } = azure;
  const destinations = (name: string) => ({
    secretsmanager: SecretDestination.awsSecretsManager(name),
    ssm: SecretDestination.awsSsm(`/${name}`),
    keyvault: SecretDestination.keyVault({ vaultId, name }),
    google: SecretDestination.gcpSecretManager(name),
  });
  const values: Record<string, unknown> = {
    'source-secretsmanager': SecretValue.awsSecretsManager('source'),
    'source-ssm': SecretValue.awsSsm('/source', { revision }),
    'source-keyvault': SecretValue.keyVault({ vaultId, name: 'source', revision }),
    'source-google': SecretValue.gcpSecretManager('source'),
  };
  for (const [id, destination] of Object.entries(destinations('made'))) {
    values[id] = new lib.GeneratedSecret(stack, `made-${id}`, { destination, revision }).value;
  }
  for (const [id, destination] of Object.entries(destinations('pushed'))) {
    new lib.PushSecret(stack, `pushed-${id}`, { destination, values });
  }
  const app = new ContainerApp(stack, 'app', {
    name: 'shop',
    resourceGroupName: 'rg',
    containerAppEnvironmentId: ENVIRONMENT_ID,
    revisionMode: 'Single',
    template: { container: [APP] },
  });
  new lib.ContainerAppSecrets(stack, 'secrets', {
    app,
    identity,
    vaultId,
    secrets: { db: lib.KeyVaultReference.fromVault(vaultUri, 'source') },
    env: { shop: { DB: 'db' } },
    access: { waitSeconds: 1 },
  });
}

export function cloudModules(modules: string, revision: number, { vaultId, vaultUri, identity }: Azure) {
  const made = (store: string, inputs: object) => ({
    source: `./${modules}/generated-secret/${store}`,
    revision,
    ...inputs,
  });
  const dynamic = (collection: string, label: string, ...names: string[]) => ({
    [label]: {
      for_each: `\${module.secrets.${collection}}`,
      content: Object.fromEntries(names.map((name) => [name, `\${${label}.value.${name}}`])),
    },
  });
  return {
    module: {
      secretsmanager: made('aws-secrets-manager', { name: 'made' }),
      ssm: made('aws-ssm', { name: '/made' }),
      keyvault: made('key-vault', { vault_id: vaultId, name: 'made' }),
      google: made('gcp-secret-manager', { secret_id: 'made' }),
      secrets: {
        source: `./${modules}/container-app-secrets`,
        identity,
        vault_id: vaultId,
        secrets: { db: `${vaultUri}secrets/source` },
        containers: ['shop'],
        env: { shop: { DB: 'db' } },
        access: { wait_seconds: 1 },
      },
    },
    resource: {
      azurerm_container_app: {
        shop: {
          name: 'shop',
          resource_group_name: 'rg',
          container_app_environment_id: ENVIRONMENT_ID,
          revision_mode: 'Single',
          identity: { type: '${module.secrets.identity_type}', identity_ids: '${module.secrets.identity_ids}' },
          dynamic: dynamic('secrets', 'secret', 'name', 'key_vault_secret_id', 'identity'),
          template: { container: { ...APP, dynamic: dynamic('env.shop', 'env', 'name', 'secret_name') } },
        },
      },
    },
  };
}

export function infisicalConstructs(lib: any, stack: TerraformStack, revision: number) {
  const at = (name?: string) => lib.SecretDestination.infisical({ ...INFISICAL_PROJECT, name });
  const source = lib.SecretValue.infisical({ ...INFISICAL_PROJECT, name: 'SOURCE' });
  const { value } = new lib.GeneratedSecret(stack, 'made', { destination: at('MADE'), revision });
  new lib.PushSecret(stack, 'one', { destination: at('ONE'), value });
  new lib.PushSecret(stack, 'folder', { destination: at(), values: { COPY: source, USER: 'app' } });
}

export function infisicalModule(modules: string, revision: number) {
  const { projectId, environment } = INFISICAL_PROJECT;
  const inputs = { name: 'MADE', project_id: projectId, environment, revision };
  return { module: { made: { source: `./${modules}/generated-secret/infisical`, ...inputs } } };
}

export function patchConstruct(lib: any, stack: TerraformStack, appId: string, identity: string, url: string) {
  new lib.AzapiProvider(stack, 'azapi', {});
  const secrets = { db: lib.KeyVaultReference.fromUrl(url) };
  const env = { main: { LEGACY: 'db' } };
  new lib.ContainerAppSecretsPatch(stack, 'patch', { appId, identity, secrets, env, remove: ['legacy'] });
}

export function patchModule(modules: string, appId: string, identity: string, url: string) {
  const inputs = { app_id: appId, identity, secrets: { db: url }, env: { main: { LEGACY: 'db' } }, remove: ['legacy'] };
  return { module: { patch: { source: `./${modules}/container-app-secrets-patch`, ...inputs } } };
}
