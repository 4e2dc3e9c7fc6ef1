import { TerraformStack, TerraformVariable } from 'cdktf';
import { AzapiProvider, ContainerAppSecretsPatch, KeyVaultReference } from 'cdktf-secrets/azure';
import type { Construct } from 'constructs';

/** Moves a variable of an app that something else owns from a plain secret to a Key Vault reference. */
export class ContainerAppSecretsPatchStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new AzapiProvider(this, 'azapi', {});
    const input = (name: string): string => new TerraformVariable(this, name, { type: 'string' }).stringValue;

    new ContainerAppSecretsPatch(this, 'secrets', {
      appId: input('app_id'),
      identity: input('identity_id'),
      secrets: { 'db-password': KeyVaultReference.fromUrl('https://kv1.vault.azure.net/secrets/db') },
      env: { main: { DB_PASSWORD: 'db-password' } },
      remove: ['old-password'],
    });
  }
}
