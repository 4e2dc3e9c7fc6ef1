# The real tools that `npm test` drives. It installs them into .tools/.
name: cdktf-secrets
channels:
  - conda-forge
  - nodefaults
dependencies:
  - terraform=1.15.5
  - opentofu=1.11.5
  - tflint=0.62.1
  - etcd=3.4.16
  - kubernetes-server=1.34.3
  - kubernetes-client=1.34.3
  - kubernetes-helm=3.19.0
  - crane=0.21.6
  - vault=2.0.1
  - postgresql=18.6
  - go-sops=3.13.1
  - age=1.3.1
  - moto=5.1.22
  - flask
  - flask-cors
  - terraform-provider-kubernetes=2.38.0
  - terraform-provider-helm=3.1.1
  - terraform-provider-azurerm=4.74.0
  - terraform-provider-aws=6.46.0
  - terraform-provider-google=7.33.0
  - terraform-provider-vault=5.9.0
  - terraform-provider-random=3.9.0
  - terraform-provider-time=0.14.0
  - terraform-provider-tls=4.3.0
  - terraform-provider-postgresql=1.26.0
