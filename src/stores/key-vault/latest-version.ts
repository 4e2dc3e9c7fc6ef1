import type { Body } from '../../terraform/body';
import { call, get, object, template, type Expr, type Term } from '../../terraform/expression';

// azurerm cannot tell a secret's version without storing its value. Resource Manager can, and never gives a value.

export const ADD_AZAPI = "Add one: new AzapiProvider(stack, 'azapi', {}), from 'cdktf-secrets/azure'.";

/** The body of a `data "azapi_resource"`. */
export function versionLookup(vaultId: Term, name: Term): Body {
  return {
    type: 'Microsoft.KeyVault/vaults/secrets@2024-11-01',
    resource_id: template(vaultId, '/secrets/', name),
    response_export_values: object({
      url: 'properties.secretUriWithVersion',
      enabled: 'properties.attributes.enabled',
    }),
  };
}

export function versionIn(lookup: Expr): Expr {
  return call('basename', get(lookup, 'output', 'url'));
}
