import { createRequire } from 'node:module';
import type * as Yaml from 'yaml';
import { Placeholders, type Piece, fromData, textWith, textOf, unwrapped } from './text';
import { type Value, joinMarks, marked } from './value';

/** Loaded on first use: most runs read no YAML, and loading it takes as long as the rest of the start-up. */
export function yaml(): typeof Yaml {
  return createRequire(__filename)('yaml') as typeof Yaml;
}

/** As kubectl and Helm read YAML: merge keys work and the last of two equal keys wins. */
export const YAML_OPTIONS = { merge: true, uniqueKeys: false, prettyErrors: false, logLevel: 'silent' } as const;
export const YAML_ALIASES = { maxAliasCount: 10_000 } as const;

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

/** Reads one YAML document that may have unknown pieces. `undefined` when that cannot be done. */
export function decodeYaml(source: Value): Value | undefined {
  const value = unwrapped(source);
  if (value.kind === 'encoded') return value.codec === 'base64' ? undefined : value.of;
  if (value.kind !== 'template' && value.kind !== 'literal') return undefined;
  const placeholders = new Placeholders();
  let data: unknown;
  try {
    const document = yaml().parseDocument(
      textWith(
        value,
        (piece) => placeholders.add(piece),
        ({ marks }) => marks.secrets !== undefined,
      ),
      YAML_OPTIONS,
    );
    if (document.errors.length > 0) return undefined;
    data = document.toJS(YAML_ALIASES);
  } catch {
    return undefined;
  }
  const result = fromData(data, { text: (text) => placeholders.restore(text, (piece) => piece) });
  // Known pieces went in as plain text, and lost their marks on the way.
  return value.kind === 'literal' && !value.marks.secrets
    ? marked(result, value.marks)
    : { ...result, marks: joinMarks(result.marks, value.marks) };
}
