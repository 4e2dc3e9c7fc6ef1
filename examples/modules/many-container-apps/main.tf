provider "azurerm" {
  features {}
}

locals {
  apps = { web = "containerApps", api = "containerApps", worker = "containerApps", migrate = "jobs" }
  job  = { triggerType = "Manual", replicaTimeout = 600 }
}

# Each gets the secrets Shared--* and its own: Api--Db--Password becomes the variable Db__Password of api.
module "secrets" {
  source       = "../../../modules/container-app-secrets"
  vault_id     = var.vault_id
  env_from     = { for name in keys(local.apps) : name => [{ prefix = "Shared--" }, { prefix = "${name}--" }] }
  new_identity = { name = "shop", resource_group_name = basename(var.resource_group_id), location = "westeurope" }
  access       = { wait_seconds = var.wait_seconds }
}

resource "azapi_resource" "app" {
  for_each  = local.apps
  type      = "Microsoft.App/${each.value}@2025-07-01"
  name      = each.key
  parent_id = var.resource_group_id
  location  = "westeurope"

  identity {
    type         = module.secrets.identity_type
    identity_ids = module.secrets.identity_ids
  }

  body = {
    properties = {
      environmentId = var.environment_id
      configuration = merge(each.value == "jobs" ? local.job : null, { secrets = module.secrets.azapi[each.key].secrets })
      template = {
        containers = [{ name = each.key, image = "ghcr.io/example/${each.key}:1", env = module.secrets.azapi[each.key].env }]
      }
    }
  }
}
