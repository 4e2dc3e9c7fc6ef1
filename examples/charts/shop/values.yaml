replicas: 1
podAnnotations: {}
db:
  # The name of a Secret with the key "password". Without one, the chart makes its own from db.password.
  existingSecret: ''
  password: ''
