import { NOT_A_VAULT_URL, SECRET_URL } from '../../stores/key-vault/rules';
import { satisfies } from '../../terraform/rule';
import { words } from '../model/names';
import { isPlaceholder, piecesOf, textWith } from '../model/text';
import { type Value, referenceOf } from '../model/value';

const VAULT = 'https://vault.vault.azure.net/';
const VERSION = '0'.repeat(32);
const VAULT_ID = '/subscriptions/s/resourceGroups/g/providers/Microsoft.KeyVault/vaults/vault';

/** Text of the same form as an attribute that is not known before apply. */
const SAMPLES = new Map(
  Object.entries({
    'azurerm_key_vault.vault_uri': VAULT,
    'azurerm_key_vault.id': VAULT_ID,
    'azurerm_key_vault.name': 'vault',
    'azurerm_key_vault_secret.id': `${VAULT}secrets/name/${VERSION}`,
    'azurerm_key_vault_secret.versionless_id': `${VAULT}secrets/name`,
    'azurerm_key_vault_secret.resource_id': `${VAULT_ID}/secrets/name/versions/${VERSION}`,
    'azurerm_key_vault_secret.resource_versionless_id': `${VAULT_ID}/secrets/name`,
    'azurerm_key_vault_secret.key_vault_id': VAULT_ID,
    'azurerm_key_vault_secret.name': 'name',
    'azurerm_key_vault_secret.version': VERSION,
    'azurerm_key_vault_key.id': `${VAULT}keys/name/${VERSION}`,
    'azurerm_key_vault_key.versionless_id': `${VAULT}keys/name`,
    'azurerm_key_vault_certificate.id': `${VAULT}certificates/name/${VERSION}`,
    'azurerm_key_vault_certificate.versionless_id': `${VAULT}certificates/name`,
    'azurerm_key_vault_certificate.secret_id': `${VAULT}secrets/name/${VERSION}`,
    'azurerm_key_vault_certificate.versionless_secret_id': `${VAULT}secrets/name`,
  }),
);

/** Stands for a piece about which nothing is known. */
const ANY = '\0';

/** `azurerm_key_vault.vault_uri`, for a resource or a data source, with or without an index. */
export function attributeOf(value: Value): string | undefined {
  const ref = referenceOf(value);
  return ref && ref.path.length <= 2 ? `${ref.type.replace(/^data\./, '')}.${ref.path.at(-1)}` : undefined;
}

function sample(value: Value): string {
  return textWith(value, (piece) => SAMPLES.get(attributeOf(piece) ?? '') ?? ANY);
}

/** Fills the unknown pieces with what belongs in their place, where the text around them says what that is. */
function completed(text: string): string {
  return text
    .replace(/^\0(?=\/(secrets|keys|certificates)\/)/, VAULT.slice(0, -1))
    .replace(/^\0(?=(secrets|keys|certificates)\/)/, VAULT)
    .replace(/^https:\/\/[^./]*(?=\.vault\.)/, (origin) => (origin.includes(ANY) ? 'https://vault' : origin))
    .replace(/^(https:\/\/[^/]+\/+secrets\/[^/]+\/)\0$/, `$1${VERSION}`)
    .replace(
      /^(https:\/\/[^/]+\/+(?:secrets|keys|certificates)\/)([^/]*)/,
      (_, start: string, name: string) => start + name.replaceAll(ANY, 'a'),
    );
}

/** Longer than any URL of a secret, and short enough for any pattern. */
const MAX_LENGTH = 2048;

/** What is wrong with a reference, to follow its name in a message. `unknown` when that cannot be told. */
export function referenceFault(value: Value): string | undefined {
  if (attributeOf(value) === 'azurerm_key_vault_secret.value') return "is the secret's value. Give its versionless_id.";
  return urlFault(sample(value).slice(0, MAX_LENGTH), value);
}

function urlFault(url: string, value: Value): string | undefined {
  const text = completed(url);
  if (/^@Microsoft\.KeyVault\(/i.test(text)) return "has App Service's syntax. Give the secret's URL alone.";
  if (/^https:\/\/[^/\0]+\/\//.test(text))
    return 'has two slashes after the host. vault_uri already ends in one: write "${vault_uri}secrets/NAME".';
  if (isPlaceholder(text) || (value.marks.assumed && !text.includes('/'))) return 'unknown';
  const start = text.slice(0, text.indexOf(ANY)).toLowerCase();
  if (text.includes(ANY) && (start.startsWith('https://') || 'https://'.startsWith(start))) return 'unknown';
  return SECRET_URL.find((rule) => !satisfies(rule, text))?.message;
}

/** Whether a setting of App Service is meant as a Key Vault reference. */
export function isSettingReference(value: Value): boolean {
  return /^["'\s]*@?Microsoft\.KeyVault\s*[({]|@Microsoft\.KeyVault/i.test(sample(value).slice(0, MAX_LENGTH));
}

/** As `referenceFault`, for the syntax of App Service. */
export function settingFault(value: Value): string | undefined {
  const text = sample(value).slice(0, MAX_LENGTH).trim();
  const fields = /^@Microsoft\.KeyVault\(([^()]*)\)$/i.exec(text)?.[1];
  const form = '"@Microsoft.KeyVault(SecretUri=URL)" or "@Microsoft.KeyVault(VaultName=VAULT;SecretName=NAME)"';
  if (isPlaceholder(text)) return 'unknown';
  if (fields === undefined)
    return `must be the whole value, in the form ${form}. Otherwise the app receives it as text.`;
  const field = (name: string): string | undefined =>
    new RegExp(`(?:^|;)\\s*${name}=([^;]*)`, 'i').exec(fields)?.[1]?.trim();
  const [vault, name] = [field('VaultName'), field('SecretName')];
  const url = field('SecretUri') ?? (vault && name && `https://${vault}.vault.azure.net/secrets/${name}`);
  if (url) return urlFault(url.replace(/(?<!:)\/\//, '/'), value);
  return /(^|;)\0/.test(fields) ? 'unknown' : `names no secret. Write ${form}.`;
}

/** How a plain value refers to Key Vault, if it does. */
export function plainReference(value: Value): 'url' | 'syntax' | undefined {
  const [first] = piecesOf(value);
  if (first === undefined) return undefined;
  const raw = sample(value).slice(0, MAX_LENGTH).trimStart();
  // `${x}/secrets/y` could be a path or another service's URL, unless the name of `x` says what it is.
  const ref = typeof first === 'string' ? undefined : referenceOf(first);
  const isVault = /(key_?vault|kv)_ur[il]$|vault_uri$/.test(words(ref?.path.at(-1) ?? ref?.address ?? ''));
  const text = raw.startsWith(ANY) && !isVault ? raw : completed(raw);
  if (satisfies(NOT_A_VAULT_URL, text) || /\/secrets\/*$/.test(text)) return undefined;
  return /^https:/i.test(text) ? 'url' : 'syntax';
}
