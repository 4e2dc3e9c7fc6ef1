import { ContainerApp } from '@cdktf/provider-azurerm/lib/container-app';
import { ContainerAppJob } from '@cdktf/provider-azurerm/lib/container-app-job';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { UserAssignedIdentity } from '@cdktf/provider-azurerm/lib/user-assigned-identity';
import { TerraformStack, TerraformVariable } from 'cdktf';
import { ContainerAppSecrets } from 'cdktf-secrets/azure';
import type { Construct } from 'constructs';

/** Three apps and a job with one identity. Each gets the vault's secrets Shared--* and those that start with its name. */
export class ManyContainerAppsStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new AzurermProvider(this, 'azurerm', { features: [{}] });
    const input = (name: string): string => new TerraformVariable(this, name, { type: 'string' }).stringValue;
    const [resourceGroupName, location] = [input('resource_group_name'), 'westeurope'];
    const [containerAppEnvironmentId, vaultId] = [input('environment_id'), input('vault_id')];
    const waitSeconds = new TerraformVariable(this, 'wait_seconds', { type: 'number', default: 120 }).numberValue;
    const identity = new UserAssignedIdentity(this, 'identity', { name: 'shop', resourceGroupName, location }).id;

    for (const name of ['web', 'api', 'worker', 'migrate']) {
      const template = { container: [{ name, image: `ghcr.io/example/${name}:1`, cpu: 0.25, memory: '0.5Gi' }] };
      const common = { name, resourceGroupName, containerAppEnvironmentId, template };
      const app =
        name === 'migrate'
          ? new ContainerAppJob(this, name, {
              ...common,
              location,
              replicaTimeoutInSeconds: 600,
              manualTriggerConfig: {},
            })
          : new ContainerApp(this, name, { ...common, revisionMode: 'Single' });
      // Api--Db--Password becomes the variable Db__Password of api.
      const envFrom = { [name]: [{ prefix: 'Shared--' }, { prefix: `${name}--` }] };
      new ContainerAppSecrets(this, `${name}-secrets`, { app, identity, vaultId, envFrom, access: { waitSeconds } });
    }
  }
}
