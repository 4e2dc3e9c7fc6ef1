# The other ends of the supported ranges. A representative part of the tests runs on these too.
name: cdktf-secrets-compat
channels:
  - conda-forge
  - nodefaults
dependencies:
  - terraform=1.11.2
  - terraform-provider-kubernetes=3.1.0
  - terraform-provider-azurerm=4.59.0
