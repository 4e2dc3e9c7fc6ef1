# Set VAULT_ADDR and VAULT_TOKEN to name the Vault, and KUBE_CONFIG_PATH to name the cluster.
provider "vault" {}

provider "kubernetes" {}

module "password" {
  source    = "../../../modules/generated-secret"
  mount     = "secret"
  path      = "db"
  field     = "password"
  generator = { length = 32 }
  revision  = var.password_revision
}

module "db" {
  source      = "../../../modules/kubernetes-secret"
  name        = "db"
  namespaces  = ["prod"]
  secret_keys = ["password"]
  secret_data = { password = module.password.value }
  revision    = module.password.revision
}
