import { Token } from 'cdktf';
import type { Construct } from 'constructs';
import { Delivery } from '../core/delivery';
import { numbered } from '../core/description';
import { sourceOf, type SecretSource } from '../core/source';
import type { Names } from '../core/validator';
import { SecretValue } from '../secret-value';
import type { Destination } from '../stores/destination';
import { readableId, readsOf } from '../stores/read';
import { stackBlocks } from '../stores/stack-blocks';
import { describeEntry } from '../stores/store';
import { call, expr, op, template, type Expr, type Term } from '../terraform/expression';
import { StackSupport } from '../terraform/stack-support';
import { checkedContent, type CheckedContent } from './checked-content';
import { fieldsIn, isBare, singleField } from './content';
import { BAD_ADOPTION, BAD_REVISION, generate, isCountUpTo, MAX_REVISION, stillHeld, type Generated } from './generate';
import type { Generator } from './generator';
import { publicHalf } from './public-key';
import { PushSecret } from './push-secret';
import { DESTINATION, type SecretDestination } from './secret-destination';
import { SecretWriter, WRITER_PROPS, type SecretWriterProps } from './secret-writer';

/** Props of `GeneratedSecret`. Changing what is generated without raising `revision` fails the plan. */
export interface GeneratedSecretProps extends SecretWriterProps {
  /**
   * Makes the entry's one value. It excludes `fields`.
   *
   * @default Generator.password()
   */
  readonly generator?: Generator;
  /**
   * Makes several values: fields in Vault, keys in Kubernetes, and one JSON object elsewhere. Read one with `field`.
   *
   * @default - one value, from `generator`
   */
  readonly fields?: Record<string, Generator>;
  /**
   * Plain text beside the generated values, such as a user name. It is in the synth output.
   *
   * @default - none
   */
  readonly fixedFields?: Record<string, string>;
  /** A whole number from 1 to 1000. Only raising it makes a new value. Lowering it fails the plan. */
  readonly revision: number;
  /**
   * While `revision` has this number, the value that the entry holds is kept and none is made. Use it to take over a
   * live secret, and after a state was lost or restored. To take over from Secrets Manager or Google, set `overwrite` too.
   *
   * @default - each revision has a new value
   */
  readonly adoptRevision?: number;
  /**
   * The value that `adoptRevision` keeps, as a JSON object for `fields`. A Kubernetes destination needs it.
   *
   * @default - the value is read from the destination
   */
  readonly adoptValue?: SecretValue;
  /**
   * For a key pair: a second entry, which gets the public key. `publicKey` is read from it.
   *
   * @default - only the private key is kept
   */
  readonly publicKeyDestination?: SecretDestination;
}

const PROPS: Names<GeneratedSecretProps> = {
  ...WRITER_PROPS,
  generator: true,
  fields: true,
  fixedFields: true,
  revision: true,
  adoptRevision: true,
  adoptValue: true,
  publicKeyDestination: true,
};

/** Random values that are made once and kept only in their destination. */
export class GeneratedSecret extends SecretWriter {
  private readonly destination: Destination;
  private readonly content: CheckedContent;
  private readonly generated: Generated;
  private readonly revision: number;
  private readonly values = new Map<string | undefined, SecretValue>();
  private readonly publicEntry?: PushSecret;
  private shared?: Record<'locator' | 'version', Expr>;

  /** Declares the values and their write to the destination. */
  constructor(scope: Construct, id: string, props: GeneratedSecretProps) {
    super(scope, id, props);
    const checks: Delivery = new Delivery(this);
    checks.props(props, PROPS);
    const { revision, adoptRevision, adoptValue, publicKeyDestination } = props;
    checks.require('revision', isCount(revision, MAX_REVISION), BAD_REVISION);
    const destination = this._target(checks);
    if ('at' in destination) checks.fail('destination', 'needs a name for the value.');

    const adopting = adoptRevision !== undefined && isAdopting(checks, adoptRevision, revision);
    if (adoptValue !== undefined && adoptRevision === undefined) checks.fail('adoptValue', 'needs adoptRevision.');
    if (adopting && !destination.read && adoptValue === undefined) {
      checks.fail('adoptRevision', 'needs adoptValue here, because Terraform cannot read a Kubernetes Secret back.');
    }
    const adopted = adopting && adoptValue !== undefined ? checks.secret('adoptValue', adoptValue).value : undefined;

    const content = checkedContent(checks, destination, props);
    this.generated = this._write(checks, destination, content.keys, (blocks, context) =>
      generate(blocks, destination, {
        ...context,
        content,
        revision: expr(revision),
        adopting,
        adopted,
        adoptProp: 'adoptRevision',
      }),
    );
    if (props.overwrite && revision === 1 && adopting === false && this.generated.marks === undefined) {
      const fix = 'After the first apply, set adoptRevision: 1.';
      checks.warn(
        'overwrite',
        `would replace the live value if the state were lost, and this store cannot tell. ${fix}`,
      );
    }
    [this.destination, this.content, this.revision] = [destination, content, revision];
    if (publicKeyDestination !== undefined) this.publicEntry = this.publish(checks, props);
  }

