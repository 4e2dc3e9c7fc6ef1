variable "controller_token" {
  description = "The bearer token of the user that the controller acts as."
  type        = string
  ephemeral   = true
  sensitive   = true
}
