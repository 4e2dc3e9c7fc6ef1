# Set KUBE_CONFIG_PATH to name the cluster.
provider "kubernetes" {}

module "token" {
  source    = "../../../modules/token-file"
  name      = "controller-token"
  namespace = "kubeless"
  token     = var.controller_token
  revision  = 1
  env       = "KUBELESS_TOKEN_FILE_PATH"
}

resource "kubernetes_deployment_v1" "controller" {
  wait_for_rollout = false

  metadata {
    name      = "kubeless-controller-manager"
    namespace = "kubeless"
  }

  spec {
    selector {
      match_labels = { kubeless = "controller" }
    }

    template {
      metadata {
        labels      = { kubeless = "controller" }
        annotations = module.token.pod_annotations
      }

      spec {
        container {
          name  = "controller"
          image = "kubeless/function-controller:v1.0.8"

          env {
            name  = module.token.env[0].name
            value = module.token.env[0].value
          }

          volume_mount {
            name       = module.token.volume_mounts[0].name
            mount_path = module.token.volume_mounts[0].mountPath
            read_only  = true
          }
        }

        volume {
          name = module.token.volumes[0].name

          secret {
            secret_name  = module.token.volumes[0].secret.secretName
            default_mode = "0444"
          }
        }
      }
    }
  }
}
