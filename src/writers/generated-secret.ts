import { Token } from 'cdktf';
import type { Construct } from 'constructs';
import { Checks } from '../core/checks';
import { numbered } from '../core/description';
import type { SecretSource } from '../core/source';
import { SecretValue } from '../secret-value';
import { readableId, readsOf } from '../stores/read';
import { stackBlocks } from '../stores/stack-blocks';
import { describeEntry } from '../stores/store';
import type { Destination } from '../stores/write';
import { call, expr, template, type Expr } from '../terraform/expression';
import { StackSupport } from '../terraform/stack-support';
import {
  BAD_REVISION,
  generate,
  isRevision,
  MAX_REVISION,
  RANDOM,
  settingsList,
  stillHeld,
  type Generated,
} from './generate';
import { Generator, password, uuid } from './generator';
import { SecretWriter, type SecretWriterProps } from './secret-writer';

/** Props of `GeneratedSecret`. */
export interface GeneratedSecretProps extends SecretWriterProps {
  /**
   * Changing it without raising `revision` fails the plan.
   *
   * @default Generator.password()
   */
  readonly generator?: Generator;
  /** A whole number from 1 to 1000. Only raising it makes a new value. Lowering it fails the plan. */
  readonly revision: number;
}

/** A random value that is made once and kept only in its destination. */
export class GeneratedSecret extends SecretWriter {
  private readonly stored?: SecretValue;

  constructor(scope: Construct, id: string, props: GeneratedSecretProps) {
    super(scope, id, props);
    const checks: Checks = new Checks(this);
    const { generator = Generator.password(), revision } = props;
    if (!(generator instanceof Generator))
      checks.fail('generator', 'must be Generator.password(...) or Generator.uuid().');
    const inRange = Number.isInteger(revision) && revision >= 1 && revision <= MAX_REVISION;
    const isToken = typeof revision === 'number' && Token.isUnresolved(revision);
    checks.require('revision', isToken ? isRevision(revision) : inRange, BAD_REVISION);

    const destination = this._target(checks);
    if ('at' in destination) checks.fail('destination', 'needs a name for the value.');
    const { option, field } = destination.holdsFields ?? {};
    if (option && !field) checks.fail('destination', `needs a ${option} for the value.`);

    StackSupport.of(this).useProvider('random', RANDOM);
    const settings = generator._settings;
    const generated = this._write(checks, destination, field ? [field] : [], (blocks, context) => {
      const value = settings.type === 'uuid' ? uuid(blocks) : password(blocks, settings);
      return generate(blocks, destination, {
        ...context,
        value,
        generator: settingsList(settings),
        revision: expr(revision),
      });
    });
    const { readBack } = destination;
    this.stored = readBack && SecretValue._of(this.source(destination, readBack, generated, revision));
  }

  /** The value, read back from the store after it is written. Other stacks may use it too. */
  get value(): SecretValue {
    if (this.stored) return this.stored;
    throw new Error(
      `${this.node.path}: Terraform cannot read a Kubernetes Secret back without putting it into state. ` +
        'Give pods its kubernetesSecret, or generate into another store and put value into a KubernetesSecret.',
    );
  }

  private source(
    { entry }: Destination,
    readBack: Required<Destination>['readBack'],
    generated: Generated,
    revision: number,
  ): SecretSource {
    const owner = StackSupport.of(this);
    let shared: Record<'locator' | 'version', Expr> | undefined;
    return {
      describe: () => ({
        place: template('generated in ', describeEntry(entry)),
        version: numbered('revision', revision),
      }),
      bind: (support) => {
        shared ??= {
          locator: owner.exported(this, 'locator', generated.locator),
          version: owner.exported(this, 'version', generated.version),
        };
        const id = support.once([readableId(entry.store.id, entry.place[0]), this.node.path], (unique) => unique);
        const read = readBack(
          stackBlocks(support, entry, (name) => `${id}-${name}`),
          shared.locator,
        );
        const value = support.local(this.node.id, call('sensitive', read));
        readsOf(support).push({ entry, isReadBack: true, looksUpVersion: support === owner });
        return { label: entry.label, value, version: ['generated', shared.version], checks: [stillHeld(entry, value)] };
      },
    };
  }
}
