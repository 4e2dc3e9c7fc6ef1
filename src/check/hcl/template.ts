import type { Node } from 'web-tree-sitter';
import { LIMITS, tooDeep } from '../limits';
import type { Expression, Loop } from './ast';

export interface TemplateReader {
  readonly source: string;
  expression(node: Node): Expression;
  loop(header: Node): Loop;
}

export function childrenOf(node: Node): Node[] {
  return node.children.filter((child) => child.type !== 'comment');
}

const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };

function unescapeMarkers(text: string): string {
  return text.replace(/\$\$\{|%%\{/g, (marker) => marker.slice(1));
}

export function unescape(quoted: string): string {
  return unescapeMarkers(quoted).replace(/\\(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)/g, (_, code: string) =>
    code.length > 1 ? String.fromCodePoint(Math.min(parseInt(code.slice(1), 16), 0x10ffff)) : (ESCAPES[code] ?? code),
  );
}

/** The `${...}` and `%{...}` of a template, in order and without their nesting. */
function tagsOf(node: Node, depth = 0): Node[] {
  if (depth > LIMITS.nesting) throw tooDeep();
  return childrenOf(node).flatMap((child) => {
    if (/^template_(directive|if|for)$/.test(child.type)) return tagsOf(child, depth + 1);
    return /^template_(interpolation|if_|else_|for_)/.test(child.type) ? [child] : [];
  });
}

/** Removes the indentation that all lines of a `<<-` heredoc share. */
function dedent(texts: readonly string[]): string[] {
  const lines = texts.join('\0').split('\n');
  const indent = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines
    .map((line) => (line.trim() ? line.slice(indent) : line))
    .join('\n')
    .split('\0');
}

/**
 * Reads a quoted template or a heredoc. The text between the tags comes from the source,
 * because the grammar drops white space. `bare` leaves out the heredoc's last line break.
 */
export function readTemplate(node: Node, reader: TemplateReader, bare = false): Expression {
  const { source } = reader;
  const quoted = node.type === 'quoted_template';
  const tags = tagsOf(node);
  const end = quoted ? node.endIndex - 1 : source.lastIndexOf('\n', node.endIndex - 1) + (bare ? 0 : 1);
  let from = source.indexOf(quoted ? '"' : '\n', node.startIndex) + 1;
  let texts = tags.map((tag) => {
    const text = source.slice(from, tag.startIndex);
    from = tag.endIndex;
    return text;
  });
  texts.push(source.slice(from, end));

  texts = texts.map((raw, index) => {
    const [before, after] = [tags[index - 1], tags[index]];
    let text = quoted ? unescape(raw) : unescapeMarkers(raw);
    // Outside quotes a strip marker reaches no further than one line.
    if (before && source[before.endIndex - 2] === '~') text = text.replace(quoted ? /^\s+/ : /^[ \t]*\n?/, '');
    if (after && source[after.startIndex + 2] === '~') {
      const kept = quoted ? 0 : text.lastIndexOf('\n', text.length - 2) + 1;
      text = text.slice(0, kept) + text.slice(kept).trimEnd();
    }
    return text;
  });

  if (source.startsWith('<<-', node.startIndex)) texts = dedent(texts);

  const expressionIn = (tag: Node): Expression => {
    const inner = tag.children.find((child) => child.type === 'expression');
    return inner ? reader.expression(inner) : { kind: 'literal', value: '' };
  };
  let next = 0;
  const sequence = (): Expression & { kind: 'template' } => {
    const parts: (string | Expression)[] = [];
    for (;;) {
      if (texts[next]) parts.push(texts[next] as string);
      const tag = tags[next++];
      if (tag?.type === 'template_interpolation') {
        parts.push(expressionIn(tag));
      } else if (tag?.type === 'template_if_intro') {
        const yes = sequence();
        const no: Expression =
          tags[next - 1]?.type === 'template_else_intro' ? sequence() : { kind: 'literal', value: '' };
        parts.push({ kind: 'conditional', test: expressionIn(tag), yes, no });
      } else if (tag?.type === 'template_for_start') {
        const lines: Expression = { kind: 'for', ...reader.loop(tag), value: sequence() };
        parts.push({ kind: 'call', name: 'join', args: [{ kind: 'literal', value: '' }, lines] });
      } else {
        return { kind: 'template', parts };
      }
    }
  };
  const result = sequence();
  const [only = '', ...rest] = result.parts;
  if (rest.length > 0) return result;
  // A template that is one interpolation gives that value, of whatever type.
  return typeof only === 'string' ? { kind: 'literal', value: only } : only;
}
