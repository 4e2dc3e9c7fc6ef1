# Set KUBE_CONFIG_PATH to name the cluster.
provider "kubernetes" {}

module "db" {
  source      = "../../../modules/kubernetes-secret"
  name        = "db"
  namespaces  = ["prod"]
  plain_data  = { user = "app" }
  secret_keys = ["password"]
  secret_data = { password = var.db_password }
  revision    = 1
}

# A key for each variable of a .env file. The text may as well be a JSON object: leave out the format.
module "env" {
  source           = "../../../modules/kubernetes-secret"
  name             = "env"
  namespaces       = ["prod"]
  data_from        = { app = { format = "dotenv", except = ["ADMIN_TOKEN"] } }
  secret_documents = { app = var.dotenv }
  revision         = 1
}
