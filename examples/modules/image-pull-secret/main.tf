# Set KUBE_CONFIG_PATH to name the cluster.
provider "kubernetes" {}

module "pull" {
  source     = "../../../modules/image-pull-secret"
  name       = "regcred"
  namespaces = ["staging", "prod"]
  registries = { "https://gcr.io" = { username = "_json_key", email = "ci@example.com" } }
  passwords  = { "https://gcr.io" = var.gcr_key }
  revision   = 1
}

resource "kubernetes_service_account_v1" "app" {
  metadata {
    name      = "app"
    namespace = "prod"
  }

  image_pull_secret {
    name = module.pull.name
  }
}
