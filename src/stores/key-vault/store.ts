import type { Blocks } from '../../terraform/blocks';
import { call, get, knownText, template, type Expr, type Term } from '../../terraform/expression';
import type { Rule } from '../../terraform/rule';
import type { Entry, Store, StoreOptions } from '../store';

/** Names a secret in Azure Key Vault. */
export interface KeyVaultLocation extends StoreOptions {
  /** The vault's resource ID. */
  readonly vaultId: string;
  /** The secret's name. */
  readonly name: string;
}

export const KEY_VAULT: Store = {
  id: 'keyvault',
  title: 'Key Vault',
  provider: 'azurerm',
  requirement: { source: 'hashicorp/azurerm', version: '>= 4.59.0, < 6.0.0' },
  install: 'npm install @cdktf/provider-azurerm, then new AzurermProvider(...)',
};

export const KEY_VAULT_SECRET_NAME: Rule = {
  pattern: /^[0-9a-zA-Z-]{1,127}$/,
  message: "must be a Key Vault secret's name: 1 to 127 letters, digits and '-'.",
};

/** `vault` is an ID or a name. Azure ignores the case of both, and a vault's name is unique. */
export function keyVaultEntry(vault: Expr, name: Expr, provider?: Entry['provider']): Entry {
  const vaultName = knownText(vault)?.split('/').at(-1) ?? call('basename', vault);
  const lower = (text: Term): Term => knownText(text)?.toLowerCase() ?? call('lower', text);
  const label = template('the Key Vault secret ', vaultName, '/', name);
  return { store: KEY_VAULT, provider, place: [lower(name), lower(vaultName)], label };
}

export function read(blocks: Blocks, vaultId: Expr, name: Expr, version?: Expr): Expr {
  return get(blocks.ephemeral('azurerm_key_vault_secret', 'value', { key_vault_id: vaultId, name, version }), 'value');
}
