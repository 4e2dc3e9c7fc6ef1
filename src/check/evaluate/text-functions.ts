import { posix } from 'node:path';
import { decodeJson, decodeYaml } from '../model/decode';
import { namesKeyFile } from '../model/names';
import { type Piece, base64Content, piecesOf, textOf, textWith } from '../model/text';
import {
  type Source,
  type Value,
  UNKNOWN,
  assertValueSize,
  derivedFrom,
  encoded,
  isNull,
  joinMarks,
  list,
  literal,
} from '../model/value';
import { marked, marksOf, template, unknown, withoutSecret } from '../model/value';
import { known, numberOf } from './operations';
import type { Run } from './run';

/** `undefined` leaves the result unknown. `first` is `args[0]`. */
export type Builtin = (first: Value, args: readonly Value[], run: Run) => Value | undefined;

/** A function that is followed only when all its arguments are known. */
function onText(change: (...texts: string[]) => string | boolean | undefined, arity = 1): Builtin {
  return (_, args) => {
    const texts = args.map(textOf);
    if (texts.length !== arity || texts.includes(undefined)) return undefined;
    const result = change(...(texts as string[]));
    return typeof result === 'string' ? literal(result, marksOf(args)) : known(result);
  };
}

function chomp(text: string): string {
  let end = text.length;
  while (text[end - 1] === '\n' || text[end - 1] === '\r') end--;
  return text.slice(0, end);
}

/** Trims a template without losing its seams, when its ends are written out. */
function trimming(start: (text: string) => string, end: (text: string) => string): Builtin {
  return (value, args, run) => {
    if (value.kind === 'encoded') return value;
    const parts = value.kind === 'template' ? value.parts : [];
    const [head, tail] = [parts[0], parts.at(-1)];
    if (parts.length > 1 && typeof head === 'string' && typeof tail === 'string' && head.trim() && tail.trim()) {
      return marked(template([start(head), ...parts.slice(1, -1), end(tail)]), value.marks);
    }
    return onText((text) => end(start(text)))(value, args, run);
  };
}

