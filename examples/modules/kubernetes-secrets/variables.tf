variable "apps" {
  description = "Each gets a Secret of its name, from the entry secret/apps/NAME in Vault."
  type        = set(string)
  default     = ["orders", "billing"]
}

variable "namespace" {
  description = "The namespace of the Secrets."
  type        = string
  default     = "prod"
}
