import { Token } from 'cdktf';
import type { Checks } from '../core/checks';
import { codeOf } from '../terraform/argument';
import { call, entries, get, knownText, op, template, type Expr, type Term } from '../terraform/expression';
import { shortHash } from '../terraform/stack-support';
import { secretNameOf } from '../stores/key-vault/identifiers';
import { declareAccess, DEFAULT_WAIT_SECONDS, grantFlags } from './access-recipe';
import { each, isEmpty, merged, NONE } from './declarations';
import { SYSTEM } from './identifiers';
import type { Secret } from './inputs';
import { KeyVaultGrant, type ContainerAppWiring } from './props';
import type { References } from './references';
import { SYSTEM_CYCLE, WAIT_SECONDS } from './rules';
import { SharedGrants, type Holder, type Need } from './shared-grants';
import type { StackDeclarations } from './stack-declarations';

/** What differs between an app of the stack and one that is patched. */
export interface AccessContext {
  /** The principal of an app that exists already. */
  readonly system?: Expr;
  /** The secrets that a revision uses, where Terraform writes the app in one request. */
  readonly uses?: Expr;
}

/** Stands for a secret's name in the code that a key is the hash of. */
const ANY_SECRET = '*any secret*';

const WHOLE_VAULT = '*';

/** The grants that a construct's secrets need. */
export class Access {
  private readonly kind: KeyVaultGrant;

  constructor(
    private readonly checks: Checks,
    private readonly to: StackDeclarations,
    private readonly props: ContainerAppWiring,
    private readonly references: References,
  ) {
    this.kind = props.access?.grant ?? KeyVaultGrant.SECRET;
    checks.require('access.grant', Object.values(KeyVaultGrant).includes(this.kind), 'must be a KeyVaultGrant.');
  }

  /** Gives what the app must come after. */
  grant({ system, uses }: AccessContext): readonly Expr[] {
    const { to, props, references, kind } = this;
    const checks: Checks = this.checks;
    const { waitSeconds = DEFAULT_WAIT_SECONDS, except = [], removeAtOnce } = props.access ?? {};
    const isCount = Token.isUnresolved(waitSeconds) || (Number.isInteger(waitSeconds) && waitSeconds >= 0);
    checks.require('access.waitSeconds', isCount, WAIT_SECONDS);
    checks.require('access.except', !except.some(Token.isUnresolved), 'decides what exists, so it takes no tokens.');
    const atOnce = checks.flag('access.removeAtOnce', removeAtOnce);

    const granted = references.given.filter((secret) => references.isGranted(secret));
    const named = [...new Map(granted.map((secret) => [this.keyOf(secret.asGiven), secret]))];
    const principalOf = (identity?: Expr): Expr | undefined => {
      if (!identity) return references.created;
      return knownText(identity) === SYSTEM ? (system ?? checks.fail('identity', SYSTEM_CYCLE)) : undefined;
    };
    const principals = named.flatMap(([key, { identity }]): [string, Expr][] => {
      const principal = principalOf(identity);
      return principal ? [[key, principal]] : [];
    });
    const selected = to.local('selected_grants', props.access ? this.selectedGrants() : NONE);
    const ofSelected = isEmpty(selected)
      ? undefined
      : principalOf(props.newIdentity ? undefined : references.selectedIdentity);
    const holder = this.holder(named, selected);
    const hasGrants = named.length > 0 || !isEmpty(selected);
    return declareAccess(to, {
      urls: references.urls,
      identities: references.identities,
      vaultIds: references.vaultIds,
      grants: merged(selected, entries(named.map(([key, { name }]) => [key, name]))),
      share: hasGrants ? (grants) => SharedGrants.of(checks.scope).join(holder, grants) : undefined,
      principals: merged(
        ofSelected ? each('key, name', selected, (key) => ({ key, value: ofSelected })) : NONE,
        entries(principals),
      ),
      ...grantFlags((other) => other === kind),
      waitSeconds: call('tostring', waitSeconds),
      checked: props.checkExistence ? references.vaultIds : NONE,
      removal: uses && { uses, wanted: true, atOnce },
      howToShare: 'Make them with KeyVaultReference.fromVault, or list all but one in access.except.',
      after: references.selection.guards,
    });
  }

  private get isPerSecret(): boolean {
    return this.kind === KeyVaultGrant.SECRET;
  }

  private code(term: Term): string {
    return codeOf(this.checks.scope, term).toLowerCase();
  }

  /** Says who may read what, so that secrets share a grant, and renaming or pinning one leaves it alone. */
  private keyOf(asGiven: Secret['asGiven']): string {
    return shortHash(this.code(this.isPerSecret ? asGiven : asGiven.slice(0, 2)));
  }

  /** Each under the key that it would have as a named secret, so that naming it keeps its grant. */
  private selectedGrants(): Expr {
    const { identity = '', vaultId = '' } = this.props;
    const { urls } = this.references.selection;
    if (!this.isPerSecret) {
      const key = this.keyOf([identity, vaultId, '']);
      const names = isEmpty(urls) ? urls : call('keys', urls);
      return each('position, name', names, (position, value) => ({ key, value, filter: op(position, '==', 0) }));
    }
    const [start = '', end = ''] = this.code([identity, vaultId, ANY_SECRET]).split(ANY_SECRET);
    return each('name, url', urls, (value, url) => ({
      key: call('substr', call('sha256', template(start, secretNameOf(url), end)), 0, 12),
      value,
    }));
  }

  /** The grants as other constructs of the stack can recognise them. */
  private holder(named: readonly [string, Secret][], selected: Expr): Holder {
    const { props, references, isPerSecret } = this;
    const readerOf = (identity: string, vault: string): string => {
      const who = identity === '' ? get(references.created, 'id') : identity;
      // Each app has a System identity of its own.
      const app = knownText(who)?.toLowerCase() === SYSTEM.toLowerCase() ? this.checks.scope.node.path : '';
      return shortHash(this.code([this.kind, app, who, vault]));
    };
    const needs = named.map(([key, { asGiven, url, hasOwnName }]): Need => {
      const [identity, vault, name] = asGiven;
      const known = hasOwnName ? knownText(name)?.toLowerCase() : undefined;
      return {
        key,
        reader: readerOf(identity, vault),
        secret: isPerSecret ? (known ?? `#${shortHash(this.code(url))}`) : WHOLE_VAULT,
        keyFor: (secret) => (secret.startsWith('#') ? undefined : this.keyOf([identity, vault, secret])),
      };
    });
    const byPolicy = this.kind === KeyVaultGrant.ACCESS_POLICY;
    const holder = { scope: this.checks.scope, provider: this.to.providers.azurerm, byPolicy, needs };
    if (isEmpty(selected)) return holder;
    const secrets = each('key, name', selected, (key, name) => ({
      key,
      value: isPerSecret ? secretNameOf(get(references.urls, name)) : WHOLE_VAULT,
    }));
    return { ...holder, selected: { reader: readerOf(props.identity ?? '', props.vaultId ?? ''), secrets } };
  }
}