  /** The value, read back from the store after it is written. Other stacks may use it too. */
  get value(): SecretValue {
    if (this.content.isSingle) return this.readBack();
    throw new Error(`${this.node.path}: has fields and no single value. Use field(name).`);
  }

  /** The public half of a key pair, as plain text that ends in a newline. It needs `publicKeyDestination`. */
  get publicKey(): string {
    if (this.publicEntry) return this.publicEntry._plainText();
    throw new Error(
      `${this.node.path}: publicKey needs publicKeyDestination. ` +
        'Terraform gives nothing that stems from a private key as plain text, until it has been through a store.',
    );
  }

  /** One of `fields`, read back like `value`. */
  field(name: string): SecretValue {
    const { names } = this.content;
    if (names.includes(name)) return this.readBack(name);
    const fix = names.length === 0 ? 'It has none: use value.' : `It has ${names.join(', ')}.`;
    throw new Error(`${this.node.path}: field needs the name of one of fields. ${fix}`);
  }

  private readBack(name?: string): SecretValue {
    const { destination, revision } = this;
    const { entry, read } = destination;
    if (!read) {
      throw new Error(
        `${this.node.path}: Terraform cannot read a Kubernetes Secret back without putting it into state. ` +
          'Give pods its kubernetesSecret, or generate into another store and put value into a KubernetesSecret.',
      );
    }
    const owner = StackSupport.of(this);
    const source: SecretSource = {
      describe: () => ({
        place: template('generated in ', describeEntry(entry), name === undefined ? '' : `#${name}`),
        version: numbered('revision', revision),
      }),
      bind: (support) => {
        const { locator, version } = (this.shared ??= {
          locator: owner.exported(this, 'locator', this.generated.locator),
          version: owner.exported(this, 'version', this.generated.version),
        });
        const fields = support.once([readableId(entry.store.id, entry.place[0]), this.node.path], (id) => {
          const text = read.written(
            stackBlocks(support, entry, (block) => `${id}-${block}`),
            locator,
          );
          readsOf(support).push({ entry, isReadBack: true, looksUpVersion: support === owner });
          return support.local(this.node.id, fieldsIn(destination, text, isBare(destination, this.content)));
        });
        const value = support.local(this.node.id, call('lookup', fields, name ?? singleField(destination), ''));
        const revisionInputs = ['generated', version, ...(name === undefined ? [] : [name])];
        return { label: entry.label, value, version: revisionInputs, checks: [stillHeld(entry, value)] };
      },
    };
    if (!this.values.has(name)) {
      this.values.set(name, SecretValue._of(source));
      this._held.push(this.values.get(name));
    }
    return this.values.get(name) as SecretValue;
  }

  private publish(
    checks: Delivery,
    { publicKeyDestination: destination, dependsOn, overwrite }: GeneratedSecretProps,
  ): PushSecret {
    const { keyPair } = this.content;
    if (!keyPair) checks.fail('publicKeyDestination', 'needs Generator.sshKeyPair or Generator.pemKeyPair.');
    if (!DESTINATION.has(destination) || 'at' in destination._target || !destination._target.readPlain) {
      checks.fail('publicKeyDestination', 'must be a SecretDestination in Vault, AWS, Key Vault or Google.');
    }
    const value = SecretValue._of(publicHalf(this, sourceOf(this.value) as SecretSource, keyPair));
    const mayOverwrite = overwrite === true && !destination._target.noOverwrite;
    return new PushSecret(this, 'public-key', { destination, value, dependsOn, overwrite: mayOverwrite });
  }
}

function isCount(number: unknown, highest: number): Expr | boolean {
  if (typeof number !== 'number') return false;
  if (Token.isUnresolved(number) || Token.isUnresolved(highest)) return isCountUpTo(number, highest);
  return Number.isInteger(number) && number >= 1 && number <= highest;
}

function isAdopting(checks: Delivery, adoptRevision: number, revision: number): Term {
  const isValid = isCount(adoptRevision, revision);
  checks.require('adoptRevision', isValid, BAD_ADOPTION);
  return isValid === true ? adoptRevision === revision : op(adoptRevision, '==', revision);
}
