import { Token } from 'cdktf';
import type { Checks } from '../core/checks';
import { codeOf } from '../terraform/argument';
import { call, data, entries, get, knownText, type Expr } from '../terraform/expression';
import { shortHash } from '../terraform/stack-support';
import { declareAccess, declareIdentity, DEFAULT_WAIT_SECONDS, grantFlags } from './access-recipe';
import { NONE, type Declarations } from './declarations';
import { SYSTEM } from './identifiers';
import type { Secret } from './inputs';
import { KeyVaultGrant, type ContainerAppWiring } from './props';
import { NO_VAULT_ID, SYSTEM_CYCLE, WAIT_SECONDS } from './rules';

/** A construct's secrets with their identities, the new one included, and the access that those need. */
export class Access {
  readonly secrets: readonly (Secret & { readonly identity: Expr })[];
  readonly urls: Expr;
  readonly identities: Expr;
  private readonly created: Expr;

  constructor(
    private readonly checks: Checks,
    private readonly to: Declarations,
    private readonly props: ContainerAppWiring,
    private readonly given: readonly Secret[],
  ) {
    const made = props.newIdentity;
    const settings: Record<string, unknown> = { ...made, resource_group_name: made?.resourceGroupName };
    if (made) {
      checks.text('newIdentity.resourceGroupName', made.resourceGroupName);
      checks.text('newIdentity.location', made.location);
    }
    this.created = declareIdentity(to, made !== undefined, (argument) => data(settings[argument])).value;
    this.secrets = given.map((secret) => ({ ...secret, identity: secret.identity ?? get(this.created, 'id') }));
    this.urls = to.local('urls', entries(this.secrets.map(({ name, url }) => [name, url])));
    this.identities = to.local('identities', entries(this.secrets.map(({ name, identity }) => [name, identity])));
  }

  /** The ID of the new identity, which belongs on the app even while no secret uses it. */
  get createdIds(): Expr[] {
    return this.props.newIdentity ? [get(this.created, 'id')] : [];
  }

  /** Gives what the app must come after. `system` is the principal of an app that exists already. */
  grant(system?: Expr): readonly Expr[] {
    const { access, checkExistence } = this.props;
    const { grant = KeyVaultGrant.SECRET, waitSeconds = DEFAULT_WAIT_SECONDS, except = [] } = access ?? {};
    const checks: Checks = this.checks;
    checks.require('access.grant', Object.values(KeyVaultGrant).includes(grant), 'must be a KeyVaultGrant.');
    const isCount = Token.isUnresolved(waitSeconds) || (Number.isInteger(waitSeconds) && waitSeconds >= 0);
    checks.require('access.waitSeconds', isCount, WAIT_SECONDS);
    checks.require('access.except', !except.some(Token.isUnresolved), 'decides what exists, so it takes no tokens.');

    const granted = access ? this.given.filter(({ name }) => !except.includes(name)) : [];
    const vaults = (checkExistence ? this.given : granted).map(
      ({ name, vaultId }) => [name, vaultId ?? checks.fail('vaultId', NO_VAULT_ID)] as const,
    );
    const vaultIds = this.to.local('vault_ids', entries(vaults));
    const grants = [...new Map(granted.map((secret) => [this.keyOf(secret, grant), secret]))];
    const principals = grants.flatMap(([key, { identity }]): [string, Expr][] => {
      if (!identity) return [[key, this.created]];
      return knownText(identity) === SYSTEM ? [[key, system ?? checks.fail('identity', SYSTEM_CYCLE)]] : [];
    });
    return declareAccess(this.to, {
      urls: this.urls,
      identities: this.identities,
      vaultIds,
      grants: entries(grants.map(([key, { name }]) => [key, name])),
      principals: entries(principals),
      ...grantFlags((kind) => kind === grant),
      waitSeconds: call('tostring', waitSeconds),
      checked: checkExistence ? vaultIds : NONE,
    });
  }

  /** Says who may read what, so that secrets share a grant, and renaming or pinning one leaves it alone. */
  private keyOf({ asGiven }: Secret, grant: KeyVaultGrant): string {
    const subject = grant === KeyVaultGrant.SECRET ? asGiven : asGiven.slice(0, 2);
    return shortHash(codeOf(this.checks.scope, subject).toLowerCase());
  }
}
