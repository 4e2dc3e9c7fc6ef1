import { asSecret, declassified, literalAt } from '../model/secrecy';
import { identityOf, objectOf, textWith, textOf } from '../model/text';
import type { Entry, Value } from '../model/value';
import { FAILED, NULL, UNKNOWN, derivedFrom, isEmpty, isNull, list, literal, mapping } from '../model/value';
import { marksOf, referenceOf, unknown } from '../model/value';
import { anyOf, asList, asMapping, either, elementsOf, equals, isPresent, known, member, numberOf } from './operations';
import type { Run } from './run';
import { type Builtin, TEXT_FUNCTIONS } from './text-functions';

/** People wrap dashboards and rule files in `sensitive` to keep them out of the plan's diff. */
function isDocument(value: Value): boolean {
  if (value.kind === 'encoded') return value.codec !== 'base64';
  if (value.kind === 'unknown') return !value.ref || /\.(json|ya?ml)\)$/.test(value.ref.address);
  const text = textWith(value, () => '');
  return text.trim().includes('\n') && !text.includes('PRIVATE KEY');
}

const merge: Builtin = (_, args) => {
  const fields = new Map<string, Entry>();
  let loose: Entry[] = [];
  for (const next of args.map(asMapping)) {
    // What may be overridden is no longer certain.
    const names = next.loose.map((entry) => textOf(entry.key));
    for (const name of names.includes(undefined) ? [...fields.keys()] : (names as string[])) {
      const entry = fields.get(name);
      if (entry) loose.push(entry);
      fields.delete(name);
    }
    loose = loose.filter((entry) => !next.fields.has(textOf(entry.key) ?? '')).concat(next.loose);
    for (const [name, entry] of next.fields) fields.set(name, entry);
  }
  return mapping(fields, loose);
};

function flatten(value: Value, run: Run): Value {
  let open = false;
  const flat = (item: Value): Value[] => {
    run.spend(1);
    open ||= item.kind === 'unknown' || (item.kind === 'list' && item.open);
    return item.kind === 'list' ? item.items.flatMap(flat) : [item.kind === 'unknown' ? derivedFrom([item]) : item];
  };
  const items = flat(value);
  return list(items, open);
}

function distinct(value: Value, run: Run): Value & { kind: 'list' } {
  const { items, open } = asList(value, run);
  const unique = new Map(items.map((item, index) => [identityOf(item) ?? index, item]));
  return list([...unique.values()], open);
}

export function toSet(value: Value, run: Run): Value {
  return { ...distinct(value, run), isSet: true };
}

const length: Builtin = (value) => {
  if (value.kind === 'list') return known(value.open ? undefined : value.items.length);
  if (value.kind === 'object') return known(value.loose.length > 0 ? undefined : value.fields.size);
  return known(textOf(value)?.length);
};

const contains: Builtin = (haystack, [, needle = UNKNOWN]) => {
  if (haystack.kind !== 'list') return UNKNOWN;
  const answers = haystack.items.map((item) => equals(item, needle));
  if (answers.every((answer) => answer === false)) return literal(false);
  return known(answers.includes(true) && !haystack.open ? true : undefined);
};

/** The first argument that is `sure` to be taken, or any before it that may be. */
function firstOf(options: readonly Value[], sure: (value: Value) => boolean): Value {
  const end = options.findIndex(sure);
  return options.length === 0 ? FAILED : anyOf(end < 0 ? options : options.slice(0, end + 1));
}

const orElse: Builtin = (_, args) => {
  const options = args.filter((arg) => arg !== FAILED);
  const [first, ...rest] = options;
  // `try(x, null)` is how optional things are read, and `x` is what matters about it.
  if (first?.kind === 'unknown' && rest.every(isEmpty)) return first;
  return firstOf(options, (option) => option.kind !== 'unknown');
};

