import { LIMITS, budget, tooDeep } from '../limits';
import { type Entry, type Mapping, type Place, type Reference, type Value } from './value';
import { UNKNOWN, list, literal, mapping, marked, referenceOf, template } from './value';

export type Piece = string | Value;

const texts = new WeakMap<Value, string | undefined>();

/** The value as the string that Terraform would make of it, if that is fully known. */
export function textOf(value: Value): string | undefined {
  if (value.kind === 'literal') return value.value === null ? undefined : String(value.value);
  if (value.kind !== 'template' && value.kind !== 'encoded') return undefined;
  if (!texts.has(value)) texts.set(value, render(value));
  return texts.get(value);
}

function render(value: Value & { kind: 'template' | 'encoded' }): string | undefined {
  if (value.kind === 'template') {
    const parts = value.parts.map((part) => (typeof part === 'string' ? part : textOf(part)));
    return parts.includes(undefined) ? undefined : parts.join('');
  }
  if (value.codec === 'yaml') return undefined;
  if (value.codec === 'json') return jsonOf(value.of);
  const text = textOf(value.of);
  return text === undefined ? undefined : Buffer.from(text).toString('base64');
}

/** The value as JSON with sorted keys, if it is fully known. */
export function jsonOf(value: Value): string | undefined {
  const joined = (open: string, parts: (string | undefined)[], close: string): string | undefined =>
    parts.includes(undefined) ? undefined : open + parts.join(',') + close;
  if (value.kind === 'literal') return JSON.stringify(value.value);
  if (value.kind === 'list') return value.open ? undefined : joined('[', value.items.map(jsonOf), ']');
  if (value.kind === 'object') {
    const members = sortedFields(value).map(([name, entry]) =>
      joined(`${JSON.stringify(name)}:`, [jsonOf(entry.value)], ''),
    );
    return value.loose.length > 0 ? undefined : joined('{', members, '}');
  }
  const text = textOf(value);
  return text === undefined ? undefined : JSON.stringify(text);
}

export function sortedFields(value: Mapping): [string, Entry][] {
  return [...value.fields].sort(([a], [b]) => (a < b ? -1 : 1));
}

/** Text as known runs, each as long as it can be, and the unknown values between them. `keeps` names known values to leave whole. */
export function piecesOf(value: Value, keeps?: (value: Value) => boolean): Piece[] {
  const pieces: Piece[] = [];
  const add = (part: Piece): void => {
    const text =
      typeof part === 'string'
        ? part
        : keeps?.(part) && (part !== value || part.kind === 'template')
          ? undefined
          : textOf(part);
    if (text === undefined) {
      if (typeof part !== 'string' && part.kind === 'template') part.parts.forEach(add);
      else pieces.push(part);
    } else if (typeof pieces.at(-1) === 'string') {
      pieces.push((pieces.pop() as string) + text);
    } else if (text !== '') {
      pieces.push(text);
    }
  };
  add(value);
  return pieces;
}

/** The text with something in place of each unknown piece. */
export function textWith(value: Value, fill: (piece: Value) => string, keeps?: (value: Value) => boolean): string {
  return piecesOf(value, keeps)
    .map((piece) => (typeof piece === 'string' ? piece : fill(piece)))
    .join('');
}

/** What the unknown pieces of a text refer to. */
export function referencesIn(value: Value): Reference[] {
  return piecesOf(value).flatMap((piece) => (typeof piece === 'string' ? [] : (referenceOf(piece) ?? [])));
}

/** A string that is equal for two values only when they are certainly equal. */
export function identityOf(value: Value): string | undefined {
  const ref = referenceOf(value);
  return ref ? JSON.stringify([ref.address, ...ref.path]) : jsonOf(value);
}

/** Decodes as Go does, which skips line breaks and nothing else. */
function decodeBase64(text: string, padding: 'required' | 'optional' = 'required'): string | undefined {
  const compact = text.replace(/[\r\n]/g, '');
  const unpadded = padding === 'optional' && !compact.endsWith('=');
  const fits = unpadded ? compact.length % 4 !== 1 : compact.length % 4 === 0;
  if (!fits || /[^A-Za-z0-9+/]/.test(compact.replace(/==?$/, ''))) return undefined;
  return Buffer.from(compact, 'base64').toString();
}

