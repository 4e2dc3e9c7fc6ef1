import type { Rule } from '../../terraform/rule';

const VAULT_DOMAIN = 'vault\\.(azure\\.net|azure\\.cn|usgovcloudapi\\.net)';
const VAULT_ORIGIN = `https://[^./]+\\.${VAULT_DOMAIN}(:443)?`;
const SECRET_PATH = '^https://[^/]+/+secrets/+';
const URL_FORM = 'https://VAULT.vault.azure.net/secrets/NAME';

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

/** What the URL of a Key Vault secret must be. The first rule it breaks explains the mistake best. */
export const SECRET_URL: readonly Rule[] = [
  {
    pattern: anyCase('^/subscriptions/'),
    forbidden: true,
    message: `is a resource ID. Give the secret's URL, ${URL_FORM} (versionless_id of an azurerm_key_vault_secret).`,
  },
  {
    pattern: anyCase(`^${VAULT_ORIGIN}(/|$)`),
    message: `must be a Key Vault URL, ${URL_FORM}, or the same under vault.azure.cn or vault.usgovcloudapi.net.`,
  },
  {
    pattern: /^[^/]+\/\/[a-zA-Z][-a-zA-Z0-9]{1,22}[a-zA-Z0-9]\./,
    message: "must name a vault of 3 to 24 letters, digits and '-' that starts with a letter and does not end in '-'.",
  },
  {
    pattern: /^[^.]*--/,
    forbidden: true,
    message: "must name a vault without '--'. Check the vault's name.",
  },
  {
    pattern: anyCase('^https://[^/]+(/+secrets)?/*$'),
    forbidden: true,
    message: `names a vault but no secret. Add the secret's name: ${URL_FORM}.`,
  },
  {
    pattern: anyCase(SECRET_PATH),
    message: `must name a secret, not a key or a certificate: ${URL_FORM}. A certificate is a secret of the same name.`,
  },
  {
    pattern: anyCase(`${SECRET_PATH}[-0-9a-zA-Z]{1,127}(/|$)`),
    message: "must name a vault secret of 1 to 127 letters, digits and '-', with no query after it.",
  },
  {
    pattern: anyCase(`${SECRET_PATH}[^/]+(/+[0-9a-fA-F]{32})?/*$`),
    message: "must end with the secret's name, to follow the latest version, or with a version of 32 hex digits.",
  },
];

/** For a secret's `value`: Azure resolves no reference there. */
export const NOT_A_VAULT_URL: Rule = {
  pattern: anyCase(`^(${VAULT_ORIGIN}/+secrets/|@Microsoft\\.KeyVault\\(|keyvaultref:)`),
  forbidden: true,
  message:
    'is a Key Vault reference, which the app would receive as text. Make the secret a reference with an identity.',
};

export const SECRET_VERSION: Rule = {
  pattern: /^[0-9a-fA-F]{32}$/,
  message: 'must be the 32 hex digits that end the URL of a version.',
};
