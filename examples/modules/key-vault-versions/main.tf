# Each apply gives the app the latest version of a secret that someone else rotates.

provider "azapi" {}

locals {
  secrets = { db-password = "https://kv1.vault.azure.net/secrets/db" }
}

module "latest" {
  source = "../../../modules/key-vault-versions"

  secrets  = local.secrets
  vault_id = var.vault_id
}

module "secrets" {
  source = "../../../modules/container-app-secrets-patch"

  app_id          = var.app_id
  identity        = var.identity_id
  secrets         = local.secrets
  secret_versions = module.latest.versions
  env             = { main = { DB_PASSWORD = "db-password" } }
}
