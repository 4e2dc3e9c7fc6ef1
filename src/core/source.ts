import type { Construct } from 'constructs';
import type { Expr, Term } from '../terraform/expression';
import { StackSupport } from '../terraform/stack-support';
import type { Description } from './description';

/** What must hold for a value to be right. The message follows the name of the prop that was given the value. */
export interface SourceCheck {
  readonly condition: Expr;
  readonly message: Term;
}

/** A secret as one stack sees it. */
export interface BoundSecret {
  /** Names the source in messages, such as `the variable gcr_key`. */
  readonly label: Term;
  /** The text, marked sensitive. It never fails to evaluate for a reason that `checks` explain better. */
  readonly value: Expr;
  /** The exact bytes as base64, where `value` could not hold them all. */
  readonly base64?: Expr;
  /**
   * Not secret. Differs whenever the value may differ, so it covers where the value lives as well as its version.
   * Users' revisions are computed from it: its shape never changes.
   */
  readonly version: Term;
  readonly checks?: readonly SourceCheck[];
  /** What must hold for `value`, but not for `base64`. */
  readonly textChecks?: readonly SourceCheck[];
  /** For synth. Each follows the name of the prop that was given the value. */
  readonly warnings?: readonly string[];
  /** Where it can stand in JSON or YAML without harm: anywhere, or as a whole value. Other text can break them. */
  readonly fits?: 'anywhere' | 'whole';
}

/** Where a value lives. Blocks that read it belong under `StackSupport.once`, so that a stack reads it once. */
export interface SecretSource {
  bind(support: StackSupport): BoundSecret;
  /** For the plan of a stack, or without one as far as synth knows. Different values get different descriptions. */
  describe(support?: StackSupport): Description;
}

/** The same in every installed copy of this package. */
const SOURCE = Symbol.for('cdktf-secrets.source');
const FIELDS = Symbol.for('cdktf-secrets.fields');

export function attachSource(holder: object, source: SecretSource, symbol = SOURCE as symbol): void {
  // Behind a function, where logging or serialising the holder cannot find plain text.
  Object.defineProperty(holder, symbol, { value: () => source });
}

export function attachFields(holder: object, source: SecretSource): void {
  attachSource(holder, source, FIELDS);
}

/** The source of SecretFields, whose value is an object (see fields.ts), and undefined for anything else. */
export function fieldsOf(value: unknown): SecretSource | undefined {
  return (value as { [FIELDS]?: () => SecretSource } | undefined)?.[FIELDS]?.();
}

/** The source of a SecretValue, and undefined for anything else. */
export function sourceOf(value: unknown): SecretSource | undefined {
  return (value as { [SOURCE]?: () => SecretSource } | undefined)?.[SOURCE]?.();
}

export function bind(source: SecretSource, scope: Construct): BoundSecret {
  const support = StackSupport.of(scope);
  const bound = support.once(['bindings'], () => new Map<SecretSource, BoundSecret>());
  const binding = bound.get(source) ?? source.bind(support);
  bound.set(source, binding);
  return binding;
}

/** All that must hold for a secret's `value`. */
export function checksForText(secret: BoundSecret): SourceCheck[] {
  return [...(secret.checks ?? []), ...(secret.textChecks ?? [])];
}
