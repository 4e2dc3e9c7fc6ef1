import * as rules from '../../src/azure/rules';
import { VAULT_ID as VAULT_ID_RULE } from '../../src/stores/key-vault/rules';
import { GROUP } from '../support/azure/http';
import type { Settings } from './settings';

export const IDENTITY_ID = `${GROUP}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/reader`;
export const VAULT_ID = `${GROUP}/providers/Microsoft.KeyVault/vaults/kv1`;
export const APP_ID = `${GROUP}/providers/Microsoft.App/containerApps/theirs`;
export const VAULT = 'https://kv1.vault.azure.net';
export const GOOD = { identity: IDENTITY_ID, secrets: { db: `${VAULT}/secrets/db` } };
/** Stands where a user pasted a secret by mistake. */
export const PASTED = 'pasted-marker-value';

export interface BadInput {
  readonly name: string;
  readonly settings: Settings;
  /** The prop that a construct's error names. */
  readonly place: string;
  readonly message: string;
}

const bad = (name: string, settings: Settings, place: string, why: string | { message: string }): BadInput => ({
  name,
  settings: { ...GOOD, ...settings },
  place,
  message: typeof why === 'string' ? why : why.message,
});

const url = (name: string, db: string, message: string) => bad(name, { secrets: { db } }, "secrets['db']", message);
const login = (username: string, passwordSecret: string) => ({ username, passwordSecret });
const newIdentity = (name: string) => ({ name, resourceGroupName: 'rg', location: 'westeurope' });

/** Refused by both constructs and both modules, for a text that may also come as a token. */
export const BAD_VALUES = [
  url('a bare vault URL', `${VAULT}/`, 'names a vault but no secret.'),
  url('a URL that ends at /secrets', `${VAULT}/secrets/`, 'names a vault but no secret.'),
  url('a resource ID', `${VAULT_ID}/secrets/db`, 'is a resource ID.'),
  url('a key', `${VAULT}/keys/db`, 'must name a secret, not a key or a certificate'),
  url('a certificate', `${VAULT}/certificates/db`, 'must name a secret, not a key or a certificate'),
  url('a value', PASTED, 'must be a Key Vault URL'),
  url('an empty URL', '', 'must be a Key Vault URL'),
  url('plain http', 'http://kv1.vault.azure.net/secrets/db', 'must be a Key Vault URL'),
  url('a host that only starts like a vault', `${VAULT}.example.com/secrets/db`, 'must be a Key Vault URL'),
  url('a short vault name', 'https://kv.vault.azure.net/secrets/db', 'must name a vault of 3 to 24'),
  url('a vault name with --', 'https://k--v.vault.azure.net/secrets/db', "must name a vault without '--'"),
  url('an underscore in the secret', `${VAULT}/secrets/db_password`, 'must name a vault secret of 1 to 127'),
  url('a query', `${VAULT}/secrets/db?api-version=7.4`, 'must name a vault secret of 1 to 127'),
  url('a line break at the end', `${VAULT}/secrets/db\n`, 'must name a vault secret of 1 to 127'),
  url('the version latest', `${VAULT}/secrets/db/latest`, 'or with a version of 32 hex digits'),
  bad('a client ID', { identity: '33333333-3333-4333-8333-333333333333' }, 'identity', rules.IDENTITY),
  bad("a secret's own bad identity", { secretIdentities: { db: 'x' } }, "secrets['db'].identity", rules.IDENTITY),
  bad('a variable of an unknown secret', { env: { main: { A: PASTED } } }, "env['main']['A']", rules.UNKNOWN_SECRET),
  bad(
    'a registry with an unknown secret',
    { registries: { 'ghcr.io': login('ci', PASTED) } },
    "registries['ghcr.io'].passwordSecret",
    rules.UNKNOWN_SECRET,
  ),
  bad(
    'a registry without a user',
    { registries: { 'ghcr.io': login('', 'db') } },
    "registries['ghcr.io'].username",
    rules.REGISTRY_USERNAME,
  ),
  bad(
    'a rule with an unknown secret',
    { scaleRules: { queue: { c: 'x' } } },
    "scaleRules['queue']['c']",
    rules.UNKNOWN_SECRET,
  ),
];

