variable "resource_group_name" {
  description = "The resource group of the app and its identity."
  type        = string
}

variable "environment_id" {
  description = "The resource ID of the Container Apps environment."
  type        = string
}

variable "vault_id" {
  description = "The resource ID of the vault."
  type        = string
}

variable "vault_uri" {
  description = "The URL of the vault, which holds a secret named db."
  type        = string
}

variable "wait_seconds" {
  description = "How long the grant takes to act."
  type        = number
  default     = 120
}
