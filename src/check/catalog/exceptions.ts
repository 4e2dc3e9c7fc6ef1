// What the providers' schemas cannot say: when a sensitive attribute is filled, and what it then holds.
import {
  endsSecret,
  namesPublicPart,
  namesPublicValue,
  namesSecretMaker,
  namesStoredSetting,
  soundsSecret,
} from '../model/names';
import type { Field, Resource } from '../model/resource';
import type { SecretField } from '../model/secret-fields';
import { textWith } from '../model/text';
import { isEmpty } from '../model/value';
import type { Catalog } from './catalog';

/** Gives a block's argument. */
export type Arguments = (name: string) => Field;

const bare = (type: string): string => type.replace(/^(data|ephemeral)\./, '');

/** Their secret is a token that lasts for hours. */
export function expires(type: string): boolean {
  return /^(aws_ecr(public)?_authorization_token|google_client_config|google_service_account_access_token)$/.test(
    bare(type),
  );
}

/** Vault serves a secret's versions, without its value, under MOUNT/metadata/. */
export function isVaultMetadata(path: string): boolean {
  return path.includes('/metadata/') || path.startsWith('sys/internal/ui/mounts/');
}

export function readsMetadata(type: string, get: Arguments): boolean {
  return type.startsWith('data.vault_') && isVaultMetadata(textAt(get('path')));
}

/** Their result is a secret only if it is used as one. */
export function mayBeSecret(type: string): boolean {
  return /^(random_(string|id|uuid)|data\.((local|remote)_file|external|http|terraform_remote_state|aws_s3_(bucket_)?object))$/.test(
    type,
  );
}

const labelOf = (address: string): string =>
  address
    .replace(/\[[^\]]*\]$/, '')
    .split('.')
    .at(-1) ?? '';

/** Blocks are often named after their type: `db_password_version` is no version. */
const withoutVersion = (label: string): string => label.replace(/[-_]version$/i, '');

/** Whether the name of such a block says that it is one. A short random key only makes a name unique. */
export function isNamedSecret(type: string, address: string, get: Arguments): boolean {
  const label = labelOf(address);
  if (!mayBeSecret(type) || type === 'data.terraform_remote_state') return false;
  const isShort = (): boolean => Number(get('length').text ?? Number(get('byte_length').text) * 2) < 16;
  return endsSecret(label) && !namesPublicValue(label) && !(/key$/i.test(label) && isShort());
}

/** Microsoft says that the keys of Application Insights are identifiers. */
export const hasPublicKeys = (type: string): boolean => bare(type) === 'azurerm_application_insights';

/** Secrets that the provider fills in, and that the schema does not mark, or marks as arguments. */
const ALSO_COMPUTED = new Map(
  Object.entries({
    'data.aws_secretsmanager_random_password': ['random_password'],
    'data.azapi_resource_action': ['output'],
    'data.infisical_secrets': ['secrets'],
    'data.oci_containerengine_cluster_kube_config': ['content'],
    'data.oci_secrets_secretbundle': ['secret_bundle_content'],
    'data.kubernetes_secret': ['binary_data'],
    'data.kubernetes_secret_v1': ['binary_data'],
    aws_amplify_webhook: ['url'],
    aws_api_gateway_api_key: ['value'],
    aws_lightsail_key_pair: ['private_key'],
    aws_vpn_connection: ['tunnel1_preshared_key', 'tunnel2_preshared_key'],
    azapi_resource_action: ['output'],
    azurerm_api_management_subscription: ['primary_key', 'secondary_key'],
    azurerm_app_service: ['site_credential'],
    azurerm_app_service_slot: ['site_credential'],
    azurerm_automation_webhook: ['uri'],
    azurerm_function_app: ['site_credential'],
    azurerm_function_app_slot: ['site_credential'],
    azurerm_iothub: ['shared_access_policy'],
    azurerm_logic_app_standard: ['site_credential'],
    azurerm_logic_app_trigger_http_request: ['callback_url'],
    keycloak_openid_client: ['client_secret'],
    kubernetes_secret: ['data'],
    kubernetes_secret_v1: ['data'],
    vault_approle_auth_backend_role_secret_id: ['secret_id'],
  }),
);