/** Refused by both constructs and both modules. */
export const BAD_SHAPES = [
  bad('no secrets', { secrets: {} }, 'secrets', rules.NO_SECRETS),
  bad('no identity', { identity: undefined }, 'identity', rules.NO_IDENTITY),
  ...['DB', 'db_password', 'db-', 'a'.repeat(254)].map((name) =>
    bad(
      `the name ${name.slice(0, 12)}`,
      { secrets: { [name]: GOOD.secrets.db } },
      `the key of secrets['${name}']`,
      rules.APP_SECRET_NAME,
    ),
  ),
  bad('a variable with =', { env: { main: { 'A=B': 'db' } } }, "the key of env['main']['A=B']", rules.VARIABLE_NAME),
  bad('a container in upper case', { env: { Main: { A: 'db' } } }, "the key of env['Main']", rules.CONTAINER_NAME),
  bad(
    'a registry with a scheme',
    { registries: { 'https://ghcr.io': login('ci', 'db') } },
    "the key of registries['https://ghcr.io']",
    rules.REGISTRY_SERVER,
  ),
];

/** Refused by ContainerAppSecrets and its module. */
export const BAD_FOR_NATIVE = [
  bad(
    'a prefix that no secret can have',
    { vaultId: VAULT_ID, envFrom: { main: [{ prefix: 'Shop__' }] } },
    "envFrom['main'][0].prefix",
    rules.SELECTOR_PREFIX,
  ),
  bad('a selector without a vault', { envFrom: { main: [{}] } }, 'vaultId', rules.NO_VAULT_ID),
  bad('an unknown container', { env: { mian: { A: 'db' } } }, "the key of env['mian']", rules.UNKNOWN_CONTAINER),
  bad('two identities', { newIdentity: newIdentity('made') }, 'identity', rules.TWO_IDENTITIES),
  bad(
    'a bad new identity',
    { identity: undefined, newIdentity: newIdentity('a b') },
    'newIdentity.name',
    rules.IDENTITY_NAME,
  ),
  bad('access without a vault', { access: {} }, 'vaultId', rules.NO_VAULT_ID),
  bad('a check without a vault', { checkExistence: true }, 'vaultId', rules.NO_VAULT_ID),
  bad("a vault's URL as its ID", { vaultId: VAULT }, 'vaultId', VAULT_ID_RULE),
  bad('a negative wait', { vaultId: VAULT_ID, access: { waitSeconds: -1 } }, 'access.waitSeconds', rules.WAIT_SECONDS),
  bad(
    'an unknown exception',
    { vaultId: VAULT_ID, access: { except: ['x'] } },
    'access.except[0]',
    rules.UNKNOWN_SECRET,
  ),
  bad('access for System', { identity: 'system', vaultId: VAULT_ID, access: {} }, 'identity', rules.SYSTEM_CYCLE),
];

const volume = (mounts: object, files?: object) => ({ volumes: { v: { mounts, files } } });

/** Refused by ContainerAppSecretsPatch and its module. */
export const BAD_FOR_PATCH = [
  bad("an app's name", { appId: 'theirs' }, 'appId', rules.APP_ID),
  bad(
    'a Dapr component',
    { appId: `${GROUP}/providers/Microsoft.App/managedEnvironments/e/daprComponents/c` },
    'appId',
    rules.NOT_DAPR,
  ),
  bad('an API version that is a word', { apiVersion: 'latest' }, 'apiVersion', rules.API_VERSION),
  bad('a secret set and removed', { remove: ['db'] }, 'remove[0]', rules.SET_AND_REMOVED),
  bad('a bad name to remove', { remove: ['Old'] }, 'remove[0]', rules.APP_SECRET_NAME),
  bad(
    'a variable set and removed',
    { env: { main: { A: 'db' } }, removeEnv: { main: ['A'] } },
    "removeEnv['main']",
    rules.SET_AND_REMOVED,
  ),
  bad('a relative mount', volume({ main: 'mnt' }), "volumes['v'].mounts['main']", rules.MOUNT_PATH),
  bad(
    'a file outside',
    volume({ main: '/m' }, { '../a': 'db' }),
    "the key of volumes['v'].files['../a']",
    rules.VOLUME_FILE,
  ),
  bad(
    'a file of an unknown secret',
    volume({ main: '/m' }, { a: 'x' }),
    "volumes['v'].files['a']",
    rules.UNKNOWN_SECRET,
  ),
];
