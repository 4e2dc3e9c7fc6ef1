import { Options } from '../core/options';
import type { Blocks } from '../terraform/blocks';
import { call, get, op, template, when, type Expr, type Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';

/** Options of `Generator.password`. Each kind of character that is on appears at least once. */
export interface PasswordOptions {
  /**
   * From 8 to 1024.
   *
   * @default 32
   */
  readonly length?: number;
  /** @default true */
  readonly lowercase?: boolean;
  /** @default true */
  readonly uppercase?: boolean;
  /** @default true */
  readonly digits?: boolean;
  /**
   * The ASCII punctuation to draw from, such as `'-_.!'`.
   *
   * @default '' - none, so the password needs no escaping in a URL, a shell or a configuration file
   */
  readonly symbols?: string;
}

export interface GeneratorSettings {
  readonly type: Term;
  readonly length: Term;
  readonly lowercase: Term;
  readonly uppercase: Term;
  readonly digits: Term;
  readonly symbols: Term;
}

export const PASSWORD_DEFAULTS = { length: 32, lowercase: true, uppercase: true, digits: true, symbols: '' };
export const [MIN_LENGTH, MAX_LENGTH] = [8, 1024];
export const BAD_LENGTH = `must be a whole number from ${MIN_LENGTH} to ${MAX_LENGTH}.`;
export const NO_CHARACTERS =
  'leaves too few characters. Turn on lowercase, uppercase or digits, or give two or more symbols.';
export const REPEATED_SYMBOL = 'must have each character once.';
export const SYMBOLS: Rule = {
  pattern: /^[!-/:-@[-`{-~]*$/,
  message: 'must be ASCII punctuation, without letters, digits or spaces.',
};

/** How a `GeneratedSecret` makes its value. */
export class Generator {
  /** A random password. */
  static password(options?: PasswordOptions): Generator {
    const known = ['length', 'lowercase', 'uppercase', 'digits', 'symbols'] as const;
    const checks = new Options('Generator.password', options, known);
    const given = Object.entries(options ?? {}).filter(([, value]) => value !== undefined);
    const settings = { ...PASSWORD_DEFAULTS, ...(Object.fromEntries(given) as PasswordOptions) };
    const { length, symbols } = settings;
    if (!Number.isInteger(length) || length < MIN_LENGTH || length > MAX_LENGTH) checks.fail('length', BAD_LENGTH);
    const kinds = ['lowercase', 'uppercase', 'digits'] as const;
    for (const kind of kinds) if (typeof settings[kind] !== 'boolean') checks.fail(kind, 'must be true or false.');
    if (typeof symbols !== 'string' || !SYMBOLS.pattern.test(symbols)) checks.fail('symbols', SYMBOLS.message);
    if (new Set(symbols).size !== symbols.length) checks.fail('symbols', REPEATED_SYMBOL);
    if (!kinds.some((kind) => settings[kind]) && symbols.length < 2) checks.fail('generator', NO_CHARACTERS);
    return new Generator({ type: 'password', ...settings });
  }

  /** A random UUID, version 4, in lower case. */
  static uuid(): Generator {
    return new Generator({ type: 'uuid', ...PASSWORD_DEFAULTS });
  }

  /** @internal */
  readonly _settings: GeneratorSettings;

  private constructor(settings: GeneratorSettings) {
    this._settings = settings;
  }
}

const NEW_IN_EACH_RUN = 'New in each run, and sent only when revision rises. Whatever needs the value reads it back.';

export function password(blocks: Blocks, { length, lowercase, uppercase, digits, symbols }: GeneratorSettings): Expr {
  const special = typeof symbols === 'string' ? symbols !== '' : op(symbols, '!=', '');
  const once = (on: Term): Term => (typeof on === 'boolean' ? Number(on) : when(on, 1, 0));
  const body = {
    length,
    lower: lowercase,
    upper: uppercase,
    numeric: digits,
    special,
    override_special: symbols,
    min_lower: once(lowercase),
    min_upper: once(uppercase),
    min_numeric: once(digits),
    min_special: once(special),
  };
  return get(blocks.ephemeral('random_password', 'password', body, NEW_IN_EACH_RUN), 'result');
}

export function uuid(blocks: Blocks): Expr {
  const comment = 'The digits of a UUID. The uuid function would not do: its result is not ephemeral.';
  const hex = get(blocks.ephemeral('random_bytes', 'uuid', { length: 16 }, comment), 'hex');
  const variant = call('substr', '89ab', op(call('parseint', call('substr', hex, 16, 1), 16), '%', 4), 1);
  return call('replace', hex, '/^(.{8})(.{4}).(.{3}).(.{3})/', template('$1-$2-4$3-', variant, '$4-'));
}
