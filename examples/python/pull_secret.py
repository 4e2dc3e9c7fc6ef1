from cdktf import TerraformStack
from cdktf_cdktf_provider_kubernetes.provider import KubernetesProvider
from cdktf_cdktf_provider_kubernetes.service_account_v1 import ServiceAccountV1
from cdktf_secrets import SecretValue
from cdktf_secrets.kubernetes import ImagePullSecret
from constructs import Construct


class PullSecretStack(TerraformStack):
    """A pull secret for Google's registry in two namespaces. Set TF_VAR_gcr_key and KUBE_CONFIG_PATH to deploy it."""

    def __init__(self, scope: Construct, id: str) -> None:
        super().__init__(scope, id)
        KubernetesProvider(self, "kubernetes")

        password = SecretValue.variable("gcr_key", revision=1)
        pull = ImagePullSecret(
            self,
            "pull",
            name="regcred",
            namespaces=["staging", "prod"],
            registries=[
                {"server": "https://gcr.io", "username": "_json_key", "email": "ci@example.com", "password": password}
            ],
        )

        pull.attach_to(ServiceAccountV1(self, "app", metadata={"name": "app", "namespace": "prod"}))
