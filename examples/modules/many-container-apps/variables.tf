variable "resource_group_id" {
  description = "The resource ID of the group for the apps and their identity."
  type        = string
}

variable "environment_id" {
  description = "The resource ID of the Container Apps environment."
  type        = string
}

variable "vault_id" {
  description = "The resource ID of the vault, whose secrets start with Shared--, Web--, Api--, Worker-- or Migrate--."
  type        = string
}

variable "wait_seconds" {
  description = "How long the grants take to act."
  type        = number
  default     = 120
}
