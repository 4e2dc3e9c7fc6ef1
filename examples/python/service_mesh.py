from cdktf import TerraformStack
from cdktf_cdktf_provider_helm.provider import HelmProvider
from cdktf_secrets import SecretValue
from cdktf_secrets.helm import HelmRelease
from constructs import Construct
from providers import AwsProvider


class ServiceMeshStack(TerraformStack):
    """Linkerd's issuer from one JSON secret in AWS Secrets Manager, with the fields caPEM, crtPEM and keyPEM.

    Add Linkerd's chart repository as "linkerd" with `helm repo add` to deploy it.
    """

    def __init__(self, scope: Construct, id: str) -> None:
        super().__init__(scope, id)
        AwsProvider(self, "aws", region="eu-west-1")
        HelmProvider(self, "helm")

        place = {"repository": "linkerd", "version": "2025.4.4", "namespace": "linkerd"}
        crds = HelmRelease(self, "crds", **place, name="linkerd-crds", chart="linkerd-crds", create_namespace=True)

        issuer = SecretValue.aws_secrets_manager("prod/linkerd")
        tls = {"crtPEM": issuer.json_field("crtPEM"), "keyPEM": issuer.json_field("keyPEM")}
        HelmRelease(
            self,
            "control-plane",
            **place,
            name="linkerd-control-plane",
            chart="linkerd-control-plane",
            depends_on=[crds],
            values={
                "controllerReplicas": 2,
                "identityTrustAnchorsPEM": issuer.json_field("caPEM"),
                "identity": {"issuer": {"tls": tls}},
            },
        )
