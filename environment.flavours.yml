# What the tests of the cdktn and Python packages run on. The CLI of cdktn needs Node 22.
name: cdktf-secrets-flavours
channels:
  - conda-forge
  - nodefaults
dependencies:
  - nodejs=22.22.3
  - python=3.12
  - pip
