# Moves a variable of an app that something else owns from a plain secret to a Key Vault reference.

provider "azapi" {}

module "secrets" {
  source = "../../../modules/container-app-secrets-patch"

  app_id   = var.app_id
  identity = var.identity_id
  secrets  = { db-password = "https://kv1.vault.azure.net/secrets/db" }
  env      = { main = { DB_PASSWORD = "db-password" } }
  remove   = ["old-password"]
}
