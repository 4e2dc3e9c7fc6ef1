import { declareAccess, declareIdentity, DEFAULT_WAIT_SECONDS, grantFlags } from '../azure/access-recipe';
import { anyIn, each } from '../azure/declarations';
import { SYSTEM } from '../azure/identifiers';
import { EXCEPTED_SECRETS, KEYS } from '../azure/input-rules';
import { KeyVaultGrant } from '../azure/props';
import * as rules from '../azure/rules';
import { VAULT_ID } from '../stores/key-vault/rules';
import { TIME_PROVIDER } from '../azure/stack-declarations';
import { cleanVaultId } from '../stores/key-vault/identifiers';
import { conditions } from '../terraform/body';
import { and, call, every, get, not, object, op, or, when, type Expr, type Term } from '../terraform/expression';
import {
  allOverridden,
  bySecret,
  declareReferences,
  isNull,
  ModuleDeclarations,
  mustBeAmong,
  optionalRule,
  perSecretVariable,
  SECRET_NAMES,
  TEXT_MAP,
  unlessNull,
  WIRING_VARIABLES,
  withRules,
} from './container-app-common';
import { types, variable, type ModuleDefinition, type Output } from './definition';

const [identity, newIdentity, access] = ['identity', 'new_identity', 'access'].map(variable) as [Expr, Expr, Expr];
const makesIdentity = op(newIdentity, '!=', null);
const has = (map: string, key: Term): Expr => call('contains', call('keys', variable(map)), key);
const setting = (name: string, fallback: Term): Expr => when(isNull(access), fallback, get(access, name));

const grantedNames = each('name', SECRET_NAMES, (value) => ({
  value,
  filter: when(isNull(access), false, not(call('contains', get(access, 'except'), value))),
}));
const namesWithVault = when(variable('check_existence'), SECRET_NAMES, grantedNames);
const isSystem = (id: Term): Expr => call('can', call('regex', '(?i)^system$', id));
const hasNoPrincipal = (name: Expr): Expr =>
  when(
    has('secret_identities', name),
    isSystem(get(variable('secret_identities'), name)),
    and(isSystem(identity), isNull(get(access, 'system_principal'))),
  );
const wait = get(access, 'wait_seconds');

