import { createRequire } from 'node:module';
import type * as Jsonc from 'jsonc-parser';
import { InputError, LIMITS, LimitError, tooDeep } from '../limits';
import { lineFinder } from '../model/lines';
import type { DataDocument, Path } from './document';

const jsonc = (): typeof Jsonc => createRequire(__filename)('jsonc-parser') as typeof Jsonc;

/** The offset of the quote that closes the string that opens at `start`. */
function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}

/**
 * Calls back at each token that gives JSON its structure, until told to stop. A parser that keeps
 * positions needs gigabytes for a large state, so JSON.parse reads the data and this finds the lines.
 */
function scan(text: string, from: number, visit: (character: string, at: number, depth: number) => boolean): void {
  let depth = 0;
  for (let at = from; at < text.length; at++) {
    const character = text[at] as string;
    if (character === '}' || character === ']') depth--;
    else if (character === '{' || character === '[') depth++;
    else if (character !== '"' && character !== ',' && character !== ':') continue;
    if (!visit(character, at, depth)) return;
    if (character === '"') at = endOfString(text, at);
  }
}

interface Child {
  readonly at: number;
  /** Where the child's own bracket opens, if it is an object or array. */
  opens?: number;
}

function childrenAt(text: string, opens: number): Map<string | number, Child> {
  const children = new Map<string | number, Child>();
  const isArray = text[opens] === '[';
  let [index, current]: [number, Child | undefined] = [0, undefined];
  scan(text, opens, (character, at, depth) => {
    const nested = depth === 2 && (character === '{' || character === '[');
    if (depth === 1 && character === ',') {
      [index, current] = [index + 1, undefined];
    } else if (nested || (depth === 1 && character === '"')) {
      if (!current) {
        current = { at };
        children.set(isArray ? index : (JSON.parse(text.slice(at, endOfString(text, at) + 1)) as string), current);
      }
      if (nested) current.opens = at;
    }
    return depth > 0;
  });
  return children;
}

function syntaxError(text: string): InputError {
  const fail = (_code: unknown, _offset: number, _length: number, line: number): never => {
    throw new InputError('is not valid JSON. Look for a missing or extra comma, quote or bracket.', line + 1);
  };
  try {
    jsonc().visit(text, { onError: fail });
  } catch (error) {
    if (error instanceof InputError) return error;
  }
  return new InputError('is not valid JSON.');
}

function tryParse(text: string): { data: unknown } | undefined {
  try {
    return { data: JSON.parse(text) };
  } catch {
    // The error's message quotes the text.
    return undefined;
  }
}

/** Replaces each comment with spaces and keeps its line breaks. */
function blankComments(text: string): string {
  const pieces: string[] = [];
  let from = 0;
  jsonc().visit(text, {
    onComment: (offset, length) => {
      pieces.push(text.slice(from, offset), text.slice(offset, offset + length).replace(/[^\n]/g, ' '));
      from = offset + length;
    },
  });
  return pieces.join('') + text.slice(from);
}

/** No one writes comments in a longer file, and the parser that finds them is slow. */
const MAX_LENIENT_LENGTH = 16 * 1024 * 1024;

export function readJson(source: string, file: string): DataDocument {
  const lineAt = lineFinder(source);
  let values = 0;
  scan(source, 0, (character, at, depth) => {
    if (',{['.includes(character) && ++values > LIMITS.jsonValues) {
      throw new LimitError(`has more than ${LIMITS.jsonValues / 1e6} million values. Split it.`);
    }
    if (depth > LIMITS.nesting) throw tooDeep(lineAt(at));
    return true;
  });
  let text = source;
  const isSmall = source.length <= MAX_LENIENT_LENGTH;
  const parsed = tryParse(text) ?? (isSmall ? tryParse((text = blankComments(source))) : undefined);
  if (!parsed) throw isSmall ? syntaxError(source) : new InputError('is not valid JSON. It may be cut short.');

  const known = new Map<number, Map<string | number, Child>>();
  const lineOf = (path: Path): number => {
    const start = Math.max(text.search(/\S/), 0);
    let here: Child = { at: start, opens: start };
    for (const key of path) {
      if (here.opens === undefined) break;
      const children = known.get(here.opens) ?? childrenAt(text, here.opens);
      known.set(here.opens, children);
      const child = children.get(key);
      if (!child) break;
      here = child;
    }
    return lineAt(here.at);
  };
  let first = text === source ? -1 : 0;
  while (first >= 0 && text[first] === source[first]) first++;
  return { file, data: parsed.data, lineOf, comment: first < 0 ? undefined : { file, line: lineAt(first) } };
}
