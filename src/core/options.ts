import { TerraformProvider, Token } from 'cdktf';
import { expr, type Expr } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import { checkedRevision } from './revision';
import { Validator } from './validator';

/** The validator of a factory's call. It has no stack yet, so it can neither warn nor leave a check to Terraform. */
export class Call extends Validator {
  protected override readonly noun = 'an option';

  constructor(protected readonly place: string) {
    super();
  }

  /** A field or version that is passed over would deliver another value. */
  protected unknown(prop: string, names: readonly string[]): void {
    this.fail(prop, `is not an option. Use ${names.join(', ')}.`);
  }

  protected ruleOnToken(): void {
    // The provider judges a token.
  }
}

/** The options of one call of a factory, checked as they are taken. */
export class Options<T extends object> {
  private readonly given: Record<string, unknown>;
  private readonly validator: Validator;

  constructor(
    private readonly place: string,
    given: T | undefined,
    known: readonly (keyof T & string)[],
  ) {
    this.validator = new Call(place);
    if (given !== undefined && (typeof given !== 'object' || given === null)) {
      this.fail('the options', `must be an object with ${known.join(', ')}.`);
    }
    this.given = { ...given };
    this.validator.props(this.given, known);
  }

  fail(name: string, message: string): never {
    return this.validator.fail(name, message);
  }

  has(name: keyof T & string): boolean {
    return this.given[name] !== undefined;
  }

  /** Checks text that is not among the options. A token is left to the provider. */
  argument(name: string, value: unknown, ...rules: Rule[]): Expr {
    return this.validator.text(name, value, ...rules);
  }

  text(name: keyof T & string, ...rules: Rule[]): Expr {
    return this.argument(name, this.given[name], ...rules);
  }

  optionalText(name: keyof T & string, ...rules: Rule[]): Expr | undefined {
    return this.has(name) ? this.text(name, ...rules) : undefined;
  }

  /** A whole number, or a token for one. */
  optionalNumber(name: keyof T & string, least: number): Expr | undefined {
    const value = this.given[name];
    if (value === undefined) return undefined;
    const valid =
      typeof value === 'number' && (Token.isUnresolved(value) || (Number.isSafeInteger(value) && value >= least));
    if (!valid) this.fail(name, `must be a whole number of ${least} or more.`);
    return expr(value);
  }

  revision(): Expr | undefined {
    return this.given.revision === undefined ? undefined : checkedRevision(this.place, this.given.revision);
  }

  /** For a store that cannot report a version without the value. */
  demandVersionOrRevision(otherwise = ''): void {
    if ((this.given.version === undefined) === (this.given.revision === undefined)) {
      this.fail(
        'exactly one of version and revision',
        'is required, because this store does not tell its version without the value. ' +
          `Pin a version, or give { revision: 1 } and raise it after each rotation.${otherwise}`,
      );
    }
  }

  provider(store: { readonly provider: string }): TerraformProvider | undefined {
    const { provider } = this.given;
    if (provider === undefined) return undefined;
    if (!TerraformProvider.isTerraformProvider(provider) || provider.terraformResourceType !== store.provider) {
      this.fail('provider', `must be a provider of the type ${store.provider}.`);
    }
    return provider;
  }
}
