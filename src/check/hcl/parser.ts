import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { Language, type Node, type ParseState, Parser, type Tree } from 'web-tree-sitter';
import { InputError, LIMITS, budget } from '../limits';
import { lineFinder } from '../model/lines';

let loading: Promise<void> | undefined;
let parser: Parser;

/** Must have finished before anything is parsed. */
export function loadParser(): Promise<void> {
  return (loading ??= (async () => {
    // V8 would optimise the grammar's lexer after the first few lines, and the process could not end before it had.
    setFlagsFromString('--wasm-tiering-budget=50000000');
    await Parser.init();
    const grammar = readFileSync(require.resolve('@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm'));
    const language = await Language.load(grammar);
    parser = new Parser().setLanguage(language);
  })());
}

/** The work between two reports of the parser's progress, and that of starting it. */
const WORK = { progress: 14, start: 10 };

/** Each comment is a node, so a long run of them is made one. As in `respell`, every offset stays as it is. */
function joinComments(text: string): string {
  const run = /(?<=^|\n)(?:[ \t]*(?:#|\/\/)[^\n]*\n+){20,200}/g;
  return text.replace(run, (lines) => `${lines.slice(0, -1).split('\n').join(' ')}\n`);
}

/** Gives up at the first error: recovering from one can take quadratic time. */
function attempt(text: string, isCounted: boolean): Tree | undefined {
  const limit = isCounted ? Math.min(budget.left, LIMITS.work) : Infinity;
  let work = WORK.start;
  parser.reset();
  const tree = parser.parse(joinComments(text), null, {
    progressCallback: (state) => (work += WORK.progress) > limit || state.hasError,
  });
  const isValid = tree !== null && !tree.rootNode.hasError && work <= limit;
  if (!isValid) tree?.delete();
  if (isCounted) budget.spend(work > limit ? Infinity : work);
  return isValid ? tree : undefined;
}

/**
 * Respells the valid HCL that the grammar refuses. Every offset stays as it is,
 * and text is always read from the original, so strings that match come to no harm.
 */
function respell(text: string): string {
  let previous = '';
  const lines = text
    .replace(/(?<![\w.-])-?\d+[eE][-+]?\d+\b/g, (number) => '1'.repeat(number.length))
    .replace(/\[ *\* *\]/g, (splat) => '[*]'.padEnd(splat.length))
    .split('\n')
    .map((line) => {
      // The grammar ignores line breaks, so it joins `a = b` and a following `(key) = c` or `-1 = c`.
      const isJoined = /[\w"\])}]$/.test(previous) && /^[ \t]+(\(.*\)|-\d+)[ \t]*(:|=(?![=>]))/.test(line);
      previous = line.replace(/(#|\/\/)[^"]{0,500}$/, '').trim() || previous;
      return isJoined ? `,${line.slice(1)}` : line;
    });
  return lines.join('\n');
}

/** The tree says little about where an error began. The parser's log has the token that it could not place. */
function errorLine(text: string): number {
  let [row, found] = [0, false];
  const quotes: number[] = [];
  parser.reset();
  parser.setLogger((message) => {
    if (found) return;
    const token = /^lexed_lookahead sym:(\w+)/.exec(message)?.[1];
    const open = quotes.at(-1) ?? -1;
    if (message.startsWith('process ')) row = Number(/row:(\d+)/.exec(message)?.[1] ?? row);
    else if (message.startsWith('detect_error')) found = true;
    else if (message === 'skip character:10' && open >= 0) [row, found] = [open, true];
    else if (token === 'quoted_template_start') quotes.push(row);
    else if (token === 'template_interpolation_start' || token === 'template_directive_start') quotes.push(-1);
    else if (token?.endsWith('_end') && token.includes('template')) quotes.pop();
  });
  parser.parse(text, null, { progressCallback: () => found })?.delete();
  parser.setLogger(null);
  return Math.min(row + 1, lineFinder(text)(text.trimEnd().length));
}

/** Logging is slow, so an error further in than this gets the line of the parser's last progress report. */
const MAX_LOGGED_LENGTH = 200_000;

export function syntaxError(source: string): InputError {
  const text = respell(`${source}\n`);
  let offset = 0;
  parser.reset();
  const progressCallback = (state: ParseState): boolean => {
    // The parser counts UTF-16 bytes.
    offset = state.currentOffset / 2;
    return state.hasError;
  };
  parser.parse(joinComments(text), null, { progressCallback })?.delete();
  const line = offset > MAX_LOGGED_LENGTH ? lineFinder(text)(offset) : errorLine(text.slice(0, 2 * MAX_LOGGED_LENGTH));
  return new InputError('is not valid HCL. Run `terraform validate` for the details.', line);
}

/** What `read` makes of the syntax tree, which is freed afterwards. `undefined` when the text does not parse. */
export function withTree<T>(source: string, read: (root: Node) => T, isCounted = true): T | undefined {
  // The grammar wants a line break after a heredoc's closing word, also at the end of the file.
  const text = `${source}\n`;
  const tree = attempt(text, isCounted) ?? attempt(respell(text), isCounted);
  try {
    return tree && read(tree.rootNode);
  } finally {
    tree?.delete();
  }
}