const FUNCTIONS = new Map<string, Builtin>(
  Object.entries({
    ...TEXT_FUNCTIONS,
    merge,
    length,
    contains,
    try: orElse,
    can: (value) => known(value === FAILED ? false : value.kind === 'literal' ? true : undefined),
    lookup: (map, [, key = UNKNOWN, fallback = NULL], run) => {
      const found = member(map, key, run);
      return textOf(key) === undefined ? either(found, fallback) : orElse(found, [found, fallback], run);
    },
    coalesce: (_, args) =>
      firstOf(
        args.filter((arg) => !isNull(arg) && textOf(arg) !== ''),
        isPresent,
      ),
    concat: (_, args, run) => {
      const lists = args.map((arg) => asList(arg, run));
      return list(
        lists.flatMap((part) => part.items),
        lists.some((part) => part.open),
      );
    },
    compact: (value, _, run) => {
      const { items, open } = asList(value, run);
      const kept = items.filter((item) => !isEmpty(item));
      return list(kept, open || !kept.every(isPresent));
    },
    flatten: (value, _, run) => flatten(value, run),
    distinct: (value, _, run) => distinct(value, run),
    toset: (value, _, run) => (isNull(value) ? value : toSet(value, run)),
    tolist: (value) => (value.kind === 'list' ? list(value.items, value.open) : value),
    tomap: (value) => value,
    keys: (value, _, run) => {
      const { pairs, open } = elementsOf(value, run);
      return list(
        pairs.map((pair) => pair.key),
        open,
      );
    },
    values: (value, _, run) => asList(value, run),
    zipmap: (keys, [, values]) => {
      if (keys.kind !== 'list' || values?.kind !== 'list' || keys.open || values.open) return undefined;
      return objectOf(keys.items.map((key, index) => ({ key, value: values.items[index] ?? UNKNOWN })));
    },
    element: (value, [, index = UNKNOWN], run) => {
      const position = numberOf(index);
      const wraps = value.kind === 'list' && position !== undefined && position >= 0;
      return member(value, wraps ? literal(position % value.items.length) : UNKNOWN, run);
    },
    one: (value, _, run) => {
      const { items, open } = asList(value, run);
      return open ? anyOf([...items, NULL]) : (items[0] ?? NULL);
    },
    sensitive: (value, _, run) => (isDocument(value) ? value : asSecret(value, literalAt(run.place))),
    // People unmask a generated password to print it, and other values because they are no secret.
    nonsensitive: (value) =>
      value.marks.secrets?.some(({ kind }) => kind === 'generator') ? value : declassified(value),
    issensitive: () => UNKNOWN,
    ephemeralasnull: () => UNKNOWN,
  } satisfies Record<string, Builtin>),
);

/** These look at one element at most, so a large argument costs nothing. */
const CHEAP = new Set(['try', 'can', 'lookup', 'length', 'element', 'tomap']);

/** The result of these holds the elements of their arguments. */
const REARRANGING =
  /^(formatlist|sort|reverse|slice|coalescelist|chunklist|setunion|transpose|zipmap|provider::.*(encode|merge).*)$/;

export function callFunction(name: string, args: readonly Value[], run: Run): Value {
  if (args.includes(FAILED) && name !== 'try' && name !== 'can') return FAILED;
  if (!CHEAP.has(name)) run.spend(args.reduce((size, arg) => size + arg.size, 0) >> (name === 'yamldecode' ? 4 : 9));
  const result = FUNCTIONS.get(name)?.(args[0] ?? UNKNOWN, args, run);
  if (result) return result;
  // A secret somewhere in a collection does not make everything that is computed from the collection a secret.
  const isPicked = (arg: Value): boolean => (arg.kind === 'object' || arg.kind === 'list') && !REARRANGING.test(name);
  const marks = marksOf(args.map((arg) => (isPicked(arg) ? declassified(arg) : arg)));
  // The same function of the same unknown value is the same value.
  const ref = args.length === 1 ? referenceOf(args[0] ?? UNKNOWN) : undefined;
  return unknown(marks, ref && { address: `${name}(${[ref.address, ...ref.path].join('.')})`, type: '', path: [] });
}
