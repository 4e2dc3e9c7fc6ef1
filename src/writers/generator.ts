import { brand } from '../core/brand';
import { Options } from '../core/options';
import { NOT_BLANK } from '../stores/store';
import type { Rule } from '../terraform/rule';

/** Options of `Generator.password`. Each kind of character that is on appears at least once. */
export interface PasswordOptions {
  /**
   * From 8 to 1024.
   *
   * @default 32
   */
  readonly length?: number;
  /**
   * Whether it has lowercase letters.
   *
   * @default true
   */
  readonly lowercase?: boolean;
  /**
   * Whether it has uppercase letters.
   *
   * @default true
   */
  readonly uppercase?: boolean;
  /**
   * Whether it has digits.
   *
   * @default true
   */
  readonly digits?: boolean;
  /**
   * The ASCII punctuation to draw from, such as `'-_.!'`.
   *
   * @default '' - none, so the password needs no escaping in a URL, a shell or a configuration file
   */
  readonly symbols?: string;
}

/** The kind and size of a generated key pair. */
export enum KeyAlgorithm {
  /** Ed25519. */
  ED25519 = 'ED25519',
  /** ECDSA on the curve P-256. */
  ECDSA_P256 = 'ECDSA_P256',
  /** ECDSA on the curve P-384. */
  ECDSA_P384 = 'ECDSA_P384',
  /** RSA with 2048 bits. */
  RSA_2048 = 'RSA_2048',
  /** RSA with 3072 bits. */
  RSA_3072 = 'RSA_3072',
  /** RSA with 4096 bits. */
  RSA_4096 = 'RSA_4096',
}

export interface RandomSettings extends Required<PasswordOptions> {
  readonly type: 'password' | 'uuid' | 'hex' | 'base64' | 'bcrypt';
  /** The field that a `bcrypt` is the hash of. */
  readonly of?: string;
}

export interface KeyPairSettings {
  readonly type: 'ssh' | 'pem';
  readonly algorithm: KeyAlgorithm;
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

/** bcrypt reads no more. */
export const MAX_HASHED_LENGTH = 72;
export const BAD_HASH = `must be the hash of another field, which is a password of at most ${MAX_HASHED_LENGTH} characters.`;

export const GENERATOR = brand<Generator>('Generator');

const isLength = (length: number): boolean => Number.isInteger(length) && length >= MIN_LENGTH && length <= MAX_LENGTH;

/** How a `GeneratedSecret` makes a value. */
export class Generator {
  /** A random password. */
  static password(options?: PasswordOptions): Generator {
    const known = ['length', 'lowercase', 'uppercase', 'digits', 'symbols'] as const;
    const checks = new Options('Generator.password', options, known);
    const given = Object.entries(options ?? {}).filter(([, value]) => value !== undefined);
    const settings = { ...PASSWORD_DEFAULTS, ...(Object.fromEntries(given) as PasswordOptions) };
    const { length, symbols } = settings;
    if (!isLength(length)) checks.fail('length', BAD_LENGTH);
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

  /** From 8 to 1024 random bytes, 32 by default, as hex digits in lower case. */
  static hex(bytes?: number): Generator {
    return Generator.randomBytes('hex', bytes);
  }

  /** From 8 to 1024 random bytes, 32 by default, as base64 with padding. */
  static base64(bytes?: number): Generator {
    return Generator.randomBytes('base64', bytes);
  }

  /** For `fields`: the bcrypt hash of the password in another field. It is salted anew only with a new password. */
  static bcrypt(field: string): Generator {
    new Options('Generator.bcrypt', {}, []).argument('field', field, NOT_BLANK);
    return new Generator({ type: 'bcrypt', ...PASSWORD_DEFAULTS, of: field });
  }

  /** A private key in OpenSSH's format, Ed25519 by default. Its public key is a line for `authorized_keys`. */
  static sshKeyPair(algorithm?: KeyAlgorithm): Generator {
    return Generator.keyPair('ssh', algorithm);
  }

  /** A private key as PKCS #8 in PEM, Ed25519 by default. Its public key is PEM too. */
  static pemKeyPair(algorithm?: KeyAlgorithm): Generator {
    return Generator.keyPair('pem', algorithm);
  }

  private static randomBytes(type: 'hex' | 'base64', length = PASSWORD_DEFAULTS.length): Generator {
    if (!isLength(length)) throw new Error(`Generator.${type}: bytes ${BAD_LENGTH}`);
    return new Generator({ type, ...PASSWORD_DEFAULTS, length });
  }

  private static keyPair(type: 'ssh' | 'pem', algorithm = KeyAlgorithm.ED25519): Generator {
    if (!Object.values(KeyAlgorithm).includes(algorithm)) {
      throw new Error(`Generator.${type}KeyPair: algorithm must be a KeyAlgorithm, such as KeyAlgorithm.RSA_3072.`);
    }
    return new Generator({ type, algorithm });
  }

  /** @internal */
  readonly _settings: RandomSettings | KeyPairSettings;

  private constructor(settings: RandomSettings | KeyPairSettings) {
    this._settings = settings;
    GENERATOR.mark(this);
  }
}
