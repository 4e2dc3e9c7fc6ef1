import { App, TerraformProvider, TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { PushSecret, SecretDestination } from 'cdktf-secrets/stores';
import { synthesize } from '../support/synth';

export const VAULT_ID = '/subscriptions/s/resourceGroups/g/providers/Microsoft.KeyVault/vaults/kv1';
export const INFISICAL = { projectId: 'p1', environment: 'prod' };

/** A provider block with no settings. */
export class BareProvider extends TerraformProvider {
  constructor(
    stack: TerraformStack,
    name: string,
    private readonly given?: string,
  ) {
    super(stack, `${name}-${given}`, { terraformResourceType: name, terraformProviderSource: `test/${name}` });
  }

  override get alias() {
    return this.given;
  }
}

const PROVIDERS = ['aws', 'azurerm', 'google', 'infisical', 'kubernetes', 'vault'];

export function storesStack(providers = PROVIDERS, app = new App(), id = 'test'): TerraformStack {
  const stack = new TerraformStack(app, id);
  for (const name of providers) new BareProvider(stack, name);
  return stack;
}

/** Makes the stack read `values`, by pushing them to one Kubernetes Secret. */
export function use(stack: TerraformStack, ...values: SecretValue[]): TerraformStack {
  const name = `use${stack.node.children.length}`;
  new PushSecret(stack, name, {
    destination: SecretDestination.kubernetes({ name }),
    values: Object.fromEntries(values.map((value, position) => [`key${position}`, value])),
  });
  return stack;
}

/** The bodies of the stack's blocks of one mode and type. */
export function blocksOf(stack: TerraformStack, mode: 'ephemeral' | 'data' | 'resource', type: string): any[] {
  return Object.values(synthesize(stack)[mode]?.[type] ?? {});
}
