import { Options } from '../../core/options';
import type { RevisionOptions } from '../../core/revision';
import type { SecretSource } from '../../core/source';
import type { Blocks } from '../../terraform/blocks';
import { conditions, nested } from '../../terraform/body';
import { call, get, loop, op, ref, template, type Expr, type Term } from '../../terraform/expression';
import type { Rule } from '../../terraform/rule';
import { storeSource, withRevision } from '../read';
import { cleanVaultId } from './identifiers';
import { VAULT_ID } from './rules';
import { KEY_VAULT, KEY_VAULT_SECRET_NAME, keyVaultEntry, read, type KeyVaultLocation } from './store';

/** Options of `SecretValue.keyVault` for one version. */
export interface KeyVaultPinnedOptions extends KeyVaultLocation {
  /** The version's 32 hex digits. */
  readonly version: string;
}

/** Options of `SecretValue.keyVault` for the latest version. */
export interface KeyVaultLatestOptions extends KeyVaultLocation, RevisionOptions {}

const VAULT_NAME: Rule = {
  pattern: /^[a-zA-Z][-a-zA-Z0-9]{1,22}[a-zA-Z0-9]$/,
  message: "must be 3 to 24 letters, digits and '-', start with a letter and not end in '-'.",
};

const VERSION: Rule = {
  pattern: /^[0-9a-fA-F]{32}$/,
  message: 'must be the 32 hex digits that end the URL of a version.',
};

type AnyOptions = Partial<KeyVaultPinnedOptions & KeyVaultLatestOptions>;

/** `vaultName` stands in for `vaultId`: the vault is then looked up in the provider's subscription. */
export function keyVaultSource(given: AnyOptions, vaultName?: string): SecretSource {
  const options = new Options('SecretValue.keyVault', given, ['vaultId', 'name', 'version', 'revision', 'provider']);
  const byName = vaultName !== undefined;
  const vault = byName
    ? options.argument("the vault's name", vaultName, VAULT_NAME)
    : options.text('vaultId', VAULT_ID);
  const name = options.text('name', KEY_VAULT_SECRET_NAME);
  options.demandVersionOrRevision();
  const pinned = options.optionalText('version', VERSION);
  const source = storeSource(keyVaultEntry(vault, name, options.provider(KEY_VAULT)), [pinned ?? null], (blocks) => ({
    value: read(blocks, byName ? lookUp(blocks, vault) : cleanVaultId(vault), name, pinned),
    version: pinned ?? null,
  }));
  return withRevision(source, options.revision());
}

function lookUp(blocks: Blocks, vault: Expr): Expr {
  const matches = (block: Term): Expr =>
    loop('vault', get(block, 'resources'), (each) => ({
      value: get(each, 'id'),
      filter: op(call('lower', get(each, 'name')), '==', call('lower', vault)),
    }));
  const found = {
    condition: op(call('length', matches(ref('self'))), '==', 1),
    message: template(
      "The provider's subscription shows no Key Vault named ",
      vault,
      '. Grant Reader on it, or use SecretValue.keyVault with its ID.',
    ),
  };
  const body = {
    type: 'Microsoft.KeyVault/vaults',
    name: vault,
    lifecycle: nested({ postcondition: conditions([found]) }),
  };
  return get(matches(blocks.data('azurerm_resources', 'vault', body)), 0);
}
