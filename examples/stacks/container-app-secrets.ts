import { ContainerApp } from '@cdktf/provider-azurerm/lib/container-app';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { TerraformStack, TerraformVariable } from 'cdktf';
import { ContainerAppSecrets, KeyVaultReference } from 'cdktf-secrets/azure';
import type { Construct } from 'constructs';

/** A new Container App that reads a Key Vault secret: identity, grant, wait and app in one apply. */
export class ContainerAppSecretsStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new AzurermProvider(this, 'azurerm', { features: [{}] });
    const input = (name: string): string => new TerraformVariable(this, name, { type: 'string' }).stringValue;
    const resourceGroupName = input('resource_group_name');

    const app = new ContainerApp(this, 'app', {
      name: 'shop',
      resourceGroupName,
      containerAppEnvironmentId: input('environment_id'),
      revisionMode: 'Single',
      template: { container: [{ name: 'main', image: 'ghcr.io/example/shop:1', cpu: 0.25, memory: '0.5Gi' }] },
    });

    new ContainerAppSecrets(this, 'secrets', {
      app,
      secrets: { 'db-password': KeyVaultReference.fromVault(input('vault_uri'), 'db') },
      env: { main: { DB_PASSWORD: 'db-password' } },
      newIdentity: { name: 'shop', resourceGroupName, location: 'westeurope' },
      vaultId: input('vault_id'),
      access: {
        waitSeconds: new TerraformVariable(this, 'wait_seconds', { type: 'number', default: 120 }).numberValue,
      },
    });
  }
}