const textAt = (field: Field): string => textWith(field.value, () => '*');
const isOn = (field: Field): boolean => !field.absent && field.text !== 'false';
const isOff = (field: Field): boolean => field.text === 'false';
const listsSecrets = (get: Arguments): boolean =>
  /^list\w*(secrets|keys|credentials?|connectionstrings)$/i.test(textAt(get('action')));
const isAccountToken = (get: Arguments): boolean => get('type').text === 'kubernetes.io/service-account-token';
const never = (): boolean => false;

/** The case in which a type's computed attributes hold a secret. Without an entry, they always do. */
const FILLED = new Map<string, (get: Arguments) => boolean>(
  Object.entries({
    'data.aws_ssm_parameter': (get) =>
      !isOff(get('with_decryption')) && !textAt(get('name')).startsWith('/aws/service/'),
    'data.aws_ssm_parameters_by_path': (get) => !isOff(get('with_decryption')),
    'data.azapi_resource_action': listsSecrets,
    'data.google_secret_manager_secret_version': (get) =>
      get('fetch_secret_data').absent || get('fetch_secret_data').text === 'true',
    // Keycloak masks the password.
    'data.keycloak_realm': never,
    'data.vault_kv_secret': (get) => textAt(get('path')) !== '*',
    'data.vault_kv_secret_subkeys_v2': never,
    aws_cognito_user_pool_client: (get) => isOn(get('generate_secret')),
    aws_iam_access_key: (get) => isEmpty(get('pgp_key').value),
    aws_iam_user_login_profile: (get) => isEmpty(get('pgp_key').value),
    aws_kms_grant: never,

    keycloak_openid_client: (get) =>
      get('access_type').text === 'CONFIDENTIAL' && get('client_secret').absent && get('client_secret_wo').absent,
    kubectl_manifest: never,
    kubernetes_secret: isAccountToken,
    kubernetes_secret_v1: isAccountToken,
    vault_pki_secret_backend_intermediate_cert_request: (get) => get('type').text !== 'internal',
    azurerm_cognitive_account: (get) => !isOff(get('local_auth_enabled')),
    azapi_resource_action: listsSecrets,
    azurerm_app_configuration: (get) => !isOff(get('local_auth_enabled')),
    azurerm_container_registry: (get) => isOn(get('admin_enabled')),
    google_container_cluster: (get) =>
      get('master_auth')
        .items()
        .flatMap((auth) => auth.blocks('client_certificate_config', 'issue_client_certificate'))
        .some(isOn),
    google_redis_instance: (get) => isOn(get('auth_enabled')),
    // These repeat what the resource was given.
    vault_generic_secret: never,
    vault_kv_secret: never,
    vault_kv_secret_v2: never,
  } satisfies Record<string, (get: Arguments) => boolean>),
);

/** The attributes in which a type may hold a secret that the provider makes or reads. */
export function computedSecrets(catalog: Catalog, type: string): string[] {
  const listed = [
    ...(catalog.block(type)?.computed ?? []),
    ...(ALSO_COMPUTED.get(type.replace(/^ephemeral\./, 'data.')) ?? []),
  ];
  // Messages name the first, which should be one that is always filled.
  const isRare = (path: string): number => Number(/binary|admin_config|^connection_strings|^customer_/.test(path));
  const isNoSecret = (path: string): boolean => namesPublicValue(path) || /(validation_token|_hash)$/.test(path);
  return listed
    .filter((path) => /^(secret_id|callback_url)$/.test(path) || !isNoSecret(path))
    .sort((a, b) => isRare(a) - isRare(b));
}

/** What a block in a store is called there, and in the code. */
export function labelsOf(address: string, get: Arguments): string[] {
  const given = ['name', 'secret_name', 'key', 'secret_id', 'secret']
    .map((name) => get(name).value)
    .find((value) => !isEmpty(value));
  const stored = given && given.kind !== 'unknown' && given.kind !== 'list' ? [textWith(given, () => 'x')] : [];
  const isVersion = /_version(_access)?\.[^.]*$/.test(address.replace(/\[[^\]]*\]$/, ''));
  return [...stored, isVersion ? withoutVersion(labelOf(address)) : labelOf(address)];
}

