"""The stacks of ../twins.ts. The argument is the folder of the echo chart."""

import sys

import jsii
from cdktf import App, Fn, TerraformStack
from cdktf_cdktf_provider_helm.provider import HelmProvider
from cdktf_cdktf_provider_kubernetes.deployment_v1 import DeploymentV1
from cdktf_cdktf_provider_kubernetes.provider import KubernetesProvider
from cdktf_cdktf_provider_kubernetes.service_account_v1 import ServiceAccountV1
from cdktf_secrets import ISecretSource, Renamed, SecretFields, SecretValue, SourceReading
from cdktf_secrets.azure import AzapiProvider, ContainerAppSecretsPatch, KeyVaultReference
from cdktf_secrets.helm import HelmRelease, SecretManifest
from cdktf_secrets.kubernetes import ImagePullSecret, KubernetesSecret, Registry, TokenFile
from cdktf_secrets.operators import (
    InfisicalAuth,
    InfisicalDeletionPolicy,
    InfisicalPushSecret,
    InfisicalUpdatePolicy,
    RefreshedPullSecret,
    TokenRegistry,
)
from cdktf_secrets.stores import GeneratedSecret, Generator, SecretDestination
from providers import AwsProvider

app = App()

stack = TerraformStack(app, "chart-values")
AwsProvider(stack, "aws", region="eu-west-1")
HelmProvider(stack, "helm")
issuer = SecretValue.aws_secrets_manager("prod/issuer")
HelmRelease(
    stack,
    "mesh",
    name="mesh",
    chart=sys.argv[1],
    values={
        "identity": {"issuer": {"tls": {"keyPEM": issuer.json_field("keyPEM")}}},
        "env": [
            {"name": "TOKEN", "value": issuer.json_field("api", "token"), "optional": None},
            {"name": "PLAIN", "value": 'a "b" ${c} \\n'},
        ],
        "snake_case": {"ratio": 0.5, "replicas": 2, "enabled": False, "ports": (80, 443), "none": [], "empty": {}},
    },
)


@jsii.implements(ISecretSource)
class KmsCiphertext:
    @property
    def description(self):
        return "KMS ciphertext"

    def bind(self, context):
        decrypted = context.ephemeral("aws_kms_secrets", blocks={"secret": [{"name": "value", "payload": "AQID"}]})
        return SourceReading(value=decrypted.attribute("plaintext", "value"), version=Fn.sha256("AQID"))


class TeamSecret(KubernetesSecret):
    def __init__(self, scope, id, **props):
        super().__init__(scope, id, name=id, labels={"team": "shop"}, **props)


stack = TerraformStack(app, "sampler")
AwsProvider(stack, "aws", region="eu-west-1")
AzapiProvider(stack, "azapi")
HelmProvider(stack, "helm")
KubernetesProvider(stack, "kubernetes")
password = GeneratedSecret(
    stack,
    "generated",
    destination=SecretDestination.aws_secrets_manager("prod/db"),
    generator=Generator.password(length=40),
    revision=1,
).value
db = TeamSecret(
    stack,
    "db",
    data_from=[SecretFields.from_json(issuer).except_("keyPEM").prefixed("DB_")],
    data={
        "config.yaml": SecretValue.yaml({"db": {"password": password, "replica": None}, "hosts": ["a", None]}),
        "url": SecretValue.concat("postgres://app:", password.url_encoded(), "@db"),
        "pinned": SecretValue.aws_ssm("/prod/key", {"version": 3}),
        "custom": SecretValue.from_source(KmsCiphertext()),
    },
)
Renamed.from_path(db, "old/db")
pull = ImagePullSecret(stack, "pull", name="pull", registries=[Registry.docker_hub(username="ci", password=password)])
ServiceAccountV1(stack, "account", metadata={"name": "shop"}, image_pull_secret=pull.image_pull_secrets)
container = {"name": "shop", "image": "shop:1", "env": [db.env("URL", "url")], "envFrom": [db.env_from("X_")]}
deployment = DeploymentV1(
    stack,
    "shop",
    metadata={"name": "shop"},
    spec={
        "template": {
            "metadata": {"annotations": db.pod_annotations},
            "spec": {"container": [container], "volume": [db.volume(db.env("db", "url").name)]},
        }
    },
)
TokenFile(stack, "token", name="token", token=password).mount(deployment, container="shop", env="TOKEN_FILE")
SecretManifest(
    stack,
    "manifest",
    name="manifest",
    manifests=[
        {
            "apiVersion": "example.com/v1",
            "kind": "Login",
            "metadata": {"name": "login"},
            "spec": {"password": password, "expires": None, "env": [db.env("URL", "url")]},
        }
    ],
)
RefreshedPullSecret(
    stack, "ecr", name="ecr", registry=TokenRegistry.ecr(server="123456789012.dkr.ecr.eu-west-1.amazonaws.com")
)
in_cluster = GeneratedSecret(stack, "key", destination=SecretDestination.kubernetes(name="key", key="KEY"), revision=1)
for name, source in {"a": db, "b": in_cluster.kubernetes_secret, "c": {"name": "theirs"}}.items():
    InfisicalPushSecret(
        stack,
        f"push-{name}",
        name=name,
        source=source,
        project_slug="shop",
        environment=name,
        auth=InfisicalAuth.aws_iam(identity_id="00000000-0000-0000-0000-000000000000"),
        update_policy=InfisicalUpdatePolicy.REPLACE,
        deletion_policy=InfisicalDeletionPolicy.NONE,
    )
ContainerAppSecretsPatch(
    stack,
    "patch",
    app_id="/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/g/providers/Microsoft.App/containerApps/app",
    identity="System",
    secrets={"db": KeyVaultReference.from_url("https://kv1.vault.azure.net/secrets/db")},
    registries={"ghcr.io": {"username": "ci", "password_secret": "db"}},
)

app.synth()
