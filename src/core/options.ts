import { TerraformProvider, Token } from 'cdktf';
import { expr, knownText, type Expr } from '../terraform/expression';
import { satisfies, type Rule } from '../terraform/rule';
import { checkedRevision } from './revision';
import { CHANGED_BY_TERRAFORM, survivesTerraform } from './validation';

/** The options of one call of a factory, checked as they are taken. Messages never quote them. */
export class Options<T extends object> {
  private readonly given: Record<string, unknown>;

  /** An option that is not among `known` is refused: a misspelt field or version would deliver another value. */
  constructor(
    private readonly place: string,
    given: T | undefined,
    known: readonly (keyof T & string)[],
  ) {
    if (given !== undefined && (typeof given !== 'object' || given === null)) {
      this.fail('the options', `must be an object with ${known.join(', ')}.`);
    }
    this.given = { ...given };
    const unknown = Object.keys(this.given).find((name) => !(known as readonly string[]).includes(name));
    if (unknown !== undefined) this.fail(unknown, `is not an option. Use ${known.join(', ')}.`);
  }

  fail(name: string, message: string): never {
    throw new Error(`${this.place}: ${name} ${message}`);
  }

  has(name: keyof T & string): boolean {
    return this.given[name] !== undefined;
  }

  /** Checks text that is not among the options. A token is left to the provider. */
  argument(name: string, value: unknown, ...rules: Rule[]): Expr {
    if (typeof value !== 'string') this.fail(name, value === undefined ? 'is required.' : 'must be a string.');
    if (!survivesTerraform(value)) this.fail(name, CHANGED_BY_TERRAFORM);
    const broken = knownText(value) === undefined ? undefined : rules.find((rule) => !satisfies(rule, value));
    if (broken) this.fail(name, broken.message);
    return expr(value);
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
  demandVersionOrRevision(): void {
    if ((this.given.version === undefined) === (this.given.revision === undefined)) {
      this.fail(
        'exactly one of version and revision',
        'is required, because this store does not tell its version without the value. ' +
          'Pin a version, or give { revision: 1 } and raise it after each rotation.',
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
