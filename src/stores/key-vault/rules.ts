import type { Rule } from '../../terraform/rule';

/** Azure ignores the case of IDs and URLs. */
export function anyCase(pattern: string): RegExp {
  return new RegExp(pattern, 'i');
}

export function resourceId(type: string): RegExp {
  return anyCase(`^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/${type}/[^/]+$`);
}

export const VAULT_ID: Rule = {
  pattern: resourceId('Microsoft\\.KeyVault/vaults'),
  message:
    'must be the resource ID of a vault: /subscriptions/ID/resourceGroups/GROUP/providers/Microsoft.KeyVault/vaults/NAME.',
};
