import { InputError } from '../limits';
import { readYaml } from '../readers/yaml';
import { Placeholders, type Piece, fromData, textWith, textOf, unwrapped } from './text';
import { type Value, joinMarks, marked } from './value';

export interface DecodedJson {
  /** `invalid` is certain: no value of the unknown pieces would make the text JSON, short of an injection. */
  readonly result: Value | 'invalid' | 'unknown';
  /** The values that were put between JSON quotes as they are. */
  readonly pasted: ReadonlySet<Value>;
}

/** Reads JSON text that may have unknown pieces. */
export function decodeJson(source: Value): DecodedJson {
  const value = unwrapped(source);
  const pasted = new Set<Value>();
  if (value.kind === 'encoded' && value.codec === 'json') return { result: value.of, pasted };

  const placeholders = new Placeholders();
  const bare = new Map<Value, Value>();
  let [json, quoted, escaping, guessed] = ['', false, false, false];
  const write = (text: string): void => {
    json += text;
    for (const character of text) {
      if (character === '"' && !escaping) quoted = !quoted;
      escaping = character === '\\' && !escaping;
    }
  };
  const add = (part: Piece): void => {
    if (typeof part === 'string') return write(part);
    const text = textOf(part);
    if (quoted) {
      // eslint-disable-next-line no-control-regex -- JSON forbids these between quotes.
      if (text !== undefined && /["\\\x00-\x1f]/.test(text)) return write(text);
      pasted.add(part);
      return write(placeholders.add(part));
    }
    if (part.kind === 'template') return part.parts.forEach(add);
    const isJson = part.kind === 'encoded' && part.codec === 'json';
    if (text !== undefined && !isJson) return write(text);
    guessed ||= !isJson;
    bare.set(part, isJson ? part.of : part);
    write(`"${placeholders.add(part)}"`);
  };
  add(value);

  let data: unknown;
  try {
    data = JSON.parse(json);
  } catch {
    return { result: guessed ? 'unknown' : 'invalid', pasted };
  }
  const result = fromData(data, { text: (text) => placeholders.restore(text, (piece) => bare.get(piece)) });
  if (guessed && result.kind !== 'object' && result.kind !== 'list') return { result: 'unknown', pasted };
  return { result: value.kind === 'literal' ? marked(result, value.marks) : result, pasted };
}

/** Several rules, and each instance of a block, read the same text. */
const recent = new Map<string, unknown[] | undefined>();

function documentsIn(text: string): unknown[] | undefined {
  if (!recent.has(text)) {
    if (recent.size >= 64) recent.clear();
    const documents = [...readYaml(text, '')];
    const data = documents.flatMap((document) =>
      document instanceof InputError || document.data === null ? [] : [document.data],
    );
    recent.set(text, documents.some((document) => document instanceof InputError) ? undefined : data);
  }
  return recent.get(text);
}

/** Reads YAML that may have unknown pieces. Several documents give a list. `undefined` when that cannot be done. */
export function decodeYaml(source: Value): Value | undefined {
  const value = unwrapped(source);
  if (value.kind === 'encoded') return value.codec === 'base64' ? undefined : value.of;
  if (value.kind !== 'template' && value.kind !== 'literal') return undefined;
  const placeholders = new Placeholders();
  const isSecret = ({ marks }: Value): boolean => marks.secrets !== undefined;
  const documents = documentsIn(textWith(value, (piece) => placeholders.add(piece), isSecret));
  if (!documents) return undefined;
  const result = fromData(documents.length > 1 ? documents : (documents[0] ?? null), {
    text: (text) => placeholders.restore(text, (piece) => piece),
  });
  // Known pieces went in as plain text, and lost their marks on the way.
  return value.kind === 'literal' && !value.marks.secrets
    ? marked(result, value.marks)
    : { ...result, marks: joinMarks(result.marks, value.marks) };
}
