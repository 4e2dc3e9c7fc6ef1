import type { Destination } from '../stores/destination';
import { NOT_BLANK } from '../stores/store';
import type { Check } from '../terraform/body';
import { and, call, every, get, object, op, or, when, type Expr } from '../terraform/expression';
import {
  BAD_HASH,
  BAD_LENGTH,
  MAX_HASHED_LENGTH,
  MAX_LENGTH,
  MIN_LENGTH,
  NO_CHARACTERS,
  PASSWORD_DEFAULTS,
  REPEATED_SYMBOL,
  SYMBOLS,
} from '../writers/generator';
import type { PasswordTerms } from '../writers/random';
import { types, validate, validateEach, variable, type Variable } from './definition';

const TYPES = ['password', 'uuid', 'hex', 'base64'];

const ATTRIBUTES = {
  type: types.optional(types.string, 'password'),
  length: types.optional(types.number, PASSWORD_DEFAULTS.length),
  lowercase: types.optional(types.bool, PASSWORD_DEFAULTS.lowercase),
  uppercase: types.optional(types.bool, PASSWORD_DEFAULTS.uppercase),
  digits: types.optional(types.bool, PASSWORD_DEFAULTS.digits),
  symbols: types.optional(types.string, PASSWORD_DEFAULTS.symbols),
};

export function settingsOf(generator: Expr): PasswordTerms & { readonly type: Expr } {
  const pairs = Object.keys(ATTRIBUTES).map((name) => [name, get(generator, name)]);
  return Object.fromEntries(pairs) as Record<keyof typeof ATTRIBUTES, Expr>;
}

function checks(generator: Expr, known: readonly string[]): Check[] {
  const { type, length, lowercase, uppercase, digits, symbols } = settingsOf(generator);
  const isLength = and(
    op(length, '>=', MIN_LENGTH),
    op(length, '<=', MAX_LENGTH),
    op(call('floor', length), '==', length),
  );
  return [
    { condition: call('contains', known, type), message: `type must be one of ${known.join(', ')}.` },
    { condition: isLength, message: `length ${BAD_LENGTH}` },
    validate('symbols', symbols, SYMBOLS),
    {
      condition: op(call('length', call('distinct', call('split', '', symbols))), '==', call('length', symbols)),
      message: `symbols ${REPEATED_SYMBOL}`,
    },
    {
      condition: or(lowercase, uppercase, digits, op(call('length', symbols), '>=', 2)),
      message: `generator ${NO_CHARACTERS}`,
    },
  ];
}

export const GENERATOR_VARIABLE: Variable = {
  description:
    'Makes a single value. Its type is password, uuid, or hex or base64 for `length` random bytes. In a password each ' +
    'kind of character that is on appears at least once, and symbols is the ASCII punctuation to draw from. ' +
    'Changing it without raising revision fails the plan.',
  type: types.object(ATTRIBUTES),
  default: object({}),
  validations: checks(variable('generator'), TYPES),
};

export function fieldsVariable({ holdsFields }: Destination): Variable {
  const fields = variable('fields');
  const forEach = (check: (field: Expr) => Check): Check => ({
    condition: every('field', fields, (field) => check(field).condition),
    message: `in fields, ${check(fields).message as string}`,
  });
  const all = (field: Expr): Check[] => [...checks(field, [...TYPES, 'bcrypt']), isHash(field)];
  const isHash = (field: Expr): Check => {
    const hashed = get(fields, get(field, 'of'));
    const fits = and(op(get(hashed, 'type'), '==', 'password'), op(get(hashed, 'length'), '<=', MAX_HASHED_LENGTH));
    return {
      condition: when(
        op(get(field, 'type'), '==', 'bcrypt'),
        call('try', fits, false),
        op(get(field, 'of'), '==', null),
      ),
      message: `a bcrypt, and nothing else, has \`of\`. It ${BAD_HASH}`,
    };
  };
  return {
    description:
      'Makes several values in place of generator, each as that does. ' +
      'One more type is bcrypt, the hash of the password in the field that `of` names.',
    type: types.map(types.object({ ...ATTRIBUTES, of: types.optional(types.string) })),
    default: object({}),
    validations: [
      validateEach('a key of fields', 'name', call('keys', fields), holdsFields?.keyRule ?? NOT_BLANK),
      ...all(fields).map((_, position) => forEach((field) => all(field)[position] as Check)),
    ],
  };
}
