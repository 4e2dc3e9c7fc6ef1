import { dependable, type ITerraformDependable, type TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { acceptancesOf } from '../core/acceptances';
import type { Checks } from '../core/checks';
import { revisionOf } from '../core/revision';
import type { Names } from '../core/validator';
import { KUBERNETES } from '../kubernetes/destination';
import { podAnnotationKey } from '../kubernetes/secret-identity';
import { ATTEMPT, ENTRY, WRITTEN, type Destination, type Folder, type WriteBlocks } from '../stores/destination';
import type { KeyVaultDestination } from '../stores/key-vault/destination';
import { KeyVaultReference } from '../stores/key-vault/key-vault-reference';
import { KEY_VAULT } from '../stores/key-vault/store';
import { stackBlocks } from '../stores/stack-blocks';
import { knownAfter, type Confirmed, type WriteContext } from '../stores/write';
import { lazily, token } from '../terraform/argument';
import { after, call, expr, get, knownText, type Term } from '../terraform/expression';
import { StackSupport } from '../terraform/stack-support';
import { claim, ownerRecord } from './claims';
import { REVISIONS } from './history';
import { plainText } from './public-key';
import { DESTINATION, type SecretDestination } from './secret-destination';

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
  /**
   * What must be applied before the write, and destroyed after it.
   *
   * @default - no explicit dependencies
   */
  readonly dependsOn?: ITerraformDependable[];
}

/** A Kubernetes Secret that a `GeneratedSecret` or a `PushSecret` writes. */
export interface WrittenKubernetesSecret {
  /** Whatever uses the name is applied after the Secret. */
  readonly name: string;
  /** The Secret's namespace. */
  readonly namespace: string;
  /** The keys that are written. */
  readonly keys: string[];
  /** Annotations for a pod template. They change with the value, which rolls the pods. */
  readonly podAnnotations: Record<string, string>;
}

/** A Key Vault secret that a `GeneratedSecret` or a `PushSecret` writes. Whatever uses it is applied after the write. */
export interface WrittenKeyVaultSecret {
  /** Its URL, without a version. */
  readonly url: string;
  /** Its current version. A plan that writes does not know it yet. */
  readonly version: string;
}

export const WRITER_PROPS: Names<SecretWriterProps> = {
  destination: true,
  overwrite: true,
  protect: true,
  dependsOn: true,
};

interface Written {
  readonly destination: Destination;
  readonly keys: readonly Term[];
  readonly blocks: WriteBlocks;
  readonly stored: Confirmed;
}

/** Writes to a store with write-only arguments. */
export abstract class SecretWriter extends Construct {
  /** For each entry, the resource that sends its value and the one that checks the write. Wait for them with `dependsOn`. */
  readonly resources: TerraformResource[] = [];

  /**
   * The values that the entry holds, as users have them.
   *
   * @internal
   */
  protected readonly _held: unknown[] = [];

  private readonly props: SecretWriterProps;
  private readonly exports = new Map<string, string>();
  private written?: Written;

  protected constructor(scope: Construct, id: string, props: SecretWriterProps) {
    super(scope, id);
    if (typeof props !== 'object' || props === null)
      throw new Error(`${this.node.path}: props with a destination are required.`);
    this.props = props;
  }

  /** For a Kubernetes destination only. */
  get kubernetesSecret(): WrittenKubernetesSecret {
    const { destination, keys, stored } = this.writtenTo(KUBERNETES.id, 'kubernetesSecret', 'kubernetes');
    const [name = '', namespace = ''] = destination.entry.place;
    const text = (term: Term): string => knownText(term) ?? token(term);
    const revision = this.exported('revision', () => call('tostring', revisionOf([stored.writeId])));
    return {
      name: this.exported('name', () => after(name, [stored.writeId])),
      namespace: text(namespace),
      keys: keys.map(text),
      podAnnotations: { [podAnnotationKey(this, name)]: revision },
    };
  }

  /** For a Key Vault destination only. */
  get keyVaultSecret(): WrittenKeyVaultSecret {
    const { resource, writeId, current } = this.writtenTo(KEY_VAULT.id, 'keyVaultSecret', 'keyVault').stored;
    return {
      url: this.exported('url', () => after(get(resource, 'versionless_id'), [writeId])),
      version: this.exported('secret_version', () => knownAfter(writeId, current)),
    };
  }

  /**
   * For a Key Vault destination only. It names the version that was written, so each write rolls the app. The app also
   * waits for each `WriteOnlyArgument` of this stack that is given the same value.
   */
  get keyVaultReference(): KeyVaultReference {
    const { given } = this.writtenTo(KEY_VAULT.id, 'keyVaultReference', 'keyVault').destination as KeyVaultDestination;
    const { url, version } = this.keyVaultSecret;
    const accepted = lazily(() => this._held.flatMap((value) => acceptancesOf(this, value)));
    const acceptedVersion = this.exported('accepted_version', () => after(version, [accepted]));
    return KeyVaultReference._written({ ...given, url, version: acceptedVersion });
  }

  /**
   * The single value, read into state. It is for a public key.
   *
   * @internal
   */
  _plainText(): string {
    const { blocks, destination, stored } = this.written as Written;
    return this.exported('text', () => plainText(blocks, destination, stored));
  }

  /** @internal */
  protected _target(checks: Checks): Destination | Folder {
    const { destination } = this.props;
    if (!DESTINATION.has(destination)) {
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
    recipe: (blocks: WriteBlocks, context: WriteContext) => T,
  ): T {
    const overwrite = checks.flag('overwrite', this.props.overwrite);
    const protect = checks.flag('protect', this.props.protect);
    if (overwrite && destination.noOverwrite) {
      checks.fail('overwrite', `is not possible with this store's provider. ${destination.noOverwrite}`);
    }
    const { scope } = checks;
    const { entry } = destination;
    claim(this, checks, entry);
    const blocks: WriteBlocks = {
      ...stackBlocks(scope, entry, (name) => name),
      local: (name, term) => StackSupport.of(this).local(name, term, scope),
    };
    const stored = recipe(blocks, { prefix: `${this.node.path}: `, overwrite: expr(overwrite), protect });

    // Every other resource of the recipe waits for this one.
    const attempt = scope.node.findChild(ATTEMPT) as TerraformResource;
    attempt.dependsOn = [ownerRecord(this, entry), ...(checks.dependsOn(this.props.dependsOn) ?? [])].map(dependable);
    checks.enforce([attempt]);
    const last = scope.node.tryFindChild(REVISIONS) ?? scope.node.findChild(WRITTEN);
    this.resources.push(scope.node.findChild(ENTRY) as TerraformResource, last as TerraformResource);
    this.written = { destination, keys, blocks, stored };
    return stored;
  }

  private writtenTo(store: string, member: string, factory: string): Written {
    if (this.written?.destination.entry.store.id === store) return this.written;
    throw new Error(`${this.node.path}: ${member} needs SecretDestination.${factory}.`);
  }

  /** A token that other stacks can use too. It is made on first use. */
  private exported(what: string, term: () => Term): string {
    if (!this.exports.has(what)) this.exports.set(what, token(StackSupport.of(this).exported(this, what, term())));
    return this.exports.get(what) as string;
  }
}
