import { cleanVaultId } from '../azure/identifiers';
import { VAULT_ID } from '../azure/rules';
import type { RevisionOptions } from '../secret-value';
import { conditions, nested } from '../terraform/body';
import { call, get, knownText, loop, op, ref, template, type Expr, type Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import type { SecretSource } from '../value/source';
import { Options } from './options';
import { storeSource, withRevision } from './read';
import type { Blocks, Entry, Store, StoreOptions } from './store';
import { ENTRY, lifecycleOf, type Destination } from './write';

/** Names a secret in Azure Key Vault. */
export interface KeyVaultLocation extends StoreOptions {
  /** The vault's resource ID. */
  readonly vaultId: string;
  /** The secret's name. */
  readonly name: string;
}

/** Options of `SecretValue.keyVault` for one version. */
export interface KeyVaultPinnedOptions extends KeyVaultLocation {
  /** The version's 32 hex digits. */
  readonly version: string;
}

/** Options of `SecretValue.keyVault` for the latest version. */
export interface KeyVaultLatestOptions extends KeyVaultLocation, RevisionOptions {}

export const KEY_VAULT: Store = {
  id: 'keyvault',
  provider: 'azurerm',
  requirement: { source: 'hashicorp/azurerm', version: '>= 4.59.0, < 5.0.0' },
  install: 'npm install @cdktf/provider-azurerm, then new AzurermProvider(...)',
};

export const KEY_VAULT_SECRET_NAME: Rule = {
  pattern: /^[0-9a-zA-Z-]{1,127}$/,
  message: "must be a Key Vault secret's name: 1 to 127 letters, digits and '-'.",
};

const VAULT_NAME: Rule = {
  pattern: /^[a-zA-Z][-a-zA-Z0-9]{1,22}[a-zA-Z0-9]$/,
  message: "must be 3 to 24 letters, digits and '-', start with a letter and not end in '-'.",
};

const VERSION: Rule = {
  pattern: /^[0-9a-fA-F]{32}$/,
  message: 'must be the 32 hex digits that end the URL of a version.',
};

/** `vault` is an ID or a name. Azure ignores the case of both, and a vault's name is unique. */
function keyVaultEntry(vault: Expr, name: Expr, provider?: Entry['provider']): Entry {
  const vaultName = knownText(vault)?.split('/').at(-1) ?? call('basename', vault);
  const lower = (text: Term): Term => knownText(text)?.toLowerCase() ?? call('lower', text);
  const label = template('the Key Vault secret ', vaultName, '/', name);
  return { store: KEY_VAULT, provider, place: [lower(name), lower(vaultName)], label };
}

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

function read(blocks: Blocks, vaultId: Expr, name: Expr, version?: Expr): Expr {
  return get(blocks.ephemeral('azurerm_key_vault_secret', 'value', { key_vault_id: vaultId, name, version }), 'value');
}

export function checkedKeyVaultDestination(given: KeyVaultLocation): Destination {
  const options = new Options('SecretDestination.keyVault', given, ['vaultId', 'name', 'provider']);
  const vaultId = options.text('vaultId', VAULT_ID);
  return keyVaultDestination(vaultId, options.text('name', KEY_VAULT_SECRET_NAME), options.provider(KEY_VAULT));
}

export function keyVaultDestination(givenId: Expr, name: Expr, provider?: Entry['provider']): Destination {
  const vaultId = cleanVaultId(givenId);
  return {
    entry: keyVaultEntry(givenId, name, provider),
    // The provider replaces the secret when these change in case alone.
    settings: [vaultId, name],
    noOverwrite: 'Delete the secret first, or use another name. An import would put its value into state.',
    write(blocks, { value, revision, dependsOn, protection }) {
      const resource = blocks.resource('azurerm_key_vault_secret', ENTRY, {
        key_vault_id: vaultId,
        name,
        value_wo: value,
        value_wo_version: revision,
        depends_on: dependsOn,
        lifecycle: lifecycleOf(protection),
      });
      const current = get(resource, 'version');
      return { resource, created: get(resource, 'versionless_id'), current, locator: current };
    },
    readBack: (blocks, version) => read(blocks, vaultId, name, version),
  };
}
