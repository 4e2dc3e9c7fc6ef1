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
