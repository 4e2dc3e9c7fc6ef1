"""A stand-in for a class of cdktf-cdktf-provider-aws, which is a large download. In your own app, use that package."""

from cdktf import TerraformProvider
from constructs import Construct


class AwsProvider(TerraformProvider):
    def __init__(self, scope: Construct, id: str, *, region: str) -> None:
        super().__init__(
            scope,
            id,
            terraform_resource_type="aws",
            terraform_provider_source="hashicorp/aws",
            terraform_generator_metadata={"provider_name": "aws", "provider_version_constraint": "~> 6.46"},
        )
        self.add_override("region", region)
