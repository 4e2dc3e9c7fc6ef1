variable "git_token" {
  description = "A token that can read the repository."
  type        = string
  ephemeral   = true
  sensitive   = true
}
