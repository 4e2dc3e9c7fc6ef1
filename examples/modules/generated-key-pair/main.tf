# Set VAULT_ADDR and VAULT_TOKEN to name the Vault, and KUBE_CONFIG_PATH to name the cluster.
provider "vault" {}

provider "kubernetes" {}

module "login" {
  source       = "../../../modules/generated-secret"
  mount        = "secret"
  path         = "dashboard/login"
  fixed_fields = { user = "admin" }
  revision     = 1

  fields = {
    password = { type = "password" }
    hash     = { type = "bcrypt", of = "password" }
    session  = { type = "hex", length = 32 }
  }
}

module "deploy_key" {
  source      = "../../../modules/generated-key-pair"
  mount       = "secret"
  path        = "dashboard/ssh"
  public_path = "dashboard/ssh-public"
  field       = "key"
  revision    = 1
}

module "dashboard" {
  source      = "../../../modules/kubernetes-secret"
  name        = "dashboard"
  namespaces  = ["prod"]
  secret_keys = ["htpasswd", "session", "id_ed25519"]
  revision    = module.login.revision + module.deploy_key.revision

  secret_data = {
    htpasswd   = "admin:${module.login.values.hash}"
    session    = module.login.values.session
    id_ed25519 = module.deploy_key.private_key
  }
}
