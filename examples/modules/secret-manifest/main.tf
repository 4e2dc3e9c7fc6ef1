# Set KUBE_CONFIG_PATH to name the cluster.
provider "helm" {}

module "repository" {
  source    = "../../../modules/secret-manifest"
  name      = "shop-repository"
  namespace = "argocd"

  manifests = [{
    apiVersion = "v1"
    kind       = "Secret"
    metadata = {
      name   = "shop-repository"
      labels = { "argocd.argoproj.io/secret-type" = "repository" }
    }
    stringData = {
      url      = "https://git.example.com/shop.git"
      username = "argocd"
      password = "{{secret:token}}"
    }
  }]
  secrets  = { token = var.git_token }
  revision = 1
}
