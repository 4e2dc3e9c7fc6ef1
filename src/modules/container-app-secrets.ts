import { declareAccess, declareIdentity, grantFlags } from '../azure/access-recipe';
import { anyIn, each, flatEach, NONE, type Guard } from '../azure/declarations';
import { SYSTEM } from '../azure/identifiers';
import { KeyVaultGrant } from '../azure/props';
import * as rules from '../azure/rules';
import { declareSelection, withSelected } from '../azure/selection';
import { TIME_PROVIDER } from '../azure/stack-declarations';
import { pinned, versionsVariable } from '../azure/versions';
import { cleanVaultId, secretNameOf } from '../stores/key-vault/identifiers';
import { conditions } from '../terraform/body';
import { and, call, entries, every, get, not, object, op, or, spreadCall, when } from '../terraform/expression';
import type { Expr, Term } from '../terraform/expression';
import { declareIdentities, declareUrls, declareVaultIds, ModuleDeclarations } from './container-app-common';
import {
  access,
  CONTAINERS,
  grantedAmong,
  has,
  identity,
  makesIdentity,
  newIdentity,
} from './container-app-secrets-variables';
import { setting, variables } from './container-app-secrets-variables';
import { variable, type ModuleDefinition, type Output } from './definition';

const to = new ModuleDeclarations();
const created = declareIdentity(to, makesIdentity, (argument) => get(newIdentity, argument));
const createdIds = each('identity', created.address[0] as Expr, (made) => ({ value: get(made, 'id') }));
const named = declareUrls(to, 'named_urls');
const selection = declareSelection(to, {
  envFrom: variable('env_from'),
  vaultId: cleanVaultId(variable('vault_id')),
  urls: named,
  env: variable('env'),
});
const urls = to.local('urls', call('merge', selection.urls, named));
const env = to.local('env', withSelected(variable('env'), selection.env));
const names = call('keys', urls);
const shared = to.local('identity', when(makesIdentity, get(created.value, 'id'), identity));
const identities = declareIdentities(to, names, shared);
const granted = to.local('granted', grantedAmong(names));
const vaultIds = declareVaultIds(to, to.local('granted_or_checked', when(variable('check_existence'), names, granted)));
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
const keys = to.local(
  'grant_keys',
  each('name', granted, (key) => ({
    key,
    value: when(call('contains', sharing, key), '*', call('lookup', get(access, 'keys'), key, key)),
  })),
);
const grants = to.local(
  'secret_by_grant',
  spreadCall(
    'merge',
    each('name, key', keys, (name, key) => ({ value: entries([[key, name]]) })),
  ),
);
const target = (name: Expr): Term => [get(identities, name), get(vaultIds, name), secretNameOf(get(urls, name))];
const moreGuards: Guard[] = [
  {
    name: 'secrets_with_taken_keys',
    input: 'access.keys',
    message: 'gives one key to secrets that need different grants. Give each of those its own.',
    offenders: each('name, key', keys, (name, key) => ({
      value: name,
      filter: and(op(key, '!=', '*'), op(target(name), '!=', target(get(grants, key)))),
    })),
  },
  {
    name: 'versions_of_no_secret',
    input: 'secretVersions',
    message: rules.UNKNOWN_SECRET,
    offenders: call('setsubtract', call('keys', variable('secret_versions')), names),
  },
];
const valuesIn = (map: Expr): Expr => flatEach('secrets', map, (secrets) => call('values', secrets));
const bound = to.local('bound', valuesIn(env));
const containers = to.local('containers', CONTAINERS);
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
  removal: {
    uses: call('concat', bound, valuesIn(variable('scale_rules'))),
    wanted: anyIn(containers),
    atOnce: get(access, 'remove_at_once'),
  },
  howToShare: 'Give them one key in access.keys, such as { db-v2 = "db-v1" }.',
  moreGuards,
  after: selection.guards,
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

const pairs = (map: Term, key: string): Expr =>
  each('key, secret', map, (name, secret) => ({ value: object({ [key]: name, secret_name: secret }) }));

const secrets = to.local(
  'secrets',
  each('name, url', to.local('pinned_urls', pinned(urls, variable('secret_versions'))), (name, url) => ({
    key: name,
    value: object({ name, key_vault_secret_id: url, identity: get(identities, name) }),
  })),
);
const envOf = (container: Expr): Expr => call('try', get(env, container), NONE);
const versions = to.local(
  'versions',
  each('container', containers, (container) => ({
    key: container,
    value: each('name, version', variable('secret_versions'), (key, value) => ({
      key,
      value,
      filter: or(call('contains', call('values', envOf(container)), key), not(call('contains', bound, key))),
    })),
  })),
  'The versions that a container has in a variable, or may have in a file.',
);
const allVariables = to.local(
  'variables',
  each('container, versions', versions, (key, own) => ({
    key,
    value: call(
      'concat',
      pairs(envOf(key), 'name'),
      when(anyIn(own), [object({ name: versionsVariable(own), secret_name: null })], []),
    ),
  })),
  'A change to a secret makes no revision, but a change to a variable does.',
);
const passwords = each('login', variable('registries'), (login) => ({ value: get(login, 'password_secret') }));
const byContainer = to.local(
  'secrets_by_container',
  each('container', containers, (container) => {
    const unbound = call('lookup', variable('unbound_secrets'), container, []);
    const needed = call('concat', call('values', envOf(container)), unbound, passwords);
    return {
      key: container,
      value: each('name, secret', secrets, (key, value) => ({ key, value, filter: call('contains', needed, key) })),
    };
  }),
);

const afterAccess = (description: string, value: Term): Output => ({ description, value, dependsOn: ready });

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
    secrets: afterAccess('For `dynamic "secret"`: name, key_vault_secret_id and identity, by name.', secrets),
    secrets_by_container: afterAccess(
      'The same by container, for apps that share this module: those of its variables, of unbound_secrets and of registries.',
      byContainer,
    ),
    env: { description: 'For `dynamic "env"`: a list of name and secret_name, by container.', value: allVariables },
    azapi: afterAccess(
      'secrets_by_container and env for the body of an `azapi_resource`: the lists secrets and env, by container.',
      each('container, secrets', byContainer, (key, own) => ({
        key,
        value: object({
          secrets: each('name, secret', own, (name, secret) => ({
            value: object({ name, keyVaultUrl: get(secret, 'key_vault_secret_id'), identity: get(secret, 'identity') }),
          })),
          env: each('variable', get(allVariables, key), (item) => ({
            value: object({ name: get(item, 'name'), secretRef: get(item, 'secret_name') }),
          })),
        }),
      })),
    ),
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
    urls: afterAccess('For `secrets` of the modules container-app-secrets-patch and key-vault-versions.', urls),
    env_secrets: {
      description: 'env with what env_from selects, for `env` of the module container-app-secrets-patch.',
      value: env,
    },
    identities: afterAccess('For `secret_identities` of the module container-app-secrets-patch.', identities),
  },
};
