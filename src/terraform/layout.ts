import type { Expr } from './expression';
import { needsParentheses, print, printKey, printLoopHead } from './print';
import { skipQuoted } from './template-syntax';

const WIDTH = 116;
/** An object longer than this reads better with one field a line, even where it would fit. */
const OBJECT_WIDTH = 64;
/** Code this short is not worth a line of its own. */
const SHORT = 32;

/** Prints an expression over as many lines as it needs, without indentation: `format` adds that. */
export function layOut(node: Expr, depth: number, used = 0): string {
  const flat = print(node);
  if (depth * 2 + used + flat.length <= WIDTH && !hasLongObject(node)) return flat;
  const line = (child: Expr, taken = 0): string => layOut(child, depth + 1, taken);
  const operand = (child: Expr, first = false): string => {
    const code = line(child, 2);
    const isEnclosed = code.startsWith('(\n') && code.endsWith('\n)');
    return needsParentheses(node, child, first) && !isEnclosed ? `(${code})` : code;
  };

  switch (node.kind) {
    case 'list':
      return node.items.length === 0 ? flat : `[\n${node.items.map((item) => `${line(item)},\n`).join('')}]`;
    case 'object': {
      const fields = node.entries.map(
        ([key, value]) => `${printKey(key)} = ${line(value, printKey(key).length + 3)}\n`,
      );
      return fields.length === 0 ? flat : `{\n${fields.join('')}}`;
    }
    case 'call': {
      // A long pattern would push every call around it onto lines of its own, and stay as long.
      if (node.name === 'can' && flat.startsWith('can(regex(')) return flat;
      const last = node.args.at(-1);
      if (!last || (flat.length <= SHORT && !hasLongObject(node))) return flat;
      const head = `${node.name}(${node.args
        .slice(0, -1)
        .map((arg) => `${print(arg)}, `)
        .join('')}`;
      if (opensWithBracket(last) && head.length < 48) {
        return `${head}${layOut(last, depth, used + head.length)}${node.expand ? '...' : ''})`;
      }
      return `${node.name}(\n${node.args.map((arg) => line(arg)).join(',\n')}${node.expand ? '...' : ','}\n)`;
    }
    case 'for': {
      const head = printLoopHead(node);
      const value = line(node.value, head.length + 1);
      const fits = !value.includes('\n') && (head.length + value.length < WIDTH - 16 || node.value.kind === 'name');
      const hangs = fits || opensWithBracket(node.value);
      const lines = [hangs ? `${head} ${value}` : `${head}\n${line(node.value)}`];
      // Inside the brackets a condition can span lines without parentheses, which `terraform fmt` would glue to `if`.
      if (node.filter) lines.push(`if ${line(node.filter, 3).replace(/^\(\n([^]*)\n\)$/, '$1')}`);
      return node.key ? `{\n${lines.join('\n')}\n}` : `[\n${lines.join('\n')}\n]`;
    }
    case 'operation': {
      const isLogic = ['&&', '||'].includes(node.operator);
      if (!isLogic && flat.length <= WIDTH) return flat;
      const operands = node.operands.map((child, at) => operand(child, at === 0));
      const rest = operands.slice(1).join('');
      if (!isLogic && rest.length <= SHORT && !rest.includes('\n')) return operands.join(` ${node.operator} `);
      return `(\n${operands.join(` ${node.operator}\n`)}\n)`;
    }
    case 'conditional':
      return `(\n${operand(node.test)}\n? ${operand(node.yes)}\n: ${operand(node.no)}\n)`;
    case 'not':
      return `!${operand(node.of)}`;
    default:
      return flat;
  }
}

function opensWithBracket(node: Expr): boolean {
  if (node.kind === 'call') return node.args.length === 1 && node.args.every(opensWithBracket);
  return node.kind === 'list' || node.kind === 'object' || node.kind === 'for';
}

function hasLongObject(node: Expr): boolean {
  if (node.kind === 'call') return node.args.some(hasLongObject);
  if (node.kind === 'list') return node.items.some(hasLongObject);
  return node.kind === 'object' && print(node).length > OBJECT_WIDTH;
}

function openBrackets(line: string): number {
  let open = 0;
  for (let at = 0; at < line.length && line[at] !== '#';) {
    if ('([{'.includes(line.charAt(at))) open++;
    else if (')]}'.includes(line.charAt(at))) open--;
    at = line[at] === '"' ? skipQuoted(line, at) : at + 1;
  }
  return open;
}

/** Where the ` = ` of a one-line assignment stands, or -1. Like `terraform fmt`, it takes the line's first. */
function assignmentAt(line: string): number {
  for (let at = 0; at < line.length && line[at] !== '#'; at = line[at] === '"' ? skipQuoted(line, at) : at + 1) {
    if (line.startsWith(' = ', at)) return openBrackets(line.slice(at)) === 0 ? at : -1;
  }
  return -1;
}

/** Indents and aligns unindented HCL the way `terraform fmt` does. */
export function format(code: string): string {
  const levels: number[] = [];
  const lines = code.split('\n').map((line) => {
    const open = openBrackets(line);
    for (let closed = -open; closed > 0 && levels.length > 0;) {
      const level = levels.pop() as number;
      if (level > closed) levels.push(level - closed);
      closed -= level;
    }
    const indented = line === '' ? line : '  '.repeat(levels.length) + line;
    if (open > 0) levels.push(open);
    return indented;
  });

  const columns = lines.map(assignmentAt);
  for (let start = 0, end = 0; start < lines.length; start = ++end) {
    while ((columns[end] ?? -1) >= 0) end++;
    const column = columns.slice(start, end).reduce((a, b) => Math.max(a, b), 0);
    for (let row = start; row < end; row++) {
      const [line, at] = [lines[row] as string, columns[row] as number];
      lines[row] = line.slice(0, at).padEnd(column) + line.slice(at);
    }
  }
  return lines.join('\n');
}
