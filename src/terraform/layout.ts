import type { Expr, ForExpr } from './expression';
import { needsParentheses, print, printKey, printLoopHead } from './print';

const WIDTH = 116;
/** An object longer than this reads better with one field a line, even where it would fit. */
const OBJECT_WIDTH = 64;
/** Code this short is not worth a line of its own. */
const SHORT = 32;

/** `lines` between two brackets, indented. */
export function enclosed(open: string, lines: readonly string[], close: string): string {
  return `${[open, ...lines].join('\n').replace(/\n(?=[^\n])/g, '\n  ')}\n${close}`;
}

/** Prints an expression over as many lines as it needs. `used` is how much of its first line is taken. */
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
      return node.items.length === 0
        ? flat
        : enclosed(
            '[',
            node.items.map((item) => `${line(item)},`),
            ']',
          );
    case 'object': {
      const fields = node.entries.map(([key, value]) => `${printKey(key)} = ${line(value, printKey(key).length + 3)}`);
      return fields.length === 0 ? flat : enclosed('{', fields, '}');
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
      const hangs = opensWithBracket(last) || (node.args.length === 1 && last.kind === 'call');
      if (hangs && head.length < 48) {
        return `${head}${layOut(last, depth, used + head.length)}${node.expand ? '...' : ''})`;
      }
      const args = node.args.map((arg) => (node.args.length === 1 ? bare(line(arg)) : line(arg))).join(',\n');
      return enclosed(`${node.name}(`, [args + (node.expand ? '...' : ',')], ')');
    }
    case 'for': {
      const head = loopHead(node, depth + 1);
      const taken = head.length - head.lastIndexOf('\n');
      const value = line(node.value, taken);
      const fits = !value.includes('\n') && (taken + value.length < WIDTH - 16 || node.value.kind === 'name');
      const hangs = fits || opensWithBracket(node.value);
      const lines = [hangs ? `${head} ${value}` : `${head}\n${line(node.value)}`];
      // Inside the brackets a condition can span lines without parentheses, which `terraform fmt` would glue to `if`.
      if (node.filter) lines.push(`if ${bare(line(node.filter, 3))}`);
      return node.key ? enclosed('{', lines, '}') : enclosed('[', lines, ']');
    }
    case 'operation': {
      const isLogic = ['&&', '||'].includes(node.operator);
      if (!isLogic && flat.length <= WIDTH) return flat;
      const operands = node.operands.map((child, at) => operand(child, at === 0));
      const rest = operands.slice(1).join('');
      if (!isLogic && rest.length <= SHORT && !rest.includes('\n')) return operands.join(` ${node.operator} `);
      return enclosed('(', [operands.join(` ${node.operator}\n`)], ')');
    }
    case 'conditional':
      return enclosed('(', [operand(node.test), `? ${operand(node.yes)}`, `: ${operand(node.no)}`], ')');
    case 'not':
      return `!${operand(node.of)}`;
    case 'attribute':
    case 'index':
      return opensWithBracket(node.of) || node.of.kind === 'call'
        ? layOut(node.of, depth, used) + flat.slice(print(node.of).length)
        : flat;
    default:
      return flat;
  }
}

/** Without the parentheses that let it span lines, for a place where brackets do that already. */
function bare(code: string): string {
  return /^\(\n((?: {2}.*\n)+)\)$/.exec(code)?.[1]?.replaceAll('\n  ', '\n').trim() ?? code;
}

function loopHead(node: ForExpr, depth: number): string {
  const head = printLoopHead(node);
  if (depth * 2 + head.length <= WIDTH) return head;
  return head.replace(print(node.collection), () => layOut(node.collection, depth, head.indexOf(' in ') + 4));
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