const variables = withRules(
  {
    ...WIRING_VARIABLES,
    containers: {
      description: "The names of the app's containers and init containers. Each has an entry in the env output.",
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
        'system_principal is the System identity of an app that exists already and is patched.',
      type: types.object({
        grant: types.optional(types.string, KeyVaultGrant.SECRET),
        wait_seconds: types.optional(types.number, DEFAULT_WAIT_SECONDS),
        except: types.optional(types.set(types.string), []),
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
      description: 'The resource ID of the vault, for access and check_existence.',
      type: types.string,
      default: null,
    },
    secret_vault_ids: perSecretVariable('secret_vault_ids', 'Another vault for single secrets, by name.', VAULT_ID),
  },
  call('concat', SECRET_NAMES, variable('other_secrets')),
  {
    secrets: [{ condition: anyIn(variable('secrets')), message: `secrets ${rules.NO_SECRETS}` }],
    identity: [
      { condition: or(isNull(identity), isNull(newIdentity)), message: `identity ${rules.TWO_IDENTITIES}` },
      {
        condition: or(op(identity, '!=', null), makesIdentity, allOverridden(SECRET_NAMES, 'secret_identities')),
        message: `identity ${rules.NO_IDENTITY}`,
      },
    ],
    env: [mustBeAmong(['env', KEYS], variable('containers'), `${rules.UNKNOWN_CONTAINER} List them in containers.`)],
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
      {
        condition: every('name', grantedNames, (name) => not(hasNoPrincipal(name))),
        message: `identity ${rules.SYSTEM_CYCLE}`,
      },
      mustBeAmong(EXCEPTED_SECRETS, SECRET_NAMES, rules.UNKNOWN_SECRET),
    ],
    vault_id: [
      optionalRule('vault_id', VAULT_ID),
      {
        condition: or(op(variable('vault_id'), '!=', null), allOverridden(namesWithVault, 'secret_vault_ids')),
        message: `vault_id ${rules.NO_VAULT_ID}`,
      },
    ],
  },
);

const to = new ModuleDeclarations();
const created = declareIdentity(to, makesIdentity, (argument) => get(newIdentity, argument));
const createdIds = each('identity', created.address[0] as Expr, (made) => ({ value: get(made, 'id') }));
const { urls, identities } = declareReferences(
  to,
  to.local('identity', when(makesIdentity, get(created.value, 'id'), identity)),
);
const granted = to.local('granted', grantedNames);
const inVaults = to.local('granted_or_checked', when(variable('check_existence'), SECRET_NAMES, granted));
const vaultIds = to.local('vault_ids', bySecret(to, inVaults, variable('vault_id'), 'secret_vault_ids', cleanVaultId));
const grantKind = to.local('grant', setting('grant', KeyVaultGrant.SECRET));
const flags = grantFlags((kind) => op(grantKind, '==', kind));
const sharing = to.local(
  'sharing',
  each('name', granted, (value) => ({
    value,
    filter: not(or(flags.perSecret, has('secret_identities', value), has('secret_vault_ids', value))),
  })),
  'The secrets that one grant on the vault covers. Keys must be known at plan, so every other has a grant of its own.',
);
const grants = to.local(
  'secret_by_grant',
  call(
    'merge',
    each('name', granted, (name) => ({ key: name, value: name, filter: not(call('contains', sharing, name)) })),
    each('position, name', sharing, (position, value) => ({ key: '*', value, filter: op(position, '==', 0) })),
  ),
);
const system = to.local('system_principal', setting('system_principal', null));
const principals = to.local(
  'known_principals',
  each('key, name', grants, (key, name) => ({
    key,
    value: call('try', created.value, system),
    filter: and(not(has('secret_identities', name)), or(makesIdentity, op(system, '!=', null))),
  })),
);
const ready = declareAccess(to, {
  urls,
  identities,
  vaultIds,
  grants,
  principals,
  ...flags,
  waitSeconds: get(access, 'wait_seconds'),
  checked: each('name, id', vaultIds, (key, value) => ({ key, value, filter: variable('check_existence') })),
});

const usesSystem = to.local('uses_system', call('contains', call('values', identities), SYSTEM));
const userIds = to.local(
  'user_assigned_ids',
  call('setsubtract', call('concat', call('values', identities), createdIds), [SYSTEM]),
);
// From the variables, since a check on the new identity's unknown ID would warn at every first plan.
const given = call('compact', call('concat', [identity], call('values', variable('secret_identities'))));
const avoidsSystem = every('id', given, (id) => op(call('lower', id), '!=', 'system'));
to.main.push({
  header: ['check', 'system_identity'],
  comment: 'A warning only: System works on an app that exists already.',
  body: {
    assert: conditions([
      { condition: or(avoidsSystem, op(system, '!=', null)), message: `identity ${rules.SYSTEM_CYCLE}` },
    ]),
  },
});

const afterAccess = (description: string, value: Term): Output => ({ description, value, dependsOn: ready });
const pairs = (map: Term, key: string): Expr =>
  each('key, secret', map, (name, secret) => ({ value: object({ [key]: name, secret_name: secret }) }));

export const containerAppSecrets: ModuleDefinition = {
  name: 'container-app-secrets',
  description:
    'Prepares Key Vault references for an `azurerm_container_app` or `azurerm_container_app_job`: checks them, and on ' +
    'request creates an identity, grants it access and waits. The outputs feed `dynamic` blocks and make the app wait ' +
    'for the access. No secret value is read. See `docs/container-apps.md`.',
  providers: { azurerm: { source: 'hashicorp/azurerm', version: '>= 4.59' }, time: TIME_PROVIDER },
  variables,
  main: to.main,
  outputs: {
    secrets: afterAccess(
      'For `dynamic "secret"`: name, key_vault_secret_id and identity, by name.',
      each('name, url', urls, (name, url) => ({
        key: name,
        value: object({ name, key_vault_secret_id: url, identity: get(identities, name) }),
      })),
    ),
    env: {
      description: 'For `dynamic "env"`: a list of name and secret_name, by container.',
      value: each('container', variable('containers'), (key) => ({
        key,
        value: pairs(call('lookup', variable('env'), key, object({})), 'name'),
      })),
    },
    registries: {
      description: 'For `dynamic "registry"`: a list of server, username and password_secret_name.',
      value: each('server, login', variable('registries'), (server, login) => ({
        value: object({
          server,
          username: get(login, 'username'),
          password_secret_name: get(login, 'password_secret'),
        }),
      })),
    },
    scale_rules: {
      description: 'For `dynamic "authentication"`: a list of trigger_parameter and secret_name, by scale rule.',
      value: each('rule, parameters', variable('scale_rules'), (key, map) => ({
        key,
        value: pairs(map, 'trigger_parameter'),
      })),
    },
    identity_type: {
      description: "For `type` in the app's identity block.",
      value: call(
        'join',
        ', ',
        call('compact', [when(usesSystem, 'SystemAssigned', ''), when(anyIn(userIds), 'UserAssigned', '')]),
      ),
    },
    identity_ids: { description: "For `identity_ids` in the app's identity block.", value: userIds },
    created_identity: {
      description: 'The azurerm_user_assigned_identity that new_identity asked for, or null.',
      value: call('one', created.address[0] as Expr),
    },
    urls: afterAccess('For `secrets` of the module container-app-secrets-patch.', urls),
    identities: afterAccess('For `secret_identities` of the module container-app-secrets-patch.', identities),
  },
};
