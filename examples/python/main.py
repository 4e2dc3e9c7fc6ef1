"""Three stacks of ../stacks in Python. Each gives the same Terraform as its twin there."""

from cdktf import App
from container_app_secrets import ContainerAppSecretsStack
from pull_secret import PullSecretStack
from service_mesh import ServiceMeshStack

app = App()
PullSecretStack(app, "pull-secret")
ServiceMeshStack(app, "service-mesh")
ContainerAppSecretsStack(app, "container-app-secrets")
app.synth()
