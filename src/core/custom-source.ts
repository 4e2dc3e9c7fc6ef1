import type { IResolvable, TerraformProvider } from 'cdktf';
import { Construct } from 'constructs';
import { localToken, stringIfToken } from '../terraform/argument';
import { nested, type Body } from '../terraform/body';
import { Ephemeral } from '../terraform/elements';
import { call, data, get, knownText, op, template, type Expr } from '../terraform/expression';
import { shortHash, type StackSupport } from '../terraform/stack-support';
import { Checks } from './checks';
import { numbered, printable } from './description';
import { Options } from './options';
import type { BoundSecret, SecretSource } from './source';
import type { Names } from './validator';

/** A place that secrets come from. Implement it to add one, and pass it to `SecretValue.fromSource`. */
export interface ISecretSource {
  /** Where the value lives, such as `KMS ciphertext of db`, for plans and messages. A change delivers the value again. */
  readonly description: string;
  /** Declares the blocks that read the value. It is called once for each stack that uses the SecretValue. */
  bind(context: ISourceContext): SourceReading;
}

/** What a source declares its blocks with. */
export interface ISourceContext {
  /** A scope of this source's own in the stack, for data sources and variables. What they read is stored in state. */
  readonly scope: Construct;
  /** Declares an `ephemeral` block. */
  ephemeral(type: string, options: EphemeralBlockOptions): IEphemeralBlock;
}

/** The content of an `ephemeral` block, under Terraform's names. Text stays text, and tokens may be at any depth. */
export interface EphemeralBlockOptions {
  /**
   * The block's arguments, by Terraform's names.
   *
   * @default - no arguments
   */
  readonly arguments?: Record<string, unknown>;
  /**
   * Nested blocks by their name, each as its arguments.
   *
   * @default - no blocks
   */
  readonly blocks?: Record<string, Record<string, unknown>[]>;
  /**
   * The provider that opens the block.
   *
   * @default - the stack's default provider for the type
   */
  readonly provider?: TerraformProvider;
}

/** An `ephemeral` block that a source has declared. */
export interface IEphemeralBlock {
  /** A token for an attribute, with one argument for each level: `attribute('plaintext', 'db')`. */
  attribute(...path: string[]): string;
}

/** What a source gives a stack. */
export interface SourceReading {
  /** A token for the secret. It should be ephemeral: anything else is stored by the block that it comes from. */
  readonly value: string;
  /** Text or a token that differs whenever the value may. It is shown in plans, so it must not be secret. */
  readonly version: string;
  /**
   * What must hold before the value is delivered.
   *
   * @default - the value only must not be empty
   */
  readonly checks?: SourceCondition[];
}

/** What must hold before a value is delivered. */
export interface SourceCondition {
  /** A token for a boolean, such as one of `Op.neq` or `Fn.can`. */
  readonly condition: IResolvable | boolean;
  /** Says what is wrong and how to fix it. It must not hold the value. */
  readonly message: string;
}

const READING: Names<SourceReading> = { value: true, version: true, checks: true };
const BLOCK: Names<EphemeralBlockOptions> = { arguments: true, blocks: true, provider: true };

export function customSource(source: ISecretSource): SecretSource {
  const options = new Options('SecretValue.fromSource', undefined, []);
  if (typeof source?.bind !== 'function') options.fail('source', 'must have a description and a bind method.');
  const place = options.argument('description', source.description);
  const readings = new WeakMap<StackSupport, { secret: BoundSecret; version: Expr }>();
  const open = (support: StackSupport): { secret: BoundSecret; version: Expr } => {
    if (!readings.has(support)) readings.set(support, read(support, source, place));
    return readings.get(support) as { secret: BoundSecret; version: Expr };
  };
  return {
    bind: (support) => open(support).secret,
    describe: (support) => ({ place, version: support && numbered('version', open(support).version) }),
  };
}

function read(support: StackSupport, source: ISecretSource, place: Expr): { secret: BoundSecret; version: Expr } {
  const stem = `source-${shortHash(knownText(place) ?? '')}`;
  const count = support.once([stem], () => ({ value: 0 }));
  const checks: Checks = new Checks(new Construct(support, count.value++ === 0 ? stem : `${stem}-${count.value}`));
  const within = `the source ${printable(place)}`;
  const reading = source.bind(contextOf(checks));
  checks.props(reading, READING, within);
  const given = checks.text(`the value of ${within}`, reading.value);
  if (knownText(given) !== undefined) {
    checks.fail(`the value of ${within}`, 'is not a token, so it would be written to the synth output. Give a token.');
  }
  const version = checks.text(`the version of ${within}`, reading.version);
  if (String(stringIfToken(reading.version)).includes(String(stringIfToken(reading.value)))) {
    checks.fail(`the version of ${within}`, 'holds the value, and plans show it. Give one that is no secret.');
  }

  const value = support.local('value', call('sensitive', call('tostring', given)), checks.scope);
  const own = (reading.checks ?? []).map(({ condition, message }, position) => ({
    // Behind a local, since Terraform prints what a failed condition refers to.
    condition: support.local('check', call('tobool', data(condition)), checks.scope),
    message: template('needs ', place, ': ', checks.text(`checks[${position}].message of ${within}`, message)),
  }));
  const present = { condition: op(value, '!=', null), message: template('needs ', place, ', which is null.') };
  return { version, secret: { label: place, value, version: ['source', place, version], checks: [...own, present] } };
}

function contextOf(checks: Checks): ISourceContext {
  const { scope } = checks;
  const members = (given: Record<string, unknown> = {}): Body =>
    Object.fromEntries(
      Object.entries(given).map(([name, value]) => [name, value === undefined ? undefined : data(value)]),
    );
  return {
    scope,
    ephemeral(type, options) {
      checks.text('the type of an ephemeral block', type, {
        pattern: /^[a-z][a-z0-9_]*$/,
        message: 'must be a name such as aws_kms_secrets.',
      });
      checks.props(options, BLOCK, type);
      const blocks = Object.entries(options.blocks ?? {}).map(([name, all]) => [name, nested(...all.map(members))]);
      const body = { ...members(options.arguments), ...Object.fromEntries(blocks) };
      const block = new Ephemeral(scope, `${type}-${scope.node.children.length}`, {
        type,
        body,
        provider: options.provider,
      });
      const elsewhere = `${scope.node.path}: an ephemeral block is used in another stack. Declare it in each bind.`;
      return { attribute: (...path) => localToken(scope, get(block.get(), ...path), elsewhere) };
    },
  };
}
