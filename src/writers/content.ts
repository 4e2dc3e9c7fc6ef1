import type { Destination } from '../stores/destination';
import { and, call, choose, entries, get, loop, object, op, when, type Expr, type Term } from '../terraform/expression';

/** What the entry of a GeneratedSecret holds. A single value counts as one field here. */
export interface Content {
  /** The generated fields, ephemeral and new in each run. */
  readonly fresh: Expr;
  /** What each of them is, for the plan. */
  readonly kinds: Expr;
  /** For each that is a bcrypt hash, the field of its password. */
  readonly hashes?: Expr;
  /** The plain fields. */
  readonly fixed?: Expr;
  /** Whether one value is generated, and not `fields`. */
  readonly isSingle: Term;
  /** All that a new value depends on, as JSON. It is compared with what state has. */
  readonly settings: Expr;
}

/** What the plan calls the value of each type of generator. */
export const KINDS = {
  password: 'password',
  uuid: 'UUID',
  hex: 'bytes in hex',
  base64: 'bytes in base64',
  bcrypt: 'bcrypt hash',
  ssh: 'SSH key',
  pem: 'PEM key',
};

/** The field of a single value. */
export function singleField({ holdsFields }: Destination): Term {
  return holdsFields?.field ?? 'value';
}

/** Whether the entry's text is the one value, and no JSON. */
export function isBare(destination: Destination, { isSingle }: Content): Term {
  return destination.holdsFields ? false : isSingle;
}

/** The fields in `text`, as a map of text. What is not a JSON object has none. */
export function fieldsIn(destination: Destination, text: Expr, bare: Term): Expr {
  const parsed = loop('name, field', call('jsondecode', text), (key, field) => ({
    key,
    value: call('try', call('tostring', field), call('jsonencode', field)),
    filter: and(op(field, '!=', null), op(field, '!=', '')),
  }));
  const single = when(op(text, '==', ''), object({}), entries([[singleField(destination), text]]));
  return call('sensitive', call('tomap', choose(bare, single, call('try', parsed, object({})))));
}

/** The generated fields with the values of `live`. One that it lacks is new, and a new hash is of the live password. */
export function keptFields({ fresh, hashes }: Content, live: Expr): Expr {
  return loop('name, value', fresh, (key, value) => {
    const password = get(live, call('lookup', hashes ?? object({}), key, ''));
    const added = hashes ? when(call('can', password), call('bcrypt', password), value) : value;
    return { key, value: call('lookup', live, key, added) };
  });
}

/** What the destination is given, for the generated `fields`. */
export function entryValue(destination: Destination, content: Content, fields: Expr): Expr {
  const all = content.fixed ? call('merge', content.fixed, fields) : fields;
  if (destination.holdsFields) return all;
  return choose(content.isSingle, get(fields, singleField(destination)), call('jsonencode', all));
}
