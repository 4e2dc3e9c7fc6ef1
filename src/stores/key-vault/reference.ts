import { providerFor, versionOrRevision, within, type ValsSyntax } from '../references/reference';
import { keyVaultSource } from './source';
import { KEY_VAULT } from './store';

const KEY_VAULT_DOMAIN = /\.vault\.(azure\.net|azure\.cn|usgovcloudapi\.net)$/;

export const vals: ValsSyntax = {
  scheme: 'azurekeyvault',
  parameters: [],
  source({ path, fields }, options) {
    const [host = '', name, version, ...rest] = path.split('/');
    if (name === undefined || rest.length > 0)
      throw new Error('the path must be VAULT/SECRET or VAULT/SECRET/VERSION.');
    const given = {
      name,
      ...versionOrRevision(version || undefined, options),
      provider: providerFor(KEY_VAULT, options),
    };
    return within(keyVaultSource(given, host.replace(KEY_VAULT_DOMAIN, '')), fields);
  },
};
