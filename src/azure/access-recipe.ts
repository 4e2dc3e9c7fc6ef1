import { secretNameOf, vaultNameOf } from '../stores/key-vault/identifiers';
import { conditions, nested } from '../terraform/body';
import { call, get, not, object, op, ref, template, type Expr } from '../terraform/expression';
import {
  declare,
  anyIn,
  choose,
  declareGuards,
  each,
  isEmpty,
  type Declarations,
  type Declared,
  type Flag,
  type Guard,
  type Guards,
  both,
  merged,
  NONE,
} from './declarations';
import { declareGrants, type Grants, type Shares } from './grants';
import { KeyVaultGrant } from './props';
import { declareRemovalGuard, type RemovalInput } from './removal-guard';
import { OTHER_VAULT } from './rules';

export const DEFAULT_WAIT_SECONDS = 120;

/** Maps by the name that each secret has on the app. They are apart so that one unknown value hides no other. */
interface References {
  readonly urls: Expr;
  readonly identities: Expr;
  /** Only of the secrets that are granted or checked. */
  readonly vaultIds: Expr;
}

export interface AccessInput extends References {
  /** For each grant, by a key that is known at plan and stays the same, one secret that needs it. */
  readonly grants: Expr;
  /** `principal_id` and `tenant_id` by the key of a grant, for identities that cannot be looked up by ID. */
  readonly principals: Expr;
  readonly perSecret: Flag;
  readonly byPolicy: Flag;
  readonly waitSeconds: Expr;
  /** The vault IDs, or nothing when existence is not checked. */
  readonly checked: Expr;
  /** Lets the stack make those that other constructs need too. */
  readonly share?: (grants: Grants) => Shares;
  /** For an app that Terraform writes in one request. */
  readonly removal?: Pick<RemovalInput, 'uses' | 'atOnce'> & { readonly wanted: Flag };
  /** The fix for two secrets that need one grant. */
  readonly howToShare: string;
  readonly moreGuards?: readonly Guard[];
  /** What the grants must come after. */
  readonly after: readonly Expr[];
}

const [KEY, GRANT] = [ref('each.key'), ref('each.value')];

export function declareIdentity(to: Declarations, wanted: Flag, identity: (argument: string) => Expr): Declared {
  const body = Object.fromEntries(
    ['name', 'resource_group_name', 'location', 'tags'].map((argument) => [argument, identity(argument)]),
  );
  return declare(to, {
    mode: 'resource',
    type: 'azurerm_user_assigned_identity',
    name: 'identity',
    when: wanted,
    body,
  });
}

/** Checks the vault secrets, grants access and waits. Gives what the app must come after. */
export function declareAccess(to: Declarations, input: AccessInput): readonly Expr[] {
  const grants = to.local(
    'grants',
    each('key, name', input.grants, (key, name) => {
      const vault = get(input.vaultIds, name);
      const secret = template(vault, '/secrets/', secretNameOf(get(input.urls, name)));
      const scope = choose(input.perSecret, secret, vault);
      return { key, value: object({ secret: name, identity: get(input.identities, name), scope }) };
    }),
  );
  const unknown = to.local(
    'grants_to_look_up',
    each('key, grant', grants, (key, value) => ({
      key,
      value,
      filter: not(call('contains', call('keys', input.principals), key)),
    })),
  );
  const found = declareLookup(to, unknown);
  const principals = to.local('principals', isEmpty(grants) ? grants : call('merge', found, input.principals));
  const guards = declareAccessGuards(to, input, { grants, unknown, found });
  const existence = declareExistence(to, input);
  const checked = [...input.after, ...guards.address, ...existence, ...declareRemoval(to, input, guards)];
  const { own, shared } = input.share?.({ grants, principals, after: checked }) ?? { own: grants, shared: NONE };
  const principal = get(principals, KEY);
  const granted = merged(
    declareGrants(to, { byPolicy: input.byPolicy, grants: own, principal, after: checked }),
    shared,
  );
  const wait = declare(to, {
    mode: 'resource',
    type: 'time_sleep',
    name: 'wait',
    comment: 'Azure accepts a grant well before Key Vault honours it. New IDs make the wait run again.',
    when: anyIn(input.grants),
    body: {
      create_duration: template(input.waitSeconds, 's'),
      triggers: each('key, grant', granted, (key, grant) => ({ key, value: get(grant, 'id') })),
    },
  });
  return [...checked, ...wait.address];
}

