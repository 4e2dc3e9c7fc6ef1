import { LIMITS, LimitError, tooDeep } from '../limits';

export interface Place {
  readonly file: string;
  readonly line: number;
  /** The top-level block or document that holds the place. */
  readonly owner?: object;
}

/** Where a value is born. */
export interface Source {
  readonly kind: 'variable' | 'generator' | 'read' | 'file' | 'literal' | 'attribute';
  /** `var.a`, `module.m.random_password.a`, `file(a.pem)`, or for a literal the file and line. Equal for equal sources. */
  readonly address: string;
  readonly at?: Place;
}

/** What is known about where a value comes from. A value has the marks of everything it is made of. */
export interface Marks {
  /** The secrets that the value is made from. Never empty. */
  readonly secrets?: readonly Source[];
  /** A sensitive object of which only the attributes that sound secret count as secrets. */
  readonly partOf?: Source;
  /** Where the value was born, should its use show that it is a secret. */
  readonly source?: Source;
  /** Terraform refuses to store it. */
  readonly ephemeral?: true;
  /** Names the short-lived token that the value is made from. */
  readonly expiring?: string;
  readonly hash?: true;
  /** From a variable's default or a file beside the code, either of which may be a placeholder. */
  readonly assumed?: true;
  /** From a root module's default, so that a comparison with it may come out either way. */
  readonly overridable?: true;
  /** Went through a function that can escape it. */
  readonly escaped?: true;
  /** Read from Azure while Terraform runs. */
  readonly fetched?: true;
}

/** What an unknown value stands for: two unknowns with the same address and path are equal. */
export interface Reference {
  readonly address: string;
  /** The resource type, prefixed with `data.` or `ephemeral.` where that applies. Empty for anything else. */
  readonly type: string;
  readonly path: readonly string[];
  /** What the block that is referred to tells about the value at a path. */
  readonly marksAt?: (path: readonly string[]) => Marks | undefined;
  /** The block, if the object at a path has a secret among its attributes. */
  readonly secretBelow?: (path: readonly string[]) => Source | undefined;
}

export interface Entry {
  readonly key: Value;
  readonly value: Value;
  readonly at?: Place;
}

interface Common {
  readonly marks: Marks;
  readonly size: number;
  readonly depth: number;
}

export interface Literal extends Common {
  readonly kind: 'literal';
  readonly value: string | number | boolean | null;
}

export interface Unknown extends Common {
  readonly kind: 'unknown';
  readonly ref?: Reference;
  /** Terraform would stop here with an error, which `try` catches. */
  readonly failed?: boolean;
}

/** Text with its seams kept: plain strings were written in the template, values were put into it. */
export interface Template extends Common {
  readonly kind: 'template';
  readonly parts: readonly (string | Value)[];
}

export interface Encoded extends Common {
  readonly kind: 'encoded';
  readonly codec: 'base64' | 'json' | 'yaml';
  readonly of: Value;
}

export interface List extends Common {
  readonly kind: 'list';
  readonly items: readonly Value[];
  /** Each item may be there once, many times or not at all. */
  readonly open: boolean;
  readonly isSet?: boolean;
}

export interface Mapping extends Common {
  readonly kind: 'object';
  readonly fields: ReadonlyMap<string, Entry>;
  /** Entries whose key is unknown, or that may be absent or overridden. */
  readonly loose: readonly Entry[];
  readonly at?: Place;
}

/** A value as far as it is known without running Terraform. */
export type Value = Literal | Unknown | Template | Encoded | List | Mapping;

const NO_MARKS: Marks = {};

export function joinMarks(a: Marks, b: Marks): Marks {
  if (b === NO_MARKS || a === b) return a;
  if (a === NO_MARKS) return b;
  const [ours, theirs] = [a.secrets, b.secrets];
  return ours && theirs && ours !== theirs ? { ...b, ...a, secrets: union(ours, theirs) } : { ...b, ...a };
}

/** A collection is asked only whether it holds any secret, and must not pay for listing thousands. */
const MAX_SECRETS = 64;

function union(ours: readonly Source[], theirs: readonly Source[]): readonly Source[] {
  if (ours.length >= MAX_SECRETS) return ours;
  const added = theirs.filter(({ address }) => !ours.some((source) => source.address === address));
  return added.length === 0 ? ours : [...ours, ...added];
}

export function marksOf(values: readonly Value[]): Marks {
  return values.reduce((marks, value) => joinMarks(marks, value.marks), NO_MARKS);
}

export function withoutSecret(marks: Marks): Marks {
  if (marks.secrets === undefined && marks.partOf === undefined) return marks;
  return Object.fromEntries(Object.entries(marks).filter(([name]) => name !== 'secrets' && name !== 'partOf'));
}

export function assertValueSize(size: number): void {
  if (size > LIMITS.valueSize) {
    throw new LimitError('expands to a value of more than 32 MiB. Look for locals that repeat one another.');
  }
}

