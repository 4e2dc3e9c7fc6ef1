variable "db_password" {
  description = "The database password."
  type        = string
  ephemeral   = true
  sensitive   = true
}

variable "dotenv" {
  description = "The text of a .env file."
  type        = string
  ephemeral   = true
  sensitive   = true
}
