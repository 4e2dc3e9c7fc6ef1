apiVersion: v2
name: secret-manifest
description: Renders the objects that it is given, with secrets in the place of their placeholders.
# A new version would plan an upgrade of every release of this chart.
version: 1.0.0
