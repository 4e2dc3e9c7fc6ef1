from cdktf import TerraformStack, TerraformVariable
from cdktf_cdktf_provider_azurerm.container_app import ContainerApp
from cdktf_cdktf_provider_azurerm.provider import AzurermProvider
from cdktf_secrets.azure import ContainerAppSecrets, KeyVaultReference
from constructs import Construct


class ContainerAppSecretsStack(TerraformStack):
    """A new Container App that reads a Key Vault secret: identity, grant, wait and app in one apply."""

    def __init__(self, scope: Construct, id: str) -> None:
        super().__init__(scope, id)
        AzurermProvider(self, "azurerm", features=[{}])
        resource_group_name = self.input("resource_group_name")

        app = ContainerApp(
            self,
            "app",
            name="shop",
            resource_group_name=resource_group_name,
            container_app_environment_id=self.input("environment_id"),
            revision_mode="Single",
            template={"container": [{"name": "main", "image": "ghcr.io/example/shop:1", "cpu": 0.25, "memory": "0.5Gi"}]},
        )

        ContainerAppSecrets(
            self,
            "secrets",
            app=app,
            secrets={"db-password": KeyVaultReference.from_vault(self.input("vault_uri"), "db")},
            env={"main": {"DB_PASSWORD": "db-password"}},
            new_identity={"name": "shop", "resource_group_name": resource_group_name, "location": "westeurope"},
            vault_id=self.input("vault_id"),
            access={"wait_seconds": TerraformVariable(self, "wait_seconds", type="number", default=120).number_value},
        )

    def input(self, name: str) -> str:
        return TerraformVariable(self, name, type="string").string_value
