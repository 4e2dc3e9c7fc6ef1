# What terraform-docs adds to the README of each module.
formatter: markdown document
sections:
  show: [requirements, inputs, outputs]
output:
  file: README.md
  mode: inject
sort:
  enabled: false
settings:
  anchor: false
  escape: false
  read-comments: false
