import { stringIfToken } from '../terraform/argument';
import { ruleCondition } from '../terraform/conditions';
import { and, entries, knownText, not, op, or, template, type Expr, type Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import { StackSupport } from '../terraform/stack-support';
import { Checks } from './checks';
import { describeText, lineOf, unlessSensitive } from './description';
import { deliverable, type FieldDemands } from './fields';
import { revisionOf } from './revision';
import {
  bind,
  checksForText,
  fieldsOf,
  sourceOf,
  type BoundSecret,
  type SecretSource,
  type SourceCheck,
} from './source';

export const NOT_A_SECRET_VALUE =
  'must be a SecretValue. Use SecretValue.variable, SecretValue.file or a store; SecretValue.fromToken for an ' +
  'attribute of a resource; SecretValue.unsafePlainText for text that may be in the synth output.';

const NOT_SECRET_FIELDS = 'must be SecretFields, such as SecretFields.vault(...) or SecretFields.fromJson(...).';

export const EMPTY_SECRET = 'must not be empty. Check that its source is set.';

const MAX_REPEATED = 5;

/** A key with its SecretValue, SecretFields, source or plain text. */
export type Described = readonly [key: Term, value: unknown];

/** The line of each key: for the plan of a stack, or without one as far as synth knows. */
export function linesOf(described: readonly Described[], support?: StackSupport): [key: Term, line: Expr][] {
  return described.map(([key, value]) => {
    const given = stringIfToken(value);
    if (typeof given === 'string') return [key, lineOf(describeText(given, support !== undefined))];
    const line = lineOf((sourceOf(given) ?? fieldsOf(given) ?? (given as SecretSource)).describe(support));
    return [key, support ? unlessSensitive(line) : line];
  });
}

/** One write to a destination: binds its secrets, gathers their checks, and derives the revision from all it holds. */
export class Delivery extends Checks {
  /** What is written under each key, for plans and for users' tests. */
  readonly described: Described[] = [];

  private readonly inputs: Term[] = [];
  private readonly seen = new Set<SourceCheck>();
  private readonly demands = new Map<BoundSecret, Expr[]>();

  /** Binds a prop that must be a SecretValue, for use as text. */
  secret(prop: string, value: unknown): BoundSecret {
    const secret = this.bound(prop, value);
    this.demand(prop, secret, checksForText(secret));
    return secret;
  }

  /** Like `secret`, for a destination that takes the result's `base64` wherever it has one. */
  bytes(prop: string, value: unknown): BoundSecret {
    const secret = this.bound(prop, value);
    this.demand(prop, secret, secret.base64 ? (secret.checks ?? []) : checksForText(secret));
    return secret;
  }

  /** Binds a prop that must be SecretFields. Its `value` is an object of text, whose keys are ephemeral too. */
  fields(prop: string, value: unknown, demands: FieldDemands): BoundSecret {
    const source = fieldsOf(value) ?? this.fail(prop, NOT_SECRET_FIELDS);
    const fields = deliverable(bind(source, this.scope), StackSupport.of(this.scope), demands);
    this.track(fields.version);
    this.demand(prop, fields, checksForText(fields));
    return fields;
  }

  /** A prop that may be plain text or a SecretValue, such as a user name. The revision covers it either way. */
  textOrSecret(prop: string, given: unknown, ...rules: Rule[]): Expr {
    const value = stringIfToken(given);
    if (typeof value === 'string' || value === undefined) {
      const text = this.text(prop, value, ...rules);
      this.track(text);
      return text;
    }
    const secret = this.secret(prop, value);
    for (const rule of rules) this.ruleOf(secret, prop, secret.value, rule);
    return secret.value;
  }

  /** Refuses an empty secret, which is what an unset variable in CI becomes. */
  filled(prop: string, secret: BoundSecret, value: Expr = secret.value): void {
    const known = knownText(value);
    if (known !== undefined) this.require(prop, known !== '', EMPTY_SECRET);
    else this.requireOf(secret, prop, op(value, '!=', ''), template(EMPTY_SECRET, ' It is ', secret.label, '.'));
  }

  /** A demand on a bound secret. It is judged only once the earlier ones hold, so that one mistake gives one error. */
  requireOf(secret: BoundSecret, prop: string, condition: Expr, message: Term): void {
    let earlier = this.demands.get(secret) ?? [];
    // A document of many secrets has many checks, and each would repeat all before it.
    if (earlier.length > MAX_REPEATED) earlier = [this.local('holds', and(...earlier))];
    this.require(prop, earlier.length === 0 ? condition : or(condition, not(and(...earlier))), message);
    this.demands.set(secret, [...earlier, condition]);
  }

  /** Like `requireOf`, for a rule on `text`, which stems from the secret. */
  ruleOf(secret: BoundSecret, prop: string, text: Expr, rule: Rule): void {
    if (knownText(text) === undefined) this.requireOf(secret, prop, ruleCondition(rule, text), rule.message);
    else this.rule(prop, text, rule);
  }

  /** Gives the plan a line for `key`, whose value is a SecretValue, SecretFields, a source or plain text. */
  describe(key: Term, value: unknown): void {
    this.described.push([key, value]);
  }

  /** An object with the plan's line for each key. It holds no value, and nothing sensitive. */
  descriptions(): Expr {
    return entries(linesOf(this.described, StackSupport.of(this.scope)));
  }

  /** Makes the revision depend on plain inputs that are written with the secrets. Their order counts. */
  track(...inputs: Term[]): void {
    this.inputs.push(...inputs);
  }

  /** Every version and tracked input so far. Not secret, though sensitive where a token's digest is among them. */
  versions(): readonly Term[] {
    return [...this.inputs];
  }

  /** Changes with any version or tracked input. It does not rise: it is a hash. */
  revision(): Expr {
    return this.local('revision', revisionOf(this.inputs));
  }

  /** Evaluates `term` once for all resources of the construct. */
  local(name: string, term: Term): Expr {
    return StackSupport.of(this.scope).local(name, term, this.scope);
  }

  private bound(prop: string, value: unknown): BoundSecret {
    const source = sourceOf(value);
    if (!source)
      this.fail(prop, fieldsOf(value) ? 'takes one SecretValue. Pick it with field(name).' : NOT_A_SECRET_VALUE);
    const secret = bind(source, this.scope);
    this.track(secret.version);
    return secret;
  }

  private demand(prop: string, secret: BoundSecret, checks: readonly SourceCheck[]): void {
    for (const warning of new Set(secret.warnings)) this.warn(prop, warning);
    for (const check of checks) {
      const earlier = this.demands.get(secret) ?? [];
      if (!this.seen.has(check)) this.requireOf(secret, prop, check.condition, check.message);
      else if (!earlier.includes(check.condition)) this.demands.set(secret, [...earlier, check.condition]);
      this.seen.add(check);
    }
  }
}
