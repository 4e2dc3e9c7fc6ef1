# Set KUBE_CONFIG_PATH to name the cluster, and VAULT_ADDR and VAULT_TOKEN for Vault.
provider "kubernetes" {}

provider "vault" {
  skip_child_token = true
}

# The metadata holds the current version, and no value.
data "vault_kv_secret" "app" {
  for_each = var.apps

  path = "secret/metadata/apps/${each.key}"
}

locals {
  metadata = { for app, entry in data.vault_kv_secret.app : app => nonsensitive(entry.data) }
}

ephemeral "vault_kv_secret_v2" "app" {
  for_each = var.apps

  mount   = "secret"
  name    = "apps/${each.key}"
  version = local.metadata[each.key].current_version
}

module "secrets" {
  source  = "../../../modules/kubernetes-secrets"
  address = "module.secrets"

  secrets = {
    for app, metadata in local.metadata : "${var.namespace}/${app}" => {
      secret_keys = ["password"]
      # An entry that is removed and made again counts from 1 again, so its time of creation is here too.
      source   = "Vault secret/apps/${app} of ${substr(metadata.created_time, 0, 19)}"
      revision = metadata.current_version
    }
  }
  secret_data = {
    for app, entry in ephemeral.vault_kv_secret_v2.app : "${var.namespace}/${app}" => { password = entry.data.password }
  }
}