/** What a base64 value holds. `undefined` when the value is not known to be base64. */
export function base64Content(value: Value, padding?: 'required' | 'optional'): Value | undefined {
  const inner = unwrapped(value);
  if (inner.kind === 'encoded' && inner.codec === 'base64') return marked(inner.of, value.marks);
  const text = textOf(value);
  const decoded = text === undefined ? undefined : decodeBase64(text, padding);
  return decoded === undefined ? undefined : literal(decoded, value.marks);
}

/** Looks through a template that holds one value and, as a heredoc does, line breaks around it. */
export function unwrapped(value: Value): Value {
  if (value.kind !== 'template') return value;
  const [only, ...rest] = value.parts.filter((part) => typeof part !== 'string' || /[^\r\n]/.test(part));
  return only === undefined || typeof only === 'string' || rest.length > 0 ? value : unwrapped(only);
}

export interface Conversion {
  readonly text?: (text: string) => Value;
  readonly place?: (path: readonly (string | number)[]) => Place;
}

const WORK_PER_VALUE = 0.4;

/** Turns parsed JSON or YAML into a value. */
export function fromData(data: unknown, how: Conversion = {}, path: readonly (string | number)[] = []): Value {
  if (path.length > LIMITS.nesting) throw tooDeep();
  budget.spend(WORK_PER_VALUE);
  const text = how.text ?? literal;
  if (typeof data === 'string') return text(data);
  if (data === null || typeof data === 'number' || typeof data === 'boolean') return literal(data);
  if (typeof data !== 'object' || ArrayBuffer.isView(data)) return UNKNOWN;
  if (Array.isArray(data)) return list(data.map((item, index) => fromData(item, how, [...path, index])));
  const entries = Object.entries(data).map(([name, item]) => {
    const here = [...path, name];
    return { key: text(name), value: fromData(item, how, here), at: how.place?.(here) };
  });
  return objectOf(entries, how.place?.(path));
}

export function objectOf(entries: readonly Entry[], at?: Place): Mapping {
  const fields = new Map<string, Entry>();
  const loose: Entry[] = [];
  for (const entry of entries) {
    const name = textOf(entry.key);
    if (name === undefined) loose.push(entry);
    else fields.set(name, entry);
  }
  return mapping(fields, loose, at);
}

/** The values of the uncertain entries that may have this key. */
export function candidates(value: Mapping, name: string): Value[] {
  return value.loose.filter(({ key }) => (textOf(key) ?? name) === name).map((entry) => entry.value);
}

const WORD = `unknown${Math.random().toString(36).slice(2)}q`;

/** Lets a real parser read text with unknown pieces: each goes in as a word, and comes back out as its value. */
export class Placeholders {
  private readonly values: Value[] = [];

  add(value: Value): string {
    return `${WORD}${this.values.push(value) - 1}q`;
  }

  /** `whole` lets text that is one placeholder become that placeholder's value, of any type. */
  restore(text: string, whole: (value: Value) => Value | undefined): Value {
    if (!text.includes(WORD)) return literal(text);
    const parts = text
      .split(new RegExp(`${WORD}(\\d+)q`))
      .map((part, index) => (index % 2 === 0 ? part : (this.values[Number(part)] ?? UNKNOWN)))
      .filter((part) => part !== '');
    const [only] = parts;
    return (parts.length === 1 && typeof only === 'object' ? whole(only) : undefined) ?? template(parts);
  }
}

/** Text that something else fills in or decrypts before it reaches its consumer. */
export function isPlaceholder(text: string): boolean {
  return /\{\{|\$\{|\$\(|#\{|<%|^\$[A-Z_]|^<[^]*>\s*$|^ENC\[|^(secret)?ref\+|^vault:|^op:\/\/|^__\w+__$|^%\w+%$/.test(
    text,
  );
}
