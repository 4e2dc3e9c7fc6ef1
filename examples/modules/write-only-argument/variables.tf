variable "password_revision" {
  description = "Raise it to make a new password."
  type        = number
  default     = 1
}
