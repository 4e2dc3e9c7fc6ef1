terraform {
  required_version = ">= 1.11"

  required_providers {
    kubernetes = {
      source  = "hashicorp/kubernetes"
      version = ">= 2.38.0, < 4.0.0"
    }
    vault = {
      source  = "hashicorp/vault"
      version = ">= 5.9.0, < 6.0.0"
    }
  }
}
