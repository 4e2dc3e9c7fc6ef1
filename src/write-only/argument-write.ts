import { Lazy, type TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { attemptRecord } from '../core/confirmed-write';
import { sharedRepairFlags } from '../core/repair';
import { revisionOf } from '../core/revision';
import { argument, lazily } from '../terraform/argument';
import { blockNamesOf, editBody } from '../terraform/cdktf-internals';
import { addressOf, Resource } from '../terraform/elements';
import { call, entries, get, ref, template, type Expr, type Term } from '../terraform/expression';
import { ownHcl } from '../terraform/hcl-synthesis';
import { StackSupport } from '../terraform/stack-support';
import { pathText, withArgument, type ArgumentPath } from './argument-path';
import { acceptedBody, argumentVersion } from './recipe';

/** One of the arguments that are sent together. */
export interface Member {
  readonly path: ArgumentPath;
  readonly value: Expr;
  readonly revision: Expr;
  /** Stands for the source's version, alike in every stack. */
  readonly version: Expr;
  readonly description: Expr;
  fail(problem: string): never;
}

/**
 * The arguments of a resource that share a version, and the records that confirm them. They lie under the resource, so
 * their addresses follow it and not the constructs that add arguments.
 */
export class ArgumentWrite extends Construct {
  /** Without `version`, the resource is replaced to send its arguments. */
  static of(resource: TerraformResource, version: ArgumentPath | undefined): ArgumentWrite {
    const id = version ? pathText(version).replace(/\W+/g, '-') : 'write-only';
    return (resource.node.tryFindChild(id) as ArgumentWrite | undefined) ?? new ArgumentWrite(resource, id, version);
  }

  readonly attempt: Resource;
  readonly written: Resource;

  private readonly members = new Map<string, Member>();

  private constructor(
    private readonly resource: TerraformResource,
    id: string,
    version: ArgumentPath | undefined,
  ) {
    super(resource, id);
    const support = StackSupport.of(this);
    const type = 'terraform_data';
    const byArgument = (pick: (member: Member) => Term): Expr =>
      lazily(() => entries([...this.members].map(([name, member]) => [name, pick(member)])));
    const revision = support.local('revision', revisionOf(byArgument((member) => member.revision)), this);
    this.attempt = new Resource(this, 'attempt', {
      type,
      body: attemptRecord(
        revision,
        byArgument((member) => member.description),
      ),
    });

    // One failed update leaves every version of the resource unconfirmed, so the command names them all.
    const attempts = support.once(['write-only attempts', resource.node.path], (): Resource[] => []);
    attempts.push(this.attempt);
    const body = acceptedBody({
      attempt: this.attempt.get(),
      subject: lazily(() => template(`${resource.node.path}: `, [...this.members.keys()].join(' and '))),
      flags: lazily(() =>
        [...attempts.map((each) => `-replace=${addressOf(each)}`), ...sharedRepairFlags(support)].join(' '),
      ),
      notes: { versions: byArgument((member) => member.version) },
      // In a list, since Terraform refuses the name of an attribute that the resource does not have even inside try.
      id: lazily(() => call('try', get([ref(addressOf(resource))], 0, 'id'), 'none')),
    });
    this.written = new Resource(this, 'written', { type, body });
    this.written.dependsOn = Lazy.listValue({ produce: () => [addressOf(resource)] });

    const sent = argument(argumentVersion(this.attempt.get(), revision));
    editBody(resource, (given) => {
      const members = [...this.members.values()];
      const edited = members.reduce(
        (all, { path, value, fail }) => withArgument(all, path, argument(value), fail),
        given,
      );
      return version
        ? withArgument(edited, version, sent, (problem) => this.failVersion(version, problem))
        : this.replacing(edited);
    });
    ownHcl(resource, { [Symbol.iterator]: () => this.blockNames(version) });
  }

  add(member: Member): void {
    this.members.set(pathText(member.path), member);
  }

  /** The `version` that the resource last accepted. It is unknown at plan, or a failed apply would leave it in outputs. */
  accepted(path: ArgumentPath): Expr {
    return this.written.get('output', 'versions', pathText(path));
  }

  private failVersion(version: ArgumentPath, problem: string): never {
    throw new Error(`${this.resource.node.path}: WriteOnlyArgument sets ${pathText(version)}, which ${problem}`);
  }

  private replacing(body: Record<string, unknown>): Record<string, unknown> {
    const lifecycle = (body.lifecycle ?? {}) as { replace_triggered_by?: string[] };
    const triggers = [...(lifecycle.replace_triggered_by ?? []), addressOf(this.attempt)];
    return { ...body, lifecycle: { ...lifecycle, replace_triggered_by: triggers } };
  }

  private *blockNames(version: ArgumentPath | undefined): Generator<string> {
    yield* blockNamesOf(this.resource);
    const paths = [...[...this.members.values()].map(({ path }) => path), ...(version ? [version] : [])];
    for (const { blocks } of paths) yield* blocks.map(({ name }) => name);
  }
}
