# A new Container App that reads a Key Vault secret: identity, grant, wait and app in one apply.

provider "azurerm" {
  features {}
}

module "secrets" {
  source = "../../../modules/container-app-secrets"

  secrets    = { db-password = "${var.vault_uri}/secrets/db" }
  containers = ["main"]
  env        = { main = { DB_PASSWORD = "db-password" } }

  new_identity = { name = "shop", resource_group_name = var.resource_group_name, location = "westeurope" }
  vault_id     = var.vault_id
  access       = { wait_seconds = var.wait_seconds }
}

resource "azurerm_container_app" "shop" {
  name                         = "shop"
  resource_group_name          = var.resource_group_name
  container_app_environment_id = var.environment_id
  revision_mode                = "Single"

  identity {
    type         = module.secrets.identity_type
    identity_ids = module.secrets.identity_ids
  }

  dynamic "secret" {
    for_each = module.secrets.secrets

    content {
      name                = secret.value.name
      key_vault_secret_id = secret.value.key_vault_secret_id
      identity            = secret.value.identity
    }
  }

  template {
    container {
      name   = "main"
      image  = "ghcr.io/example/shop:1"
      cpu    = 0.25
      memory = "0.5Gi"

      dynamic "env" {
        for_each = module.secrets.env["main"]

        content {
          name        = env.value.name
          secret_name = env.value.secret_name
        }
      }
    }
  }
}
