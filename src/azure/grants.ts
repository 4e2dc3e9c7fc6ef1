import { noted } from '../terraform/body';
import { call, get, ref, type Expr } from '../terraform/expression';
import { declare, each, NONE, unless, type Declarations, type Flag } from './declarations';
import { SECRETS_USER_ROLE } from './rules';

/** The grants that one construct or module needs. Both maps are by the grant's key. */
export interface Grants {
  /** Each has a `scope`. */
  readonly grants: Expr;
  /** Each has a `principal_id` and a `tenant_id`. */
  readonly principals: Expr;
  readonly after: readonly Expr[];
}

/** Those of them that it makes itself, and the resources of the rest. */
export interface Shares {
  readonly own: Expr;
  readonly shared: Expr;
}

export function grantResource(isPolicy: boolean): { type: string; name: string } {
  return isPolicy
    ? { type: 'azurerm_key_vault_access_policy', name: 'policy' }
    : { type: 'azurerm_role_assignment', name: 'role' };
}

/** Makes role assignments or access policies, and gives them by key. `principal` is that of `each.key`. */
export function declareGrants(
  to: Declarations,
  { byPolicy, grants, principal, after }: Omit<Grants, 'principals'> & { byPolicy: Flag; principal: Expr },
): Expr {
  const only = (isOfKind: Flag): Expr => {
    if (typeof isOfKind === 'boolean') return isOfKind ? grants : NONE;
    return each('key, grant', grants, (key, value) => ({ key, value, filter: isOfKind }));
  };
  const scope = ref('each.value.scope');
  const roles = declare(to, {
    mode: 'resource',
    ...grantResource(false),
    forEach: only(unless(byPolicy)),
    after,
    body: {
      scope,
      role_definition_name: SECRETS_USER_ROLE,
      principal_id: get(principal, 'principal_id'),
      principal_type: noted('Spares Azure a directory lookup, which fails for a new identity.', 'ServicePrincipal'),
    },
  });
  const policies = declare(to, {
    mode: 'resource',
    ...grantResource(true),
    forEach: only(byPolicy),
    after,
    body: {
      key_vault_id: scope,
      tenant_id: get(principal, 'tenant_id'),
      object_id: get(principal, 'principal_id'),
      secret_permissions: ['Get'],
    },
  });
  return call('merge', roles.value, policies.value);
}
