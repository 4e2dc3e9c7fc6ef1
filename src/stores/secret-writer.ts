import { dependable, TerraformStack, type ITerraformDependable, type TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { ANNOTATION_PREFIX, MAX_ANNOTATION_NAME } from '../kubernetes/secret-resource';
import { codeOf, token } from '../terraform/argument';
import type { Checks } from '../terraform/checks';
import { after, call, expr, get, knownText, type Expr, type Term } from '../terraform/expression';
import { shortHash, StackSupport } from '../terraform/stack-support';
import { revisionOf } from '../value/revision';
import { KUBERNETES } from './kubernetes';
import { readsOf } from './read';
import { SecretDestination } from './secret-destination';
import { entryKey, stackBlocks } from './stack-blocks';
import type { Blocks, Entry } from './store';
import { ATTEMPT, ENTRY, type Confirmed, type Destination, type Folder } from './write';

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
  /** The resources that send a value, one for each entry. Put them into `dependsOn` to wait for the write. */
  readonly resources: TerraformResource[] = [];

  private readonly props: SecretWriterProps;
  private kubernetes?: () => WrittenKubernetesSecret;

  protected constructor(scope: Construct, id: string, props: SecretWriterProps) {
    super(scope, id);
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
    const { overwrite = false, protect = false, dependsOn } = this.props;
    for (const [prop, flag] of Object.entries({ overwrite, protect })) {
      checks.require(prop, typeof flag === 'boolean', 'must be true or false, not a token.');
    }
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
    attempt.dependsOn = dependsOn?.map(dependable);
    checks.enforce([attempt]);
    this.resources.push(scope.node.findChild(ENTRY) as TerraformResource);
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
    const message =
      `${this.node.path}: this stack also reads ${label} as a source, which would give the value from before the ` +
      "write. Use the GeneratedSecret's value, or the SecretValue that is pushed.";
    const text = JSON.stringify(key);
    this.node.addValidation({
      validate: () => (readsOf(support).some((read) => read.unorderedKey === text) ? [message] : []),
    });
  }

  /** As a KubernetesSecret claims it. */
  private secretKey({ provider, place: [name = '', namespace = ''] }: Entry): unknown[] {
    const where = knownText(namespace) ?? `token_${shortHash(codeOf(this, namespace))}`;
    return ['kubernetes-secret', provider?.alias, where, codeOf(this, name)];
  }

  private expose(
    { place: [name = '', namespace = ''] }: Entry,
    keys: readonly Term[],
    written: Expr,
  ): WrittenKubernetesSecret {
    const text = (term: Term): string => knownText(term) ?? token(term);
    const shared = (what: string, term: Term): string =>
      token(StackSupport.of(this).shareable(this, what, term));
    const known = knownText(name);
    const fits = known !== undefined && known.length <= MAX_ANNOTATION_NAME;
    const annotation = ANNOTATION_PREFIX + (fits ? known : shortHash(known ?? codeOf(this, name)));
    return {
      name: shared('name', after(name, [written])),
      namespace: text(namespace),
      keys: keys.map(text),
      podAnnotations: { [annotation]: shared('revision', call('tostring', revisionOf([written]))) },
    };
  }
}
