- id: cdktf-secrets
  name: cdktf-secrets check
  description: Find broken and leaking secrets in Terraform and Kubernetes files
  # The installed package is used, because npm cannot build a git checkout during the global install that
  # `language: node` makes.
  entry: npx --no -- cdktf-secrets check
  language: system
  files: '\.(tf|tofu|tf\.json|tofu\.json|tfstate|ya?ml)$'
  exclude: '(^|/)(\.terraform|node_modules)/'
  require_serial: true
