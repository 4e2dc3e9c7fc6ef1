output "authorized_key" {
  description = "The line for authorized_keys."
  value       = module.deploy_key.public_key
}
