variable "gcr_key" {
  description = "The service account's JSON key."
  type        = string
  ephemeral   = true
  sensitive   = true
}