function declareRemoval(to: Declarations, { removal, grants }: AccessInput, { isRecent }: Guards): Expr[] {
  if (!removal || isEmpty(grants)) return [];
  const wanted = to.local('guards_removal', both(removal.wanted, anyIn(grants), isRecent));
  return declareRemovalGuard(to, { ...removal, grants, wanted });
}

function declareLookup(to: Declarations, grants: Expr): Expr {
  const identity = get(GRANT, 'identity');
  return declare(to, {
    mode: 'data',
    type: 'azurerm_user_assigned_identity',
    name: 'given',
    comment:
      'Without conditions, which would put the read off whenever the identity changes and so replace its grants.',
    forEach: grants,
    body: {
      name: call('basename', identity),
      resource_group_name: call('element', call('split', '/', identity), 4),
    },
  }).value;
}

function declareAccessGuards(
  to: Declarations,
  { urls, vaultIds, howToShare, moreGuards = [], removal }: AccessInput,
  { grants, unknown, found }: Record<'grants' | 'unknown' | 'found', Expr>,
): Guards {
  const secretsWhere = (among: Expr, test: (grant: Expr, key: Expr) => Expr): Expr =>
    each('key, grant', among, (key, grant) => ({ value: get(grant, 'secret'), filter: test(grant, key) }));
  const lower = (...path: Parameters<typeof get>): Expr => call('lower', get(...path));
  const target = (grant: Expr): Expr => call('lower', template(get(grant, 'identity'), get(grant, 'scope')));
  const twins = (grant: Expr): Expr =>
    each('other', grants, (other) => ({ value: other, filter: op(target(other), '==', target(grant)) }));
  const guards: Guard[] = [
    {
      name: 'secrets_of_other_vaults',
      input: 'vaultId',
      message: OTHER_VAULT,
      offenders: each('name, id', vaultIds, (name, id) => ({
        value: name,
        filter: op(call('lower', call('basename', id)), '!=', vaultNameOf(get(urls, name))),
      })),
    },
    {
      name: 'secrets_granted_twice',
      input: 'access',
      message: `would make the same grant twice, which Azure refuses. ${howToShare}`,
      offenders: secretsWhere(grants, (grant) => op(call('length', twins(grant)), '>', 1)),
    },
    {
      name: 'secrets_of_foreign_identities',
      input: 'identity',
      message:
        "is not in the azurerm provider's subscription. Grant it access yourself and list its secrets in except.",
      offenders: secretsWhere(unknown, (grant, key) => op(lower(found, key, 'id'), '!=', lower(grant, 'identity'))),
    },
  ];
  return declareGuards(to, 'access_guards', [...guards, ...moreGuards], { dated: removal !== undefined });
}

function declareExistence(to: Declarations, { urls, checked }: AccessInput): readonly Expr[] {
  const url = get(urls, KEY);
  const enabled = each('secret', ref('self.secrets'), (secret) => ({
    value: call('lower', get(secret, 'name')),
    filter: get(secret, 'enabled'),
  }));
  const check = {
    condition: call('contains', enabled, secretNameOf(url)),
    message: template(
      `${to.place('secrets')} refers to a secret that its vault does not have, or has disabled. `,
      'Create it, or correct the URL. Found: ',
      KEY,
      '.',
    ),
  };
  return declare(to, {
    mode: 'data',
    type: 'azurerm_key_vault_secrets',
    name: 'listed',
    comment: 'Lists names. No value is read.',
    forEach: checked,
    body: { key_vault_id: GRANT, lifecycle: nested({ postcondition: conditions([check]) }) },
  }).address;
}

/** What `grant` means for the recipe, given a way to compare it. */
export function grantFlags(is: (grant: KeyVaultGrant) => Flag): Pick<AccessInput, 'perSecret' | 'byPolicy'> {
  return { perSecret: is(KeyVaultGrant.SECRET), byPolicy: is(KeyVaultGrant.ACCESS_POLICY) };
}
