# What `npm run generate` writes the modules' READMEs with. It installs this into .tools/.
name: cdktf-secrets-docs
channels:
  - conda-forge
  - nodefaults
dependencies:
  - go-terraform-docs=0.21.0
