- id: cdktf-secrets
  name: cdktf-secrets check
  description: Find broken and leaking secrets in Terraform and Kubernetes files
  entry: cdktf-secrets check
  language: node
  files: '\.(tf|tofu|tf\.json|tofu\.json|tfstate|ya?ml)$'
  exclude: '(^|/)(\.terraform|node_modules)/'
  require_serial: true
