variable "app_id" {
  description = "The resource ID of the Container App or job."
  type        = string
}

variable "identity_id" {
  description = "The resource ID of an identity that the app has, and that may read the secret."
  type        = string
}

variable "vault_id" {
  description = "The resource ID of the vault kv1."
  type        = string
}
