import { DEFAULT_WAIT_SECONDS } from '../azure/access-recipe';
import { anyIn, each } from '../azure/declarations';
import { EXCEPTED_SECRETS, ITEMS, KEYS, VALUES } from '../azure/input-rules';
import { KeyVaultGrant } from '../azure/props';
import * as rules from '../azure/rules';
import { VAULT_ID } from '../stores/key-vault/rules';
import { and, call, get, not, object, op, or, when, type Expr, type Term } from '../terraform/expression';
import {
  isNull,
  mustBeAmong,
  needsShared,
  optionalRule,
  refuse,
  SECRET_NAMES,
  SECRET_VAULT_IDS,
  SECRETS,
  TEXT_MAP,
  unlessNull,
  WIRING_VARIABLES,
  withRules,
} from './container-app-common';
import { types, variable } from './definition';

export const [identity, newIdentity, access] = ['identity', 'new_identity', 'access'].map(variable) as [
  Expr,
  Expr,
  Expr,
];
export const makesIdentity = op(newIdentity, '!=', null);
export const has = (map: string, key: Term): Expr => call('contains', call('keys', variable(map)), key);
export const setting = (name: string, fallback: Term): Expr => when(isNull(access), fallback, get(access, name));

export const grantedAmong = (names: Expr): Expr =>
  each('name', names, (value) => ({
    value,
    filter: when(isNull(access), false, not(call('contains', get(access, 'except'), value))),
  }));
const grantedNames = grantedAmong(SECRET_NAMES);
const selects = anyIn(variable('env_from'));
export const CONTAINERS = call('setunion', variable('containers'), call('keys', variable('env_from')));
const namesWithVault = when(variable('check_existence'), SECRET_NAMES, grantedNames);
const isSystem = (id: Term): Expr => call('can', call('regex', '(?i)^system$', id));
const hasNoPrincipal = (name: Expr): Expr =>
  when(
    has('secret_identities', name),
    isSystem(get(variable('secret_identities'), name)),
    and(isSystem(identity), isNull(get(access, 'system_principal'))),
  );
const wait = get(access, 'wait_seconds');

export const variables = withRules(
  {
    ...WIRING_VARIABLES,
    secrets: { ...SECRETS, default: object({}) },
    env_from: {
      description:
        'Binds each enabled secret of the vault vault_id that has this prefix and these tags to a variable, by ' +
        'container: the prefix Shop-- gives Shop--Db--Password to Db__Password. except lists names to leave out. No value is read.',
      type: types.map(
        types.list(
          types.object({
            prefix: types.optional(types.string, ''),
            tags: types.optional(TEXT_MAP, object({})),
            except: types.optional(types.list(types.string), []),
          }),
        ),
      ),
      default: object({}),
    },
    unbound_secrets: {
      description: 'Secrets that a container needs without a variable, for the outputs secrets_by_container and azapi.',
      type: types.map(types.list(types.string)),
      default: object({}),
    },
    containers: {
      description:
        "The names of the app's containers and init containers. Each has an entry in the env output, as has each key of env_from.",
      type: types.set(types.string),
      default: [],
    },
    other_secrets: {
      description: 'The names of secrets that the app declares itself, which variables and rules may use too.',
      type: types.list(types.string),
      default: [],
    },
    new_identity: {
      description: 'Creates the identity that reads the secrets.',
      type: types.object({
        name: types.string,
        resource_group_name: types.string,
        location: types.string,
        tags: types.optional(TEXT_MAP),
      }),
      default: null,
    },
    access: {
      description:
        'Grants read access and waits for it to act; {} takes the defaults. grant is secret or vault for the role ' +
        'Key Vault Secrets User, or policy for an access policy. except lists secrets that need no grant. ' +
        'keys gives the grant of a secret another key than its name, so that several names can share one grant. ' +
        'remove_at_once lets one apply drop a secret and change which secrets are in use. ' +
        'system_principal is the System identity of an app that exists already and is patched.',
      type: types.object({
        grant: types.optional(types.string, KeyVaultGrant.SECRET),
        wait_seconds: types.optional(types.number, DEFAULT_WAIT_SECONDS),
        except: types.optional(types.set(types.string), []),
        keys: types.optional(TEXT_MAP, object({})),
        remove_at_once: types.optional(types.bool, false),
        system_principal: types.optional(types.object({ principal_id: types.string, tenant_id: types.string })),
      }),
      default: null,
    },
    check_existence: {
      description: 'Fails unless each vault lists the referenced secret as enabled. No value is read.',
      type: types.bool,
      default: false,
    },
    vault_id: {
      description: 'The resource ID of the vault, for access, check_existence and env_from.',
      type: types.string,
      default: null,
    },
    secret_vault_ids: SECRET_VAULT_IDS,
  },
  call('concat', SECRET_NAMES, variable('other_secrets')),
  {
    identity: [
      { condition: or(isNull(identity), isNull(newIdentity)), message: `identity ${rules.TWO_IDENTITIES}` },
      needsShared(
        or(op(identity, '!=', null), makesIdentity),
        SECRET_NAMES,
        'secret_identities',
        `identity ${rules.NO_IDENTITY}`,
      ),
    ],
    env: [mustBeAmong(['env', KEYS], CONTAINERS, `${rules.UNKNOWN_CONTAINER} List them in containers.`)],
    // All checks that read env_from are its own: Terraform refuses validations that read each other's variables.
    env_from: [
      { condition: or(anyIn(variable('secrets')), selects), message: `secrets ${rules.NO_SECRETS}` },
      {
        condition: unlessNull(access, not(and(selects, isSystem(identity), isNull(get(access, 'system_principal'))))),
        message: `identity ${rules.SYSTEM_CYCLE} Found: env_from.`,
      },
      {
        condition: or(not(selects), op(identity, '!=', null), makesIdentity),
        message: `identity ${rules.NO_IDENTITY} Found: env_from.`,
      },
      {
        condition: or(not(selects), op(variable('vault_id'), '!=', null)),
        message: `vault_id ${rules.NO_VAULT_ID} Found: env_from.`,
      },
    ],
    unbound_secrets: [
      mustBeAmong(['unbound_secrets', KEYS], CONTAINERS, `${rules.UNKNOWN_CONTAINER} List them in containers.`),
      mustBeAmong(['unbound_secrets', VALUES, ITEMS], SECRET_NAMES, rules.UNKNOWN_SECRET),
    ],
    access: [
      {
        condition: unlessNull(access, call('contains', Object.values(KeyVaultGrant), get(access, 'grant'))),
        message: 'access.grant must be secret, vault or policy.',
      },
      {
        condition: unlessNull(access, and(op(wait, '>=', 0), op(call('floor', wait), '==', wait))),
        message: `access.wait_seconds ${rules.WAIT_SECONDS}`,
      },
      {
        condition: unlessNull(setting('system_principal', null), isSystem(identity)),
        message: "access.system_principal is given, but identity is not 'System'. Keep one of the two.",
      },
      refuse(
        each('name', grantedNames, (value) => ({ value, filter: hasNoPrincipal(value) })),
        `identity ${rules.SYSTEM_CYCLE}`,
      ),
      mustBeAmong(EXCEPTED_SECRETS, SECRET_NAMES, rules.UNKNOWN_SECRET),
    ],
    vault_id: [
      optionalRule('vault_id', VAULT_ID),
      needsShared(
        op(variable('vault_id'), '!=', null),
        namesWithVault,
        'secret_vault_ids',
        `vault_id ${rules.NO_VAULT_ID}`,
      ),
    ],
  },
);
