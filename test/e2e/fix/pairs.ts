// The hand-written form of each source and each sink, and how to look at it without Terraform.
import { echoed } from '../../helm/echo';
import type { Vault } from '../../support/azure';
import type { Cluster } from '../../support/cluster';
import type { GoogleStandIn } from '../../support/google';
import type { Moto } from '../../support/moto';
import type { VaultServer } from '../../support/vault';
import type { HandWritten } from './support';

export interface Servers {
  workspace: HandWritten;
  cluster: Cluster;
  vault: VaultServer;
  moto: Moto;
  google: GoogleStandIn;
  keyVault: Vault;
}

interface Source {
  code: string;
  value: string;
  put(servers: Servers, value: string): unknown;
}

export const SOURCES: Record<string, Source> = {
  variable: {
    code: 'variable "password" {\n  type      = string\n  sensitive = true\n}',
    value: 'var.password',
    put: ({ workspace }, value) => (workspace.variables.password = value),
  },
  file: {
    code: '',
    value: 'file("${path.module}/api.key")',
    put: ({ workspace }, value) => workspace.write('api.key', value),
  },
  vault: {
    code: 'data "vault_kv_secret_v2" "db" {\n  mount = "secret"\n  name  = "db"\n}',
    value: 'data.vault_kv_secret_v2.db.data["password"]',
    put: ({ vault }, password) => vault.put('secret/db', { password, port: 5432 }),
  },
  secretsmanager: {
    code: 'data "aws_secretsmanager_secret_version" "db" {\n  secret_id = "db"\n}',
    value: 'jsondecode(data.aws_secretsmanager_secret_version.db.secret_string)["password"]',
    put: ({ moto }, password) => moto.putSecret('db', JSON.stringify({ password })),
  },
  ssm: {
    code: 'data "aws_ssm_parameter" "db" {\n  name = "/db/password"\n}',
    value: 'data.aws_ssm_parameter.db.value',
    put: ({ moto }, value) => moto.putParameter('/db/password', value),
  },
  keyvault: {
    code: 'data "azurerm_key_vault_secret" "db" {\n  name         = "db-password"\n  key_vault_id = local.vault_id\n}',
    value: 'data.azurerm_key_vault_secret.db.value',
    put: ({ keyVault }, value) => keyVault.set('db-password', value),
  },
  google: {
    code: 'data "google_secret_manager_secret_version" "db" {\n  secret = "db"\n}',
    value: 'data.google_secret_manager_secret_version.db.secret_data',
    put: ({ google }, value) => google.put('db', value),
  },
};

interface Sink {
  code(name: string, value: string): string;
  /** Each copy of the secret that it holds. */
  get(servers: Servers, name: string): Promise<unknown[]>;
}

export const STORES: Record<string, Sink> = {
  vault: {
    code: (name, value) => `resource "vault_kv_secret_v2" "${name}" {
  mount     = "secret"
  name      = "${name}"
  data_json = jsonencode({ user = "app", password = ${value} })
}`,
    get: async ({ vault }, name) => [(await vault.get(`secret/${name}`))?.password],
  },
  secretsmanager: {
    code: (name, value) => `resource "aws_secretsmanager_secret" "${name}" {
  name = "${name}"
}

resource "aws_secretsmanager_secret_version" "${name}" {
  secret_id     = aws_secretsmanager_secret.${name}.id
  secret_string = ${value}
}`,
    get: async ({ moto }, name) => [await moto.getSecret(name)],
  },
  ssm: {
    code: (name, value) => `resource "aws_ssm_parameter" "${name}" {
  name  = "/${name}/password"
  type  = "SecureString"
  value = ${value}
}`,
    get: async ({ moto }, name) => [await moto.getParameter(`/${name}/password`)],
  },
  keyvault: {
    code: (name, value) => `resource "azurerm_key_vault_secret" "${name}" {
  name         = "${name}-password"
  key_vault_id = local.vault_id
  value        = ${value}
}`,
    get: async ({ keyVault }, name) => [keyVault.get(`${name}-password`)?.value],
  },
  google: {
    code: (name, value) => `resource "google_secret_manager_secret" "${name}" {
  secret_id = "${name}"

  replication {
    auto {}
  }
}

resource "google_secret_manager_secret_version" "${name}" {
  secret      = google_secret_manager_secret.${name}.id
  secret_data = ${value}
}`,
    get: async ({ google }, name) => [google.get(name)],
  },
};

export const CONSUMERS: Record<string, Sink> = {
  secret: {
    code: (name, value) => `resource "kubernetes_secret_v1" "${name}" {
  metadata {
    name = "${name}"
  }

  type = "kubernetes.io/dockerconfigjson"
  data = {
    password            = ${value}
    ".dockerconfigjson" = jsonencode({ auths = { "ghcr.io" = { username = "ci", password = ${value} } } })
  }
}`,
    async get({ cluster }, name) {
      const data = await cluster.secretData(name);
      return [data.password, JSON.parse(data['.dockerconfigjson']!).auths['ghcr.io'].password];
    },
  },
  helm: {
    code: (name, value) => `resource "helm_release" "${name}" {
  name  = "${name}-chart"
  chart = "./chart"
  wait  = false

  values        = [yamlencode({ replicas = 2, db = { password = ${value} } })]
  set           = [{ name = "user", value = "app" }, { name = "adminPassword", value = ${value} }]
  set_sensitive = [{ name = "apiToken", value = ${value} }]
}`,
    async get({ cluster }, name) {
      const { db, adminPassword, apiToken, ...plain } = await echoed(cluster, `${name}-chart`);
      expect(plain).toEqual({ replicas: 2, user: 'app' });
      return [db.password, adminPassword, apiToken];
    },
  },
};

export const role = (name: string, value: string) => `resource "postgresql_role" "${name}" {
  name     = "${name}"
  login    = true
  password = ${value}
}`;
