import { createHash } from 'node:crypto';
import { ref as stackReference, TerraformElement, TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { codeOf, json } from './argument';
import { cdkOf } from './cdktf-internals';
import { data, expr, ref, type Expr, type Term } from './expression';
import { ownHcl } from './hcl-synthesis';
import { removeStaleOutput } from './stale-output';
import { skipTokenSearch } from './token-free';

/** The first version with write-only arguments, of Terraform and of OpenTofu. */
export const REQUIRED_VERSION = '>= 1.11';

export interface ProviderRequirement {
  readonly source: string;
  readonly version: string;
}

const SUPPORT_ID = 'cdktf-secrets';

/** What the constructs of one stack share: locals, requirements, and the scope of blocks that exist once. */
export class StackSupport extends TerraformElement {
  static of(scope: Construct): StackSupport {
    const stack = TerraformStack.of(scope);
    return (stack.node.tryFindChild(SUPPORT_ID) as StackSupport | undefined) ?? new StackSupport(stack);
  }

  private readonly stackPath: string;
  private readonly locals = new Map<string, unknown>();
  private readonly shared = new Map<string, unknown>();
  private readonly owners = new Map<string, Construct>();
  private readonly implicitProviders = new Map<string, ProviderRequirement>();
  private readonly neededProviders = new Map<string, string>();

  private constructor(stack: TerraformStack) {
    super(stack, SUPPORT_ID);
    const [ours, theirs] = [cdkOf(TerraformStack), cdkOf(stack.constructor)];
    if (ours && theirs && ours !== theirs) {
      throw new Error(
        `${stack.node.path} is a stack of ${theirs}. Install ${theirs}-secrets in place of ${ours}-secrets.`,
      );
    }
    this.stackPath = stack.node.path;
    ownHcl(this);
    removeStaleOutput(this);
    skipTokenSearch(this);
    this.node.addValidation({
      validate: () => this.absent(this.neededProviders).map(([, message]) => message),
    });
  }

  /**
   * Evaluates `term` once. Locals are in neither plan nor state. The name comes from `hint` and the path of `owner`, or
   * without an owner from the code, so that it does not change with the rest of the stack.
   */
  local(hint: string, term: Term, owner?: Construct): Expr {
    const node = expr(term);
    if (node.kind === 'literal' || node.kind === 'name') return node;
    const stem = owner ? `${this.pathOf(owner)}_${hint}` : `${hint}_${shortHash(codeOf(this, node)).slice(0, 8)}`;
    return ref(`local.${this.addLocal(`secret_${stem.replace(/\W+/g, '_')}`, node)}`);
  }

  /** The path of a construct from its stack on. */
  pathOf(construct: Construct): string {
    return construct.node.path.slice(this.stackPath.length + 1);
  }

  /**
   * Like `local`, for what users get hold of and may use in another stack. It cannot be ephemeral. Its name depends on
   * `owner` alone, because it ends up in the names of outputs between stacks.
   */
  exported(owner: Construct, what: string, term: Term): Expr {
    const node = expr(term);
    if (node.kind === 'literal') return node;
    const stem = `${this.cdktfStack.getLogicalId(owner.node)}_${what}`.replace(/[^\w-]+/g, '_');
    return data(stackReference(`local.${this.addLocal(`secrets_${stem}`, node)}`, this.cdktfStack));
  }

  /** Records that `owner` writes the thing named by `key`. Gives the construct that said so before, if any. */
  claim(key: readonly unknown[], owner: Construct): Construct | undefined {
    const text = JSON.stringify(key);
    const before = this.owners.get(text);
    if (!before) this.owners.set(text, owner);
    return before;
  }

  /**
   * Makes something once for each `key` in this stack. `create` gets a construct ID, for use with this element as
   * the scope, that depends on the key alone. Keys may hold no token's text: see `codeOf`.
   */
  once<T>(key: readonly unknown[], create: (id: string) => T): T {
    const text = JSON.stringify(key);
    if (!this.shared.has(text)) this.shared.set(text, create(`${String(key[0])}-${shortHash(text)}`));
    return this.shared.get(text) as T;
  }

  /** Fails synth with `message` unless the user has added a provider of that name to the stack. */
  needProvider(name: string, message: string): void {
    if (!this.neededProviders.has(name)) this.neededProviders.set(name, message);
  }

  /** Declares a provider that takes no configuration, unless the user has added it. */
  useProvider(name: string, requirement: ProviderRequirement): void {
    this.implicitProviders.set(name, requirement);
  }

  override toTerraform(): object {
    const providers = this.absent(this.implicitProviders);
    return {
      terraform: {
        required_version: REQUIRED_VERSION,
        required_providers: providers.length > 0 ? Object.fromEntries(providers) : undefined,
      },
      locals: this.locals.size > 0 ? Object.fromEntries(this.locals) : undefined,
    };
  }

  private addLocal(stem: string, node: Expr): string {
    let name = stem;
    for (let count = 2; this.locals.has(name); count++) name = `${stem}_${count}`;
    this.locals.set(name, json(node));
    return name;
  }

  private absent<T>(providers: Map<string, T>): [string, T][] {
    if (providers.size === 0) return [];
    const present = new Set(this.cdktfStack.allProviders().map((provider) => provider.terraformResourceType));
    return [...providers].filter(([name]) => !present.has(name));
  }
}

/** A stable stand-in for text that cannot be part of a construct ID. */
export function shortHash(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}