/** Shared children count each time, so that a value that doubles at every step is refused before it is walked. */
function madeOf(children: readonly (string | Value)[]): Common {
  let [marks, size, depth] = [NO_MARKS, 1, 0];
  for (const child of children) {
    if (typeof child === 'string') {
      size += child.length;
    } else {
      marks = joinMarks(marks, child.marks);
      size += child.size;
      depth = Math.max(depth, child.depth);
    }
  }
  assertValueSize(size);
  if (depth >= LIMITS.nesting) throw tooDeep();
  return { marks, size, depth: depth + 1 };
}

/** A collection weighs more than a character, in memory and in time. */
const ELEMENT_SIZE = 16;

export function literal(value: Literal['value'], marks: Marks = NO_MARKS): Literal {
  const size = ELEMENT_SIZE + (typeof value === 'string' ? value.length : 0);
  assertValueSize(size);
  return { kind: 'literal', value, marks, size, depth: 0 };
}

export function unknown(marks: Marks = NO_MARKS, ref?: Reference): Unknown {
  return { kind: 'unknown', ref, marks, size: ELEMENT_SIZE, depth: 0 };
}

export function derivedFrom(values: readonly Value[]): Unknown {
  return unknown(marksOf(values));
}

export const NULL = literal(null);
export const UNKNOWN = unknown();
export const FAILED: Unknown = { ...UNKNOWN, failed: true };

export function template(parts: readonly (string | Value)[]): Template {
  return { kind: 'template', parts, ...madeOf(parts) };
}

export function encoded(codec: Encoded['codec'], of: Value): Encoded {
  const common = madeOf([of]);
  // Encoding lengthens text, and encoding again and again lengthens it exponentially.
  const size = Math.ceil(common.size * (of.kind === 'encoded' ? 2 : 1.4));
  assertValueSize(size);
  return { kind: 'encoded', codec, of, ...common, size };
}

/** Each unknown condition can double the items that a list may have, in code that is fine. */
const MAX_POSSIBLE_ITEMS = 256;

export function list(all: readonly Value[], open = false): List {
  const isCut = open && all.length > MAX_POSSIBLE_ITEMS;
  const items = isCut ? [...all.slice(0, MAX_POSSIBLE_ITEMS - 1), derivedFrom(all.slice(MAX_POSSIBLE_ITEMS - 1))] : all;
  return { kind: 'list', items, open, ...madeOf(items) };
}

export function mapping(fields: ReadonlyMap<string, Entry>, loose: readonly Entry[] = [], at?: Place): Mapping {
  const children: Value[] = [];
  for (const entry of fields.values()) children.push(entry.key, entry.value);
  for (const entry of loose) children.push(entry.key, entry.value);
  return { kind: 'object', fields, loose, at, ...madeOf(children) };
}

export function record(fields: Iterable<readonly [string, Value]>): Mapping {
  return mapping(new Map(Array.from(fields, ([name, value]) => [name, { key: literal(name), value }])));
}

export function entriesOf(value: Mapping): Entry[] {
  return [...value.fields.values(), ...value.loose];
}

export function mapEntries(value: Mapping, change: (entry: Entry, name?: string) => Value): Mapping {
  return mapping(
    new Map(Array.from(value.fields, ([name, entry]) => [name, { ...entry, value: change(entry, name) }])),
    value.loose.map((entry) => ({ ...entry, value: change(entry) })),
    value.at,
  );
}

/** Adds marks to every leaf, except under the keys that `spare` names. */
export function marked(value: Value, marks: Marks, spare?: (key: string) => boolean): Value {
  if (marks === NO_MARKS || isNull(value)) return value;
  if (value.kind === 'list') {
    const items = value.items.map((item) => marked(item, marks, spare));
    return { ...list(items, value.open), isSet: value.isSet };
  }
  if (value.kind === 'object') {
    return mapEntries(value, (entry, name) =>
      name !== undefined && spare?.(name) ? entry.value : marked(entry.value, marks, spare),
    );
  }
  return { ...value, marks: joinMarks(value.marks, marks) };
}

export function isNull(value: Value): boolean {
  return value.kind === 'literal' && value.value === null;
}

/** Whether the value is certainly null, or text or a collection with nothing in it. */
export function isEmpty(value: Value): boolean {
  switch (value.kind) {
    case 'literal':
      return value.value === null || value.value === '';
    case 'template':
      return value.parts.every((part) => (typeof part === 'string' ? part === '' : isEmpty(part)));
    case 'list':
      return value.items.length === 0;
    case 'object':
      return value.fields.size === 0 && value.loose.length === 0;
    default:
      return false;
  }
}

export function referenceOf(value: Value): Reference | undefined {
  return value.kind === 'unknown' ? value.ref : undefined;
}
