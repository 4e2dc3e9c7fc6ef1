import { anyCase, resourceId } from '../stores/key-vault/rules';
import type { Rule } from '../terraform/rule';

/** The built-in role that reads secret values and nothing else. */
export const SECRETS_USER_ROLE = 'Key Vault Secrets User';

/** Older versions drop new list items without a word, or crash on an empty list. */
export const AZAPI_MINIMUM = '2.10.0';

export const APP_SECRET_NAME: Rule = {
  pattern: /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/,
  maxLength: 253,
  message: "must be at most 253 lower-case letters, digits and '-', with a letter or digit at both ends.",
};

export const CONTAINER_NAME: Rule = {
  pattern: /^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$/,
  maxLength: 63,
  message: "must be a container's name: lower-case letters, digits, '-' and '.', with a letter or digit at both ends.",
};

export const VARIABLE_NAME: Rule = {
  pattern: /^[-._a-zA-Z][-._a-zA-Z0-9]*$/,
  message: "must be an environment variable's name: letters, digits, '_', '-' and '.', not starting with a digit.",
};

export const VOLUME_NAME: Rule = {
  pattern: APP_SECRET_NAME.pattern,
  maxLength: 63,
  message: "must be at most 63 lower-case letters, digits and '-', with a letter or digit at both ends.",
};

export const MOUNT_PATH: Rule = {
  pattern: /^\/[^:]+$/,
  message: "must be an absolute path without ':', such as /mnt/secrets.",
};

export const VOLUME_FILE: Rule = {
  pattern: /^$|^\/|(^|\/)\.\.(\/|$)/,
  forbidden: true,
  message: "must be a path inside the volume: not empty, not absolute and without '..'.",
};

export const REGISTRY_SERVER: Rule = {
  pattern: /^[a-zA-Z0-9][-.a-zA-Z0-9]*(:[0-9]+)?$/,
  message: "must be the registry's host alone, such as ghcr.io, without a scheme or a path.",
};

export const REGISTRY_USERNAME: Rule = {
  pattern: /[^ \t\r\n]/,
  message: "must not be empty. Give the registry's user name.",
};

export const TRIGGER_PARAMETER: Rule = {
  pattern: /^[^ \t\r\n]+$/,
  message: "must be the name of the scaler's parameter, such as connection, without white space.",
};

export const APP_ID: Rule = {
  pattern: resourceId('Microsoft\\.App/(containerApps|jobs)'),
  message:
    'must be the resource ID of a Container App or job: ' +
    '/subscriptions/ID/resourceGroups/GROUP/providers/Microsoft.App/containerApps/NAME, or the same with jobs.',
};

export const IDENTITY: Rule = {
  pattern: anyCase(`^system$|${resourceId('Microsoft\\.ManagedIdentity/userAssignedIdentities').source}`),
  message: "must be 'System' or the resource ID of a user-assigned identity (its id, not its client or principal ID).",
};

export const IDENTITY_NAME: Rule = {
  pattern: /^[a-zA-Z0-9][-_a-zA-Z0-9]{2,127}$/,
  message: "must be 3 to 128 letters, digits, '-' and '_', starting with a letter or digit.",
};

export const NOT_DAPR: Rule = {
  pattern: anyCase('/daprComponents/'),
  forbidden: true,
  message:
    'is a Dapr component, whose own secrets azurerm cannot send as references. Add a component of the type ' +
    "secretstores.azure.keyvault, and name it as this one's secretStoreComponent or read it through Dapr's secrets API.",
};

export const NO_SECRETS = 'is empty. Name at least one secret.';

export const UNKNOWN_SECRET = 'must name one of the secrets. Add that secret, or correct the name.';

export const UNKNOWN_CONTAINER = 'must name a container or init container of the app. Correct the name.';

export const UNKNOWN_SCALE_RULE = 'must name a scale rule of the app. Add the rule to the app, or correct the name.';

export const NO_IDENTITY = "is missing. Give a user-assigned identity's ID or 'System', or have a new identity made.";

export const TWO_IDENTITIES = 'is given, and so is a new identity. Keep one of the two.';

export const NO_VAULT_ID =
  "is missing. To grant access, check names, follow versions or select secrets, give the resource ID of each secret's vault.";

export const OTHER_VAULT = "is not the vault that the secret's URL names. Give that secret the ID of its own vault.";

export const SELECTOR_PREFIX: Rule = {
  pattern: /^[-0-9a-zA-Z]*$/,
  message: "must be the start of a vault secret's name: letters, digits and '-', such as Shop--.",
};

export const API_VERSION: Rule = {
  pattern: /^20(2[4-9]|[3-9][0-9])-[0-9]{2}-[0-9]{2}(-preview)?$/,
  message: 'must be an API version of Microsoft.App from 2024 on, such as 2025-10-02-preview.',
};

export const SET_AND_REMOVED = 'names what is also being set. Take it out of one of the two.';

export const WAIT_SECONDS = 'must be a whole number of seconds, 0 or more.';

export const SYSTEM_CYCLE =
  "is 'System', which exists only once the app does, and Azure creates the app only once it can read its secrets. " +
  'Use a user-assigned identity, or create the app without references, grant access, and then add them.';
