import { dependable, Lazy, TerraformStack, type ITerraformDependable, type TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import type { Checks } from '../core/checks';
import { formerPath } from '../core/renamed';
import { revisionOf } from '../core/revision';
import { KUBERNETES } from '../kubernetes/destination';
import { podAnnotationKey, secretKey } from '../kubernetes/secret-identity';
import { readsOf } from '../stores/read';
import { entryKey, stackBlocks } from '../stores/stack-blocks';
import type { Entry } from '../stores/store';
import { ATTEMPT, ENTRY, WRITTEN, type Confirmed, type Destination, type Folder } from '../stores/write';
import { token } from '../terraform/argument';
import type { Blocks } from '../terraform/blocks';
import { Resource } from '../terraform/elements';
import { after, call, expr, get, knownText, template, type Expr, type Term } from '../terraform/expression';
import { record } from '../terraform/record';
import { StackSupport } from '../terraform/stack-support';
import { REVISIONS } from './generate';
import { mayBeSame } from './overlap';
import { SecretDestination } from './secret-destination';

/** What `GeneratedSecret` and `PushSecret` both take. */
export interface SecretWriterProps {
  /** Where the value is kept. */
  readonly destination: SecretDestination;
  /**
   * Writes to an entry that exists already. Vault, Secrets Manager, SSM and Google Secret Manager allow it.
   *
   * @default false - the apply fails and leaves the entry alone
   */
  readonly overwrite?: boolean;
  /**
   * Fails any plan that would delete or replace the entry, for as long as this construct is in the stack.
   *
   * @default false
   */
  readonly protect?: boolean;
  /** @default - no explicit dependencies */
  readonly dependsOn?: ITerraformDependable[];
}

/** A Kubernetes Secret that a `GeneratedSecret` or a `PushSecret` writes. */
export interface WrittenKubernetesSecret {
  /** Whatever uses the name is applied after the Secret. */
  readonly name: string;
  readonly namespace: string;
  readonly keys: string[];
  /** Annotations for a pod template. They change with the value, which rolls the pods. */
  readonly podAnnotations: Record<string, string>;
}

/** What a recipe needs from the construct. */
export interface WriteContext {
  readonly prefix: string;
  readonly overwrite: Expr;
  readonly protect: boolean;
}

/** Writes to a store with write-only arguments. */
export abstract class SecretWriter extends Construct {
  /** For each entry, the resource that sends its value and the one that checks the write. Wait for them with `dependsOn`. */
  readonly resources: TerraformResource[] = [];

  private readonly props: SecretWriterProps;
  private kubernetes?: () => WrittenKubernetesSecret;

  protected constructor(scope: Construct, id: string, props: SecretWriterProps) {
    super(scope, id);
    if (typeof props !== 'object' || props === null)
      throw new Error(`${this.node.path}: props with a destination are required.`);
    this.props = props;
  }

  /** For a Kubernetes destination only. */
  get kubernetesSecret(): WrittenKubernetesSecret {
    if (!this.kubernetes) throw new Error(`${this.node.path}: kubernetesSecret needs SecretDestination.kubernetes.`);
    return this.kubernetes();
  }

  /** @internal */
  protected _target(checks: Checks): Destination | Folder {
    const { destination } = this.props;
    if (!(destination instanceof SecretDestination)) {
      checks.fail('destination', 'must be a SecretDestination, such as SecretDestination.vault(...).');
    }
    return destination._target;
  }

  /**
   * Puts the blocks of `recipe` under the scope of `checks`, and enforces those.
   *
   * @internal
   */
  protected _write<T extends Confirmed>(
    checks: Checks,
    destination: Destination,
    keys: readonly Term[],
    recipe: (blocks: Blocks, context: WriteContext) => T,
  ): T {
    const overwrite = checks.flag('overwrite', this.props.overwrite);
    const protect = checks.flag('protect', this.props.protect);
    if (overwrite && destination.noOverwrite) {
      checks.fail('overwrite', `is not possible with this store's provider. ${destination.noOverwrite}`);
    }
    const { scope } = checks;
    const { entry } = destination;
    this.claim(checks, entry);
    const blocks = stackBlocks(scope, entry, (name) => name);
    const result = recipe(blocks, { prefix: `${this.node.path}: `, overwrite: expr(overwrite), protect });

    // Every other resource of the recipe waits for this one.
    const attempt = scope.node.findChild(ATTEMPT) as TerraformResource;
    attempt.dependsOn = [this.owner(entry), ...(checks.dependsOn(this.props.dependsOn) ?? [])].map(dependable);
    checks.enforce([attempt]);
    const last = scope.node.tryFindChild(REVISIONS) ?? scope.node.findChild(WRITTEN);
    this.resources.push(scope.node.findChild(ENTRY) as TerraformResource, last as TerraformResource);
    if (entry.store === KUBERNETES) {
      let exposed: WrittenKubernetesSecret | undefined;
      this.kubernetes = () => (exposed ??= this.expose(entry, keys, get(result.written, 'id')));
    }
    return result;
  }

  private claim(checks: Checks, entry: Entry): void {
    const support = StackSupport.of(this);
    const key = entryKey(TerraformStack.of(this), entry);
    const rival = support.claim(entry.store === KUBERNETES ? this.secretKey(entry) : key, this);
    const label = knownText(entry.label) ?? 'the entry';
    if (rival) checks.fail('destination', `is ${label}, which ${rival.node.path} writes too. Keep one writer.`);
    const writers = support.once(['writers'], (): [Entry, SecretWriter][] => []);
    const earlier = writers.length;
    writers.push([entry, this]);
    const isSame = (other: Entry): boolean => mayBeSame(support.cdktfStack, entry, other);
    const apart = 'If it is in another region, project or account, say so with that option or a provider alias.';
    // The providers' own regions and projects are known only once the stack is complete.
    const validate = (): string[] => [
      ...(entry.store.defaulted ? writers.slice(0, earlier) : [])
        .filter(([other]) => isSame(other))
        .map(([, { node }]) => `${this.node.path}: destination is ${label}, which ${node.path} writes too. ${apart}`),
      ...(readsOf(support).some((read) => !read.isReadBack && isSame(read.entry))
        ? [
            `${this.node.path}: this stack also reads ${label} as a source, which would give the value from before ` +
              `the write. Use the GeneratedSecret's value, or the SecretValue that is pushed. ${apart}`,
          ]
        : []),
    ];
    this.node.addValidation({ validate });
  }

  /**
   * A record whose address follows the entry, so that it outlives a renamed construct. Terraform would delete the
   * entry for the old name and write it for the new one, in no fixed order.
   */
  private owner(entry: Entry): TerraformResource {
    const support = StackSupport.of(this);
    const path = this.node.path.slice(support.cdktfStack.node.path.length + 1);
    const body = record(path, undefined, (kept) => [
      {
        condition: call('contains', [path, Lazy.stringValue({ produce: () => formerPath(this) })], kept),
        message: template(
          `${this.node.path}: `,
          entry.label,
          ' belongs to the construct ',
          kept,
          ', and a new name could delete it. Keep the old ID, or give it to Renamed.fromPath.',
        ),
      },
    ]);
    const key = ['owner', entryKey(support.cdktfStack, entry)];
    return support.once(key, (id) => new Resource(support, id, { type: 'terraform_data', body }));
  }

  /** As a KubernetesSecret claims it. */
  private secretKey({ provider, place: [name = '', namespace = ''] }: Entry): unknown[] {
    return secretKey(this, namespace, name, provider);
  }

  private expose(
    { place: [name = '', namespace = ''] }: Entry,
    keys: readonly Term[],
    written: Expr,
  ): WrittenKubernetesSecret {
    const text = (term: Term): string => knownText(term) ?? token(term);
    const shared = (what: string, term: Term): string => token(StackSupport.of(this).exported(this, what, term));
    return {
      name: shared('name', after(name, [written])),
      namespace: text(namespace),
      keys: keys.map(text),
      podAnnotations: { [podAnnotationKey(this, name)]: shared('revision', call('tostring', revisionOf([written]))) },
    };
  }
}
