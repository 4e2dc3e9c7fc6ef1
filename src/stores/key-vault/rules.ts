import type { Rule } from '../../terraform/rule';

/** Azure ignores the case of IDs and URLs, and a rule has no flags. */
export function anyCase(pattern: string): RegExp {
  const parts = /\[[^\]]*\]|\\.|[a-z]/gi;
  return new RegExp(
    pattern.replace(parts, (part) => (part.length > 1 ? part : `[${part.toUpperCase()}${part.toLowerCase()}]`)),
  );
}

export function resourceId(type: string): RegExp {
  return anyCase(`^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/${type}/[^/]+$`);
}

export const VAULT_ID: Rule = {
  pattern: resourceId('Microsoft\\.KeyVault/vaults'),
  message:
    'must be the resource ID of a vault: /subscriptions/ID/resourceGroups/GROUP/providers/Microsoft.KeyVault/vaults/NAME.',
};
