import { Options } from '../../core/options';
import type { RevisionOptions } from '../../core/revision';
import type { SecretSource } from '../../core/source';
import type { Blocks } from '../../terraform/blocks';
import { conditions, nested } from '../../terraform/body';
import { call, get, loop, op, ref, template, type Expr, type Term } from '../../terraform/expression';
import type { Rule } from '../../terraform/rule';
import { storeSource, withRevision } from '../read';
import { cleanVaultId } from './identifiers';
import { ADD_AZAPI, versionIn, versionLookup } from './latest-version';
import { SECRET_VERSION, VAULT_ID } from './rules';
import { KEY_VAULT, KEY_VAULT_SECRET_NAME, keyVaultEntry, read, type KeyVaultLocation } from './store';

/** Options of `SecretValue.keyVault` for one version. */
export interface KeyVaultPinnedOptions extends KeyVaultLocation {
  /** The version's 32 hex digits. */
  readonly version: string;
}

/** Options of `SecretValue.keyVault` for the latest version. */
export interface KeyVaultLatestOptions extends KeyVaultLocation, RevisionOptions {}

/** Options of `SecretValue.keyVault` for a secret whose rotation lands with the next apply. */
export interface KeyVaultFollowedOptions extends KeyVaultLocation {
  /** Asks Resource Manager for the latest version at every plan. It needs the azapi provider. */
  readonly followVersions: boolean;
}

const VAULT_NAME: Rule = {
  pattern: /^[a-zA-Z][-a-zA-Z0-9]{1,22}[a-zA-Z0-9]$/,
  message: "must be 3 to 24 letters, digits and '-', start with a letter and not end in '-'.",
};

type AnyOptions = Partial<KeyVaultPinnedOptions & KeyVaultLatestOptions & KeyVaultFollowedOptions>;

const OPTIONS = ['vaultId', 'name', 'version', 'revision', 'followVersions', 'provider'] as const;

/** `vaultName` stands in for `vaultId`: the vault is then looked up in the provider's subscription. */
export function keyVaultSource(given: AnyOptions, vaultName?: string): SecretSource {
  const options = new Options('SecretValue.keyVault', given, OPTIONS);
  const byName = vaultName !== undefined;
  const vault = byName
    ? options.argument("the vault's name", vaultName, VAULT_NAME)
    : options.text('vaultId', VAULT_ID);
  const name = options.text('name', KEY_VAULT_SECRET_NAME);
  const follows = isFollowed(options, given);
  const pinned = options.optionalText('version', SECRET_VERSION);
  const entry = keyVaultEntry(vault, name, options.provider(KEY_VAULT));
  const source = storeSource(entry, follows ? [null, null] : [pinned ?? null], (blocks, support) => {
    const vaultId = byName ? lookUp(blocks, vault) : cleanVaultId(vault);
    if (follows) support.needProvider('azapi', `followVersions needs the azapi provider. ${ADD_AZAPI}`);
    const version = follows
      ? versionIn(blocks.data('azapi_resource', 'version', versionLookup(vaultId, name)))
      : pinned;
    return { value: read(blocks, vaultId, name, version), version: version ?? null, shownVersion: version };
  });
  return withRevision(source, options.revision());
}

function isFollowed(options: Options<AnyOptions>, { followVersions = false }: AnyOptions = {}): boolean {
  if (typeof followVersions !== 'boolean') options.fail('followVersions', 'must be true or false, not a token.');
  if (!followVersions) options.demandVersionOrRevision(' Or give { followVersions: true }, which needs azapi.');
  else if (options.has('version')) options.fail('version', 'is given, and so is followVersions. Keep one of the two.');
  return followVersions;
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
