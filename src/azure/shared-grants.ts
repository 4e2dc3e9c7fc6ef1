import { TerraformElement } from 'cdktf';
import type { Construct } from 'constructs';
import { call, entries, type Expr } from '../terraform/expression';
import { ownHcl } from '../terraform/hcl-synthesis';
import { print } from '../terraform/print';
import { StackSupport } from '../terraform/stack-support';
import { each, joined, merged, NONE } from './declarations';

/** A grant that a construct needs. Constructs that give the same `reader` and `secret` need the same one. */
export interface Need {
  /** Stands for the kind of grant, the identity and the vault. */
  readonly reader: string;
  readonly secret: string;
  /** The key that the construct has for a grant of this reader. Unknown where it depends on the name on the app. */
  readonly key: string;
  readonly keyFor: (secret: string) => string | undefined;
}

/** One construct's grants. */
export interface Holder {
  readonly needs: readonly Need[];
  /** For the secrets that only a plan can name: their reader, and `READER/SECRET` by key. */
  readonly selected?: { readonly reader: string; readonly subjects: Expr };
}

interface Member extends Holder {
  readonly resource: Expr;
  readonly ready: readonly Expr[];
}

const subjectOf = ({ reader, secret }: Need): string => `${reader}/${secret}`;

function subjectsOf({ needs, selected }: Holder): Expr {
  return merged(selected?.subjects ?? NONE, entries(needs.map((need) => [need.key, subjectOf(need)])));
}

const hasReader = ({ needs, selected }: Holder, reader?: string): boolean =>
  reader !== undefined && (selected?.reader === reader || needs.some((need) => need.reader === reader));

/** Azure refuses the same grant twice. So the first construct of a stack that needs one makes it for all. */
export class SharedGrants extends TerraformElement {
  static of(scope: Construct): SharedGrants {
    const support = StackSupport.of(scope);
    return support.once(['shared grants'], () => new SharedGrants(support, 'shared-grants'));
  }

  private readonly members: Member[] = [];

  private constructor(scope: Construct, id: string) {
    super(scope, id);
    ownHcl(this);
  }

  /** The keys of `holder` that earlier constructs grant, and what those wait for. */
  borrow(holder: Holder): { keys: Expr; ready: Expr[] } {
    const own = new Set(holder.needs.map(subjectOf));
    const lenders = this.members.filter(
      (member) =>
        member.needs.some((need) => own.has(subjectOf(need))) ||
        hasReader(member, holder.selected?.reader) ||
        hasReader(holder, member.selected?.reader),
    );
    const lent = joined(...lenders.map((member) => call('values', subjectsOf(member))));
    return {
      keys: each('key, subject', lenders.length > 0 ? subjectsOf(holder) : NONE, (value, subject) => ({
        value,
        filter: call('contains', lent, subject),
      })),
      ready: lenders.flatMap(({ ready }) => ready),
    };
  }

  /** `resource` is the address of the construct's grants. */
  add(holder: Holder, resource: Expr, ready: readonly Expr[]): void {
    this.members.push({ ...holder, resource, ready });
  }

  /** Hands each grant to the construct that is now the first to need it, from whichever had it before. */
  override toTerraform(): object {
    const done = new Set<string>();
    const moved = this.members.flatMap((owner) =>
      owner.needs.flatMap((need) => {
        const group = this.members.filter((member) => hasReader(member, need.reader));
        if (done.has(subjectOf(need)) || group.some(({ selected }) => selected)) return [];
        done.add(subjectOf(need));
        // Terraform takes one source for each target, so the moves form a chain.
        const chain = [...group.filter((member) => member !== owner), owner].flatMap(({ needs, resource }) => {
          const key = needs.find(({ reader }) => reader === need.reader)?.keyFor(need.secret);
          return key === undefined ? [] : [`${print(resource)}["${key}"]`];
        });
        return chain.slice(1).map((to, position) => ({ from: chain[position], to }));
      }),
    );
    return moved.length > 0 ? { moved } : {};
  }
}
