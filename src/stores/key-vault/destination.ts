import { Options } from '../../core/options';
import { get, type Expr } from '../../terraform/expression';
import type { Entry } from '../store';
import { ENTRY, lifecycleOf, type Destination } from '../write';
import { cleanVaultId } from './identifiers';
import { VAULT_ID } from './rules';
import { KEY_VAULT, KEY_VAULT_SECRET_NAME, keyVaultEntry, read, type KeyVaultLocation } from './store';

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
