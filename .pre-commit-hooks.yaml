- id: cdktf-secrets
  name: cdktf-secrets check
  description: Find broken and leaking secrets in Terraform and Kubernetes files
  entry: scripts/pre-commit-hook.js check
  language: script
  files: '(\.(tf|tofu|tfvars)(\.json)?|\.tfstate(\.backup)?|\.ya?ml|(^|/)terragrunt\.hcl)$'
  exclude: '(^|/)(\.terraform|node_modules)/'
  require_serial: true
