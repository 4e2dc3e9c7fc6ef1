# Set VAULT_ADDR, VAULT_TOKEN, KUBE_CONFIG_PATH, PGHOST, PGUSER and PGPASSWORD to deploy it.
provider "vault" {}

provider "postgresql" {}

provider "kubernetes" {}

module "generated" {
  source   = "../../../modules/generated-secret"
  mount    = "secret"
  path     = "orders/db"
  field    = "password"
  revision = var.password_revision
}

module "password" {
  source   = "../../../modules/write-only-argument"
  address  = "module.password"
  value    = module.generated.value
  revision = module.generated.revision

  resource         = "postgresql_role.orders"
  resource_id      = postgresql_role.orders.id
  accepted_version = postgresql_role.orders.password_wo_version
}

resource "postgresql_role" "orders" {
  name                = "orders"
  login               = true
  password_wo         = module.password.argument
  password_wo_version = module.password.argument_version
}

# It takes the password from module.password, so the pods get it only once the database has it.
module "db" {
  source      = "../../../modules/kubernetes-secret"
  name        = "orders-db"
  namespaces  = ["prod"]
  plain_data  = { username = "orders" }
  secret_keys = ["password"]
  secret_data = { password = module.password.value }
  revision    = module.password.revision
}
