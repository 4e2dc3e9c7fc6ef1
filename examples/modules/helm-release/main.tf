# Set KUBE_CONFIG_PATH to name the cluster.
provider "helm" {}

module "shop" {
  source    = "../../../modules/helm-release"
  name      = "shop"
  namespace = "prod"
  chart     = "../../charts/shop"
  wait      = false

  values = {
    replicas = 2
    db       = { password = "{{secret:db}}" }
  }
  secrets  = { db = var.db_password }
  revision = 1
}