const format: Builtin = (first, [, ...args]) => {
  const spec = textOf(first);
  if (spec === undefined) return undefined;
  const parts: Piece[] = [];
  let next = 0;
  for (const [index, piece] of spec.split(/(%[-+# 0-9.]{0,20}(?:\[\d{1,9}\])?[a-zA-Z%])/).entries()) {
    if (index % 2 === 0 || piece === '%%') {
      parts.push(index % 2 === 0 ? piece : '%');
      continue;
    }
    const position = /\[(\d+)\]/.exec(piece);
    if (position) next = Number(position[1]) - 1;
    const arg = args[next++];
    if (!arg) return undefined;
    const verb = piece.replace(/\[\d+\]/, '');
    const isText = arg.kind !== 'list' && arg.kind !== 'object';
    if (verb === '%q' || verb === '%#v') parts.push(encoded('json', arg));
    else parts.push(isText && /^%[svd]$/.test(verb) ? arg : derivedFrom([arg]));
  }
  return marked(template(parts), first.marks);
};

const join: Builtin = (separator, [, items]) => {
  if (items?.kind !== 'list' || items.open) return items && derivedFrom([separator, items]);
  const between = textOf(separator) ?? separator;
  return template(items.items.flatMap((item, index): Piece[] => (index === 0 ? [item] : [between, item])));
};

const replaceKnown = onText((text, old, next) => {
  // A pattern between slashes is RE2, and running it as JavaScript could take exponential time.
  if (old === '' || /^\/.*\/$/s.test(old)) return undefined;
  const pieces = text.split(old);
  assertValueSize(pieces.length * next.length);
  return pieces.join(next);
}, 3);

const escaping: Builtin = (_, args) => unknown(joinMarks(marksOf(args), { escaped: true }));

const file: Builtin = (path, _, run) => {
  const name = textOf(path);
  const text = name === undefined ? undefined : run.text(name);
  const pattern = posix.normalize(textWith(path, () => '*'));
  const source: Source = { kind: 'file', address: `file(${path.marks.secrets ? '*' : pattern})`, at: run.place };
  const isKey = namesKeyFile(pattern) || /^\s*-----BEGIN [A-Z ]*PRIVATE KEY/.test(text ?? '');
  const marks = isKey ? { source, secrets: [source] } : { source };
  if (text !== undefined) return literal(text, { ...marks, assumed: true });
  return unknown(marks, name === undefined ? undefined : { address: `file(${name})`, type: '', path: [] });
};

/** Patterns with alternatives, classes or escapes are left unknown. */
const fileset: Builtin = (folder, [, given = UNKNOWN], run) => {
  const [path, pattern = '{'] = [textOf(folder), textOf(given)];
  if (path === undefined || /[{[\\]/.test(pattern) || pattern.split('*').length > 6) return undefined;
  const [, base = '', rest = ''] = /^((?:[^*?/]*\/)*)(.*)$/s.exec(posix.normalize(pattern)) ?? [];
  const wildcards: Record<string, string> = { '**/': '(.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' };
  const matcher = new RegExp(`^${rest.replace(/\*\*\/?|[^\w/]/g, (sign) => wildcards[sign] ?? `\\${sign}`)}$`);
  const files = run.filesIn(posix.join(path, base), rest.includes('**') ? 16 : rest.split('/').length - 1);
  const names = files?.filter((name) => matcher.test(name)).sort();
  // What is not there now may be written before Terraform runs.
  return names?.length ? { ...list(names.map((name) => literal(base + name))), isSet: true } : undefined;
};

const digest: Builtin = (_, args) =>
  unknown(joinMarks({ hash: true, source: undefined }, withoutSecret(marksOf(args))));

const DIGESTS = ['md5', 'sha1', 'sha256', 'sha512', 'base64sha256', 'base64sha512'];

export const TEXT_FUNCTIONS: Readonly<Record<string, Builtin>> = {
  ...Object.fromEntries(
    [...DIGESTS, ...DIGESTS.map((name) => `file${name}`), 'bcrypt', 'uuidv5'].map((name) => [name, digest]),
  ),
  jsonencode: (value) => marked(encoded('json', value), { escaped: true }),
  yamlencode: (value) => encoded('yaml', value),
  base64encode: (value) => encoded('base64', value),
  base64decode: (value) => base64Content(value),
  jsondecode: (value) => {
    const { result } = decodeJson(value);
    return typeof result === 'string' ? undefined : result;
  },
  yamldecode: decodeYaml,
  'provider::kubernetes::manifest_decode': decodeYaml,
  file,
  fileset,
  // What is not there now may be written before Terraform runs.
  fileexists: (path, args, run) => known(file(path, args, run)?.kind === 'literal' || undefined),
  basename: onText((path) => posix.basename(path)),
  dirname: onText((path) => posix.dirname(path)),
  // The checker reads relative paths alone.
  abspath: (path) => (textOf(path) === undefined ? undefined : marked(path, { assumed: true })),
  indent: (spaces, [, value = UNKNOWN]) => {
    const margin = `\n${' '.repeat(Math.min(Math.max(numberOf(spaces) ?? 0, 0), 200))}`;
    const parts = piecesOf(value, ({ marks }) => marks.secrets !== undefined);
    return marked(
      template(parts.map((part) => (typeof part === 'string' ? part.replaceAll('\n', margin) : part))),
      withoutSecret(value.marks),
    );
  },
  filebase64: (path, args, run) => encoded('base64', file(path, args, run) ?? UNKNOWN),
  format,
  join,
  replace: (first, args, run) => replaceKnown(first, args, run) ?? escaping(first, args, run),
  urlencode: escaping,
  lower: onText((text) => text.toLowerCase()),
  upper: onText((text) => text.toUpperCase()),
  chomp: trimming((text) => text, chomp),
  trimspace: trimming(
    (text) => text.trimStart(),
    (text) => text.trimEnd(),
  ),
  trimprefix: onText((text, prefix) => (text.startsWith(prefix) ? text.slice(prefix.length) : text), 2),
  trimsuffix: onText((text, suffix) => (suffix && text.endsWith(suffix) ? text.slice(0, -suffix.length) : text), 2),
  startswith: onText((text, prefix) => text.startsWith(prefix), 2),
  endswith: onText((text, suffix) => text.endsWith(suffix), 2),
  strcontains: onText((text, part) => text.includes(part), 2),
  split: (separator, [, value], run) => {
    const [between, text] = [textOf(separator), value && textOf(value)];
    if (!between || text === undefined) return undefined;
    run.spend(text.length >> 4);
    return list(text.split(between).map((piece) => literal(piece, value?.marks)));
  },
  tostring: (value) => (value.kind === 'literal' && !isNull(value) ? literal(String(value.value), value.marks) : value),
  tonumber: (value) => {
    const number = numberOf(value);
    return number === undefined ? undefined : literal(number, value.marks);
  },
};
