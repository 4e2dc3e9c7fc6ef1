import type { Blocks } from '../terraform/blocks';
import { conditions, nested, type Check } from '../terraform/body';
import { call, choose, get, op, type Expr, type Term } from '../terraform/expression';
import type { PasswordOptions } from './generator';

// The recipes behind the generators, for constructs and modules. Each value is new in every run.

export const RANDOM = { source: 'hashicorp/random', version: '>= 3.9.0, < 4.0.0' };
export const TLS = { source: 'hashicorp/tls', version: '>= 4.3.0, < 5.0.0' };

export const UUID_BYTES = 16;

export type PasswordTerms = Record<keyof PasswordOptions, Term>;

const NEW_IN_EACH_RUN = 'New in each run, and sent only when revision rises. Whatever needs the value reads it back.';

/** The settings in a fixed order, since they are compared with those in state. */
export function settingsList(settings: PasswordTerms & { readonly type: Term }): Term[] {
  const { type, length, lowercase, uppercase, digits, symbols } = settings;
  return [type, length, lowercase, uppercase, digits, symbols];
}

/** The block has `result` and `bcrypt_hash`. */
export function passwordBlock(blocks: Blocks, { length, lowercase, uppercase, digits, symbols }: PasswordTerms): Expr {
  const special = typeof symbols === 'string' ? symbols !== '' : op(symbols, '!=', '');
  const once = (on: Term): Term => choose(on, 1, 0);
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
  return blocks.ephemeral('random_password', 'password', body, NEW_IN_EACH_RUN);
}

/** The block has `hex` and `base64`. */
export function bytesBlock(blocks: Blocks, length: Term): Expr {
  const comment = 'Also the digits of a UUID. The uuid function would not do: its result is not ephemeral.';
  return blocks.ephemeral('random_bytes', 'bytes', { length }, comment);
}

export function uuidOf(hex: Expr): Expr {
  const variant = call('substr', '89ab', op(call('parseint', call('substr', hex, 16, 1), 16), '%', 4), 1);
  return call('replace', hex, '/^(.{8})(.{4}).(.{3}).(.{3})/', call('format', '$1-$2-4$3-%s$4-', variant));
}

/** `algorithm` is a KeyAlgorithm: a family, and after `_` its curve or size. */
export function privateKey(blocks: Blocks, isSsh: Term, algorithm: Term): Expr {
  const part = (position: number): Expr => get(call('split', '_', algorithm), position);
  const size = (family: string): Expr => call('try', get(call('regex', `^${family}_(.+)`, algorithm), 0), null);
  const body = { algorithm: part(0), ecdsa_curve: size('ECDSA'), rsa_bits: size('RSA') };
  const key = blocks.ephemeral('tls_private_key', 'key', body, NEW_IN_EACH_RUN);
  return choose(isSsh, get(key, 'private_key_openssh'), get(key, 'private_key_pem_pkcs8'));
}

/** Ephemeral, as all is that stems from the private key. */
export function publicKeyOf(blocks: Blocks, isSsh: Term, key: Expr, isThere?: Check): Expr {
  const body = {
    private_key_openssh: choose(isSsh, key, null),
    private_key_pem: choose(isSsh, null, key),
    lifecycle: isThere && nested({ precondition: conditions([isThere]) }),
  };
  const derived = blocks.ephemeral('tls_public_key', 'derived', body);
  return choose(isSsh, get(derived, 'public_key_openssh'), get(derived, 'public_key_pem'));
}
