const AZURERM_KEYS = ['primary_access_key', 'secondary_access_key', 'primary_connection_string'];
const VAULT_DATA = ['data', 'data_json'];

/** Attributes that hold a secret, by resource type. Data sources and ephemeral resources share the names. */
const SECRET_ATTRIBUTES = new Map<string, readonly string[]>(
  Object.entries({
    aws_db_instance: ['password'],
    aws_ecr_authorization_token: ['password', 'authorization_token'],
    aws_ecrpublic_authorization_token: ['password', 'authorization_token'],
    aws_eks_cluster_auth: ['token'],
    aws_iam_access_key: ['secret', 'ses_smtp_password_v4'],
    aws_rds_cluster: ['master_password'],
    aws_secretsmanager_random_password: ['random_password'],
    aws_secretsmanager_secret_version: ['secret_string', 'secret_binary'],
    azuread_application_password: ['value'],
    azuread_service_principal_password: ['value'],
    azurerm_container_registry: ['admin_password'],
    azurerm_key_vault_secret: ['value'],
    azurerm_redis_cache: AZURERM_KEYS,
    azurerm_storage_account: AZURERM_KEYS,
    google_client_config: ['access_token'],
    google_secret_manager_secret_version: ['secret_data'],
    google_secret_manager_secret_version_access: ['secret_data'],
    google_service_account_access_token: ['access_token'],
    google_service_account_key: ['private_key'],
    infisical_secret: ['value'],
    kubernetes_secret: ['data', 'binary_data'],
    kubernetes_secret_v1: ['data', 'binary_data'],
    kubernetes_secret_v1_data: ['data'],
    random_password: ['result'],
    tls_private_key: ['private_key_pem', 'private_key_openssh', 'private_key_pem_pkcs8'],
    vault_generic_secret: VAULT_DATA,
    vault_kv_secret: VAULT_DATA,
    vault_kv_secret_v2: VAULT_DATA,
  }),
);

/** Their secret is a token that lasts for hours. */
const EXPIRING = new Set([
  'aws_ecr_authorization_token',
  'aws_ecrpublic_authorization_token',
  'google_client_config',
  'google_service_account_access_token',
]);

const bare = (type: string): string => type.slice(type.indexOf('.') + 1);

export function secretAttributes(type: string): readonly string[] {
  return SECRET_ATTRIBUTES.get(bare(type)) ?? [];
}

export function expires(type: string): boolean {
  return EXPIRING.has(bare(type));
}

/** Vault serves a secret's versions, without its value, under MOUNT/metadata/. */
export function isVaultMetadata(path: string): boolean {
  return path.includes('/metadata/');
}

/** `adminPassword`, `ADMIN_PASSWORD` and `admin.password` all become `_admin_password`. */
export function words(name: string): string {
  return `_${name.replace(/([a-z0-9])([A-Z])/g, '$1_$2').replace(/[^A-Za-z0-9]+/g, '_')}`.toLowerCase();
}

const PUBLIC =
  /_(ids?|names?|user|username|login|host|hostname|port|region|email|domain|arn|enabled|version|revision|namespace|server|endpoint|fqdn|ip|address|bucket|database|public_key|crt|ca|certificate)$/;

/** A name for something that people mark sensitive, or keep beside a password, and that is no secret. */
export function namesPublicValue(name: string): boolean {
  const text = words(name);
  return PUBLIC.test(text) && !text.endsWith('_secret_id');
}

/** Stores keep settings too. Narrower than the above, since a secret is often named for its user, server or database. */
export function namesStoredSetting(name: string): boolean {
  return namesPublicValue(name) && /_(id|name|username|host|hostname|port|region|fqdn|endpoint)$/.test(words(name));
}

/** A name that may well belong to a secret. It decides only where something else already points to one. */
export function soundsSecret(name: string): boolean {
  return /pass|pwd|token|secret|key|cred|auth|private|pem|connection|dsn|webhook|^\.docker/i.test(name);
}

const CREDENTIAL = /_(password|passwd|token|(api|private|license)_?key|client_secret|secret_access_key)$/;
const ABOUT_CREDENTIAL =
  /_(existing|use|enable|create|generate|require|automount|mount|ref|keys|from|inject|external_secrets?|(password|token|credentials?)_secret)_/;

/** A name that can only mean a credential itself, not a switch or the name of the place that keeps one. */
export function namesCredential(name: string): boolean {
  const text = words(name);
  return CREDENTIAL.test(text) && !ABOUT_CREDENTIAL.test(text);
}
