import { brand } from '../core/brand';
import type { Checks } from '../core/checks';
import type { Names } from '../core/validator';

/** Options of `InfisicalGenerator.password`. All must be known at synth. */
export interface InfisicalPasswordOptions {
  /**
   * The number of characters.
   *
   * @default 24
   */
  readonly length?: number;
  /**
   * How many of the characters are digits.
   *
   * @default - a quarter of the length
   */
  readonly digits?: number;
  /**
   * How many of the characters are symbols.
   *
   * @default - a quarter of the length
   */
  readonly symbols?: number;
  /**
   * The symbols to choose from, in ASCII.
   *
   * @default - the operator's 30 symbols, among them quotes and the backslash
   */
  readonly symbolCharacters?: string;
  /**
   * Whether to leave out upper-case letters.
   *
   * @default false
   */
  readonly noUpper?: boolean;
  /**
   * Whether a character may occur twice. With the default shares, a length of 44 or more needs it.
   *
   * @default false
   */
  readonly allowRepeat?: boolean;
}

const OPTIONS: Names<InfisicalPasswordOptions> = {
  length: true,
  digits: true,
  symbols: true,
  symbolCharacters: true,
  noUpper: true,
  allowRepeat: true,
};

export const GENERATOR_BRAND = brand<InfisicalGenerator>('InfisicalGenerator');

const DEFAULT_LENGTH = 24;
const DEFAULT_SYMBOLS = 30;

/** The operator picks single bytes, and never ends when symbols that it needs are taken as letters or digits. */
const PUNCTUATION = /^[!-/:-@[-`{-~]+$/;

/** A value that the operator makes anew at every reconcile. For one that is made once, use `GeneratedSecret`. */
export class InfisicalGenerator {
  /** A password of letters, digits and symbols. */
  static password(options: InfisicalPasswordOptions = {}): InfisicalGenerator {
    return new InfisicalGenerator(options);
  }

  /** A random UUID. */
  static uuid(): InfisicalGenerator {
    return new InfisicalGenerator();
  }

  private constructor(private readonly password?: InfisicalPasswordOptions) {
    GENERATOR_BRAND.mark(this);
  }

  /**
   * The `spec` of a ClusterGenerator.
   *
   * @internal
   */
  _spec(checks: Checks, prop: string): { kind: string; generator: object } {
    if (!this.password) return { kind: 'UUID', generator: { uuidSpec: {} } };
    return { kind: 'Password', generator: { passwordSpec: passwordSpec(checks, prop, this.password) } };
  }
}

function passwordSpec(checks: Checks, prop: string, options: InfisicalPasswordOptions): object {
  checks.props(options, OPTIONS, prop);
  const { length = DEFAULT_LENGTH, symbolCharacters, noUpper = false, allowRepeat = false } = options;
  const { digits = Math.floor(length / 4), symbols = Math.floor(length / 4) } = options;
  for (const [name, count, least] of [
    ['length', length, 1],
    ['digits', digits, 0],
    ['symbols', symbols, 0],
  ] as const) {
    const message = `must be a whole number of ${least} or more, known at synth.`;
    checks.require(`${prop}.${name}`, Number.isSafeInteger(count) && count >= least, message);
  }
  for (const [name, flag] of Object.entries({ noUpper, allowRepeat })) {
    checks.require(`${prop}.${name}`, typeof flag === 'boolean', 'must be true or false, not a token.');
  }
  checks.require(
    `${prop}.symbolCharacters`,
    symbolCharacters === undefined || PUNCTUATION.test(symbolCharacters),
    'must be ASCII punctuation, known at synth. For no symbols, set symbols to 0.',
  );

  const letters = length - digits - symbols;
  checks.require(
    prop,
    letters >= 0,
    `has ${digits} digits and ${symbols} symbols, which exceed its length of ${length}.`,
  );
  const classes = [
    ['digits', digits, 10],
    ['symbols', symbols, symbolCharacters ? new Set(symbolCharacters).size : DEFAULT_SYMBOLS],
    ['letters', letters, noUpper ? 26 : 52],
  ] as const;
  for (const [name, count, available] of classes) {
    const message = `needs ${count} different ${name}, and there are ${available}. Set allowRepeat, or ask for fewer.`;
    checks.require(prop, allowRepeat || count <= available, message);
  }
  return { length, digits, symbols, symbolCharacters, noUpper, allowRepeat };
}
