import { TerraformElement, type TerraformProvider } from 'cdktf';
import { Construct } from 'constructs';
import { lazily } from '../terraform/argument';
import { logicalIdAt } from '../terraform/cdktf-internals';
import { call, entries, get, not, object, ref, type Expr } from '../terraform/expression';
import { ownHcl } from '../terraform/hcl-synthesis';
import { StackSupport } from '../terraform/stack-support';
import { each, isEmpty, merged, NONE } from './declarations';
import { declareGrants, grantResource, type Grants, type Shares } from './grants';
import { idOf, StackDeclarations } from './stack-declarations';

/** A grant that a construct needs. Constructs that give the same `reader` and `secret` need the same one. */
export interface Need {
  /** Stands for the kind of grant, the identity and the vault. */
  readonly reader: string;
  readonly secret: string;
  readonly key: string;
  /** The construct's key for another secret of this reader. Unknown where that depends on the name on the app. */
  readonly keyFor: (secret: string) => string | undefined;
}

/** One construct's grants. */
export interface Holder {
  readonly scope: Construct;
  readonly provider?: TerraformProvider;
  readonly byPolicy: boolean;
  readonly needs: readonly Need[];
  /** For the secrets that only a plan can name: their reader, and each one's `secret` by its key. */
  readonly selected?: { readonly reader: string; readonly secrets: Expr };
}

type Member = Holder & Grants;

const readersOf = ({ needs, selected }: Holder): string[] => [
  ...new Set([...needs.map(({ reader }) => reader), ...(selected ? [selected.reader] : [])]),
];

/**
 * Azure refuses the same grant twice. So a grant that several constructs of a stack need, or may need once a plan has
 * selected their secrets, belongs to a pool of its reader. Its address then stays while constructs come and go.
 */
export class SharedGrants extends TerraformElement {
  static of(scope: Construct): SharedGrants {
    const support = StackSupport.of(scope);
    return support.once(['shared grants'], () => new SharedGrants(support, 'shared-grants'));
  }

  private readonly members = new Map<string, Member[]>();
  private readonly pools = new Map<string, Expr>();

  private constructor(scope: Construct, id: string) {
    super(scope, id);
    ownHcl(this);
  }

  /** Divides a construct's grants. Later constructs change the result, so it is built at synth. */
  join(holder: Holder, grants: Grants): Shares {
    const member = { ...holder, ...grants };
    for (const reader of readersOf(member)) {
      const group = [...this.groupOf(reader), member];
      this.members.set(reader, group);
      if (!this.pools.has(reader) && !isEmpty(this.pooled(member, reader))) this.addPool(reader, group[0] as Member);
    }
    const own = (): Expr => {
      const pooled = merged(...readersOf(member).map((reader) => this.pooled(member, reader)));
      if (isEmpty(pooled)) return grants.grants;
      return each('key, grant', grants.grants, (key, value) => ({
        key,
        value,
        filter: not(call('contains', call('keys', pooled), key)),
      }));
    };
    const made = (reader: string): Expr =>
      each('key, secret', this.pooled(member, reader), (key, secret) => ({
        key,
        value: get(this.pools.get(reader) ?? NONE, secret),
      }));
    return { own: lazily(own), shared: lazily(() => merged(...readersOf(member).map(made))) };
  }

  /** Carries each named secret's grant to its place from any other that it may have had. */
  override toTerraform(): object {
    const moved = [...this.members].flatMap(([reader, group]) => {
      const secrets = group.flatMap(({ needs }) => needs.filter((need) => need.reader === reader));
      return [...new Set(secrets.map(({ secret }) => secret))].flatMap((secret) => {
        const chain = this.placesOf(reader, secret);
        // Terraform takes one source for each target, so the moves form a chain.
        return chain.slice(1).map((to, position) => ({ from: chain[position], to }));
      });
    });
    return moved.length > 0 ? { moved } : {};
  }

  private groupOf(reader: string): Member[] {
    return this.members.get(reader) ?? [];
  }

  private needing(reader: string, secret: string): Member[] {
    return this.groupOf(reader).filter(({ needs }) =>
      needs.some((need) => need.reader === reader && need.secret === secret),
    );
  }

  private isPooled(reader: string, secret: string): boolean {
    const selects = this.groupOf(reader).some(({ selected }) => selected?.reader === reader);
    return selects || this.needing(reader, secret).length > 1;
  }

  /** The secret of each grant that a member has in the pool, by the member's key. */
  private pooled({ needs, selected }: Member, reader: string): Expr {
    const named = needs.filter((need) => need.reader === reader && this.isPooled(reader, need.secret));
    return merged(
      selected?.reader === reader ? selected.secrets : NONE,
      entries(named.map(({ key, secret }) => [key, secret])),
    );
  }

  /** It waits for its first member alone, since a later one may itself wait for an earlier one's app. */
  private addPool(reader: string, { provider, byPolicy, after }: Member): void {
    const ofMember = (member: Member): Expr =>
      each('key, secret', this.pooled(member, reader), (key, secret) => ({
        key: secret,
        value: object({ scope: get(member.grants, key, 'scope'), principal: get(member.principals, key) }),
      }));
    const to = new StackDeclarations(new Construct(this, reader), { azurerm: provider });
    const grants = to.local(
      'grants',
      lazily(() => merged(...this.groupOf(reader).map(ofMember))),
    );
    this.pools.set(reader, declareGrants(to, { byPolicy, grants, principal: ref('each.value.principal'), after }));
  }

  /** The addresses that a grant may have in state, and last the one that it has now. */
  private placesOf(reader: string, secret: string): string[] {
    const group = this.groupOf(reader);
    const { type, name } = grantResource((group[0] as Member).byPolicy);
    const address = ({ node }: Construct, ids: string[], key: string): string => {
      const below = node.scopes.slice(node.scopes.indexOf(this.cdktfStack) + 1).map((scope) => scope.node.id);
      return `${type}.${logicalIdAt(this.cdktfStack, [...below, ...ids, idOf(name)])}["${key}"]`;
    };
    const inMember = ({ scope, needs }: Member): string[] => {
      const own = needs.filter((need) => need.reader === reader);
      const key = own.find((need) => need.secret === secret)?.key ?? own[0]?.keyFor(secret);
      return key === undefined ? [] : [address(scope, [], key)];
    };
    const inPool = address(this, [reader], secret);
    const [now = inPool] = this.isPooled(reader, secret) ? [] : this.needing(reader, secret).flatMap(inMember);
    return [...[inPool, ...group.flatMap(inMember)].filter((place) => place !== now), now];
  }
}
