import { KEY_VAULT_SECRET_NAME } from '../stores/key-vault/store';
import type { Rule } from '../terraform/rule';
import * as rules from './rules';

/** Steps into an input. `KEYS` and `VALUES` go to each entry of a map, `ITEMS` of a list, a word to that field. */
export type Path = readonly [input: string, ...steps: string[]];

export const KEYS = '<keys>';
export const VALUES = '<values>';
export const ITEMS = '<items>';

/** The rules for the inputs that have the same shape in the constructs and in the modules. */
export const TEXT_RULES: readonly (readonly [Path, Rule])[] = [
  [['secrets', KEYS], rules.APP_SECRET_NAME],
  [['newIdentity', 'name'], rules.IDENTITY_NAME],
  [['env', KEYS], rules.CONTAINER_NAME],
  [['env', VALUES, KEYS], rules.VARIABLE_NAME],
  [['envFrom', KEYS], rules.CONTAINER_NAME],
  [['envFrom', VALUES, ITEMS, 'prefix'], rules.SELECTOR_PREFIX],
  [['envFrom', VALUES, ITEMS, 'except', ITEMS], KEY_VAULT_SECRET_NAME],
  [['registries', KEYS], rules.REGISTRY_SERVER],
  [['registries', VALUES, 'username'], rules.REGISTRY_USERNAME],
  [['volumes', KEYS], rules.VOLUME_NAME],
  [['volumes', VALUES, 'mounts', KEYS], rules.CONTAINER_NAME],
  [['volumes', VALUES, 'mounts', VALUES], rules.MOUNT_PATH],
  [['volumes', VALUES, 'files', KEYS], rules.VOLUME_FILE],
  [['scaleRules', VALUES, KEYS], rules.TRIGGER_PARAMETER],
  [['otherSecrets', ITEMS], rules.APP_SECRET_NAME],
  [['remove', ITEMS], rules.APP_SECRET_NAME],
  [['removeEnv', KEYS], rules.CONTAINER_NAME],
  [['removeEnv', VALUES, ITEMS], rules.VARIABLE_NAME],
];

/** Where the name of a secret stands. */
export const SECRET_USES: readonly Path[] = [
  ['env', VALUES, VALUES],
  ['registries', VALUES, 'passwordSecret'],
  ['volumes', VALUES, 'files', VALUES],
  ['scaleRules', VALUES, VALUES],
];

export const EXCEPTED_SECRETS: Path = ['access', 'except', ITEMS];