/** Whether the block, as it is configured, gets a secret from its provider. */
export function isFilled(type: string, address: string, get: Arguments): boolean {
  if (hasPublicKeys(type) || readsMetadata(type, get) || FILLED.get(type)?.(get) === false) return false;
  // OCI's data sources list their resources' arguments, which the API never returns.
  if (type.startsWith('data.oci_')) return namesSecretMaker(type) || type.endsWith('secretbundle');
  if (type === 'data.local_sensitive_file') return !namesPublicValue(labelOf(address));
  if (!type.startsWith('data.') || !isStore(type)) return true;
  const labels = labelsOf(address, get);
  if (labels.some(namesPublicPart)) return false;
  if (type === 'data.aws_ssm_parameter' && !labels.some(soundsSecret))
    return !labels.some((label) => namesPublicValue(label) || SETTING_READ.test(label));
  return !namesStoredSetting(labels[0] ?? '');
}

const SETTING_READ = /ami|vpc|subnet|ur[il]|group|cluster|role|config|queue|topic|table|debug|flag|index/i;

/** Parameter Store keeps more settings than secrets, so a read with a plain name makes no secret of what it goes into. */
export function mayBeSetting(type: string, address: string, get: Arguments): boolean {
  return type === 'data.aws_ssm_parameter' && !labelsOf(address, get).some(soundsSecret);
}

/** The argument of a store's entry that is written elsewhere, and that each refresh reads back into state. */
export function readBack(catalog: Catalog, { type, address, body, declaration }: Resource): string | undefined {
  const get: Arguments = (name) => body.get(name);
  const [label = ''] = labelsOf(address, get);
  if (
    !/^(azurerm_key_vault_secret|aws_ssm_parameter|vault_(generic_secret|kv_secret(_v2)?))$/.test(type) ||
    isOn(get('disable_read')) ||
    namesStoredSetting(label) ||
    (namesPublicValue(label) && !soundsSecret(label))
  )
    return undefined;
  return catalog
    .block(type)
    ?.sensitive?.find((name) => !get(name).absent && purposeOf(type, name, get) && declaration?.ignoresChanges(name));
}

/** Types that exist to keep any secret. */
export function isStore(type: string): boolean {
  return /secret|ssm_parameter/.test(type) && !/secret_backend|secrets_(mount|sync)/.test(type);
}

/** What a sensitive argument is made for. Providers also mark scripts and settings, which only may hold a secret. */
export function purposeOf(type: string, path: string, get: Arguments): 'secret' | 'store' | undefined {
  if (type === 'aws_ssm_parameter') return /^String/.test(get('type').text ?? '') ? undefined : 'store';
  if (
    /^(set_sensitive|secrets?)(\.value)?$|^sensitive_content|secure_environment_variables$|^connection_string/.test(
      path,
    ) ||
    isStore(type)
  )
    return 'store';
  const name = path.slice(path.lastIndexOf('.') + 1);
  if (/^(value|certificate|data|contents?)$/.test(name))
    return /pass|key|pfx|cert/.test(type + path) ? 'secret' : undefined;
  return soundsSecret(name) && !namesPublicValue(name) ? 'secret' : undefined;
}

const WITHOUT_VALUE = [
  'id',
  'versionless_id',
  'resource_id',
  'resource_versionless_id',
  'name',
  'version',
  'key_vault_id',
];

/** Whether a Key Vault secret is read for its URL alone. */
export function isReadForId({ type, declaration }: Resource): boolean {
  return type === 'data.azurerm_key_vault_secret' && declaration?.onlyRead(WITHOUT_VALUE) === true;
}

/** Whether text in a release's `values` only holds the place of a value that is set by name. */
export function isOverridden({ type, body }: Pick<Resource, 'type' | 'body'>, { path, sources }: SecretField): boolean {
  if (
    type !== 'helm_release' ||
    path[0] !== 'values' ||
    !sources.every(({ kind }) => kind === 'literal' || kind === 'file')
  )
    return false;
  const names = ['set_wo', 'set_sensitive', 'set'].flatMap((argument) => body.blocks(argument, 'name'));
  return names.some(({ text }) => text?.replace(/\\|\[\d+\]/g, '') === path.slice(1).join('.'));
}
