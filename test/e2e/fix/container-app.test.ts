import { AzureStandIn, ENVIRONMENT_ID } from '../../support/azure';
import { suite } from '../../support/tools';
import { HandWritten } from './support';

const app = (name: string, secrets: string) => `resource "azurerm_container_app" "${name}" {
  name                         = "${name}"
  resource_group_name          = "rg"
  container_app_environment_id = "${ENVIRONMENT_ID}"
  revision_mode                = "Single"

  identity {
    type         = "UserAssigned"
    identity_ids = [local.identity]
  }

${secrets}

  template {
    container {
      name   = "main"
      image  = "main:1"
      cpu    = 0.25
      memory = "0.5Gi"
    }
  }
}
`;

const secret = (name: string, value: string) => `  secret {\n    name  = "${name}"\n    value = ${value}\n  }`;

const configuration = (vault: string, identity: string) => `provider "azurerm" {
  features {}
}

locals {
  vault    = "${vault}"
  identity = "${identity}"
  api      = data.azurerm_key_vault_secret.api.value
}

data "azurerm_key_vault_secret" "db" {
  name         = "db-password"
  key_vault_id = local.vault
}

data "azurerm_key_vault_secret" "api" {
  name         = "api-key"
  key_vault_id = local.vault
}

data "azurerm_key_vault_secret" "all" {
  for_each = toset(["db-password", "api-key"])

  name         = each.value
  key_vault_id = local.vault
}

resource "random_password" "session" {
  length  = 24
  special = false
}

resource "azurerm_key_vault_secret" "session" {
  name         = "session-secret"
  key_vault_id = local.vault
  value        = random_password.session.result
}

${app('single', [secret('db', 'data.azurerm_key_vault_secret.db.value'), secret('api', 'local.api'), secret('session', 'random_password.session.result')].join('\n\n'))}
${app(
  'loop',
  `  dynamic "secret" {
    for_each = data.azurerm_key_vault_secret.all

    content {
      name  = secret.value.name
      value = secret.value.value
    }
  }`,
)}`;

suite('fix, on Container Apps', ['tools'], () => {
  let azure: AzureStandIn;
  beforeAll(async () => (azure = await AzureStandIn.start()));
  afterAll(() => azure.stop());

  test('secrets that Key Vault holds become references', async () => {
    const [vault, reader] = [azure.directory.addVault('kv1'), azure.directory.addIdentity('reader')];
    azure.directory.grant(reader.principalId, vault.id);
    vault.set('db-password', 'first-marker-db');
    vault.set('api-key', 'first-marker-api');
    const workspace = new HandWritten(azure.env).write('main.tf', configuration(vault.id, reader.id));
    const apps = () => ['single', 'loop'].map((name) => azure.apps.get(azure.apps.id(name))!);
    await workspace.succeed('apply', '-auto-approve');
    const before = apps().map(({ secretValues }) => secretValues);
    expect(before[1]).toEqual({ 'db-password': 'first-marker-db', 'api-key': 'first-marker-api' });

    await workspace.applyAsPrinted(await workspace.fix());
    expect(apps().map(({ secretValues }) => secretValues)).toEqual(before);
    expect(workspace.holders('first-marker-', before[0]!.session!)).toEqual([]);
    expect(await workspace.plan()).toEqual({});
    await workspace.expectClean();

    // Azure follows a URL without a version by itself.
    const urls = apps().flatMap(({ document }) =>
      document.properties.configuration.secrets.map((one) => one.keyVaultUrl),
    );
    expect(new Set(urls)).toEqual(new Set(['db-password', 'api-key', 'session-secret'].map((name) => vault.url(name))));
  });
});
