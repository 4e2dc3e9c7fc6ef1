import { stringIfToken } from '../terraform/argument';
import { knownText, op, template, type Expr, type Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import { StackSupport } from '../terraform/stack-support';
import { Checks } from './checks';
import { revisionOf } from './revision';
import { bind, checksForText, sourceOf, type BoundSecret, type SourceCheck } from './source';

export const NOT_A_SECRET_VALUE =
  'must be a SecretValue. Use SecretValue.variable, SecretValue.file or a store; SecretValue.fromToken for an ' +
  'attribute of a resource; SecretValue.unsafePlainText for text that may be in the synth output.';

export const EMPTY_SECRET = 'must not be empty. Check that its source is set.';

/** One write to a destination: binds its secrets, gathers their checks, and derives the revision from all it holds. */
export class Delivery extends Checks {
  private readonly inputs: Term[] = [];
  private readonly seen = new Set<SourceCheck>();

  /** Binds a prop that must be a SecretValue, for use as text. */
  secret(prop: string, value: unknown): BoundSecret {
    const secret = this.bound(prop, value);
    this.demand(prop, checksForText(secret));
    return secret;
  }

  /** Like `secret`, for a destination that takes the result's `base64` wherever it has one. */
  bytes(prop: string, value: unknown): BoundSecret {
    const secret = this.bound(prop, value);
    this.demand(prop, secret.base64 ? (secret.checks ?? []) : checksForText(secret));
    return secret;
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
    for (const rule of rules) this.rule(prop, secret.value, rule);
    return secret.value;
  }

  /** Refuses an empty secret, which is what an unset variable in CI becomes. */
  filled(prop: string, secret: BoundSecret, value: Expr = secret.value): void {
    const known = knownText(value);
    if (known !== undefined) this.require(prop, known !== '', EMPTY_SECRET);
    else this.require(prop, op(value, '!=', ''), template(EMPTY_SECRET, ' It is ', secret.label, '.'));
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
    return StackSupport.of(this.scope).local(`${this.scope.node.id}_${name}`, term);
  }

  private bound(prop: string, value: unknown): BoundSecret {
    const source = sourceOf(value);
    if (!source) this.fail(prop, NOT_A_SECRET_VALUE);
    const secret = bind(source, this.scope);
    this.track(secret.version);
    return secret;
  }

  private demand(prop: string, checks: readonly SourceCheck[]): void {
    for (const check of checks) {
      if (!this.seen.has(check)) this.require(prop, check.condition, check.message);
      this.seen.add(check);
    }
  }
}
