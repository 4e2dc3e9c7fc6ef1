terraform {
  required_version = ">= 1.11"

  required_providers {
    kubernetes = {
      source  = "hashicorp/kubernetes"
      version = ">= 2.38.0, < 4.0.0"
    }
    postgresql = {
      source  = "cyrilgdn/postgresql"
      version = ">= 1.26.0, < 2.0.0"
    }
    vault = {
      source  = "hashicorp/vault"
      version = ">= 5.9.0, < 6.0.0"
    }
  }
}
