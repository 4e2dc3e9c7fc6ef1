import type { IResolvable } from 'cdktf';
import { IDENTIFIER, knownText, type Expr, type ForExpr, type Operator } from './expression';

/** Gives the code that a CDKTF token stands for, in a form that needs no parentheses. */
export type TokenPrinter = (token: IResolvable) => string;

const PRECEDENCE: Record<Operator, number> = {
  '||': 1,
  '&&': 2,
  '==': 3,
  '!=': 3,
  '<': 4,
  '<=': 4,
  '>': 4,
  '>=': 4,
  '+': 5,
  '-': 5,
  '*': 6,
  '/': 6,
  '%': 6,
};
const UNARY = 7;
const PRIMARY = 8;

const KEYWORDS = new Set(['for', 'if', 'in', 'null', 'true', 'false']);
const SHORT_ESCAPES: Record<string, string> = { '"': '\\"', '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Quotes, template openers, what is invisible, and marks that could combine with an escape before them. */
const SPECIAL = /["\\\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{M}]|[$%](?=\{)|#(?=\{TfToken)/gu;

function escapeCharacter(character: string): string {
  const hex = (character.codePointAt(0) as number).toString(16);
  return SHORT_ESCAPES[character] ?? (hex.length > 4 ? `\\U${hex.padStart(8, '0')}` : `\\u${hex.padStart(4, '0')}`);
}

export function escapeText(text: string): string {
  return text.replace(SPECIAL, escapeCharacter);
}

function precedence(node: Expr): number {
  if (node.kind === 'conditional') return 0;
  if (node.kind === 'operation') return PRECEDENCE[node.operator];
  return node.kind === 'not' ? UNARY : PRIMARY;
}

/** Whether `child` needs parentheses as a part of `parent`. */
export function needsParentheses(parent: Expr, child: Expr, first = false): boolean {
  return precedence(child) < precedence(parent) + (first || parent.kind === 'not' ? 0 : 1);
}

export function printKey(key: Expr, token?: TokenPrinter): string {
  const name = knownText(key);
  if (name !== undefined && IDENTIFIER.test(name) && !KEYWORDS.has(name)) return name;
  return name !== undefined || key.kind === 'template' ? print(key, token) : `(${print(key, token)})`;
}

/** The part of a `for` expression before its value. */
export function printLoopHead(node: ForExpr, token?: TokenPrinter): string {
  const key = node.key ? ` ${print(node.key, token)} =>` : '';
  const collection = print(node.collection, token);
  return `for ${node.names.join(', ')} in ${node.collection.kind === 'conditional' ? `(${collection})` : collection} :${key}`;
}

/** Prints an expression as one line of HCL. */
export function print(node: Expr, token?: TokenPrinter): string {
  const inner = (child: Expr): string => print(child, token);
  const operand = (child: Expr, first = false): string =>
    needsParentheses(node, child, first) ? `(${inner(child)})` : inner(child);

  switch (node.kind) {
    case 'literal':
      if (typeof node.value === 'number' && !Number.isFinite(node.value)) {
        throw new Error('Terraform has no NaN or Infinity. Give a finite number.');
      }
      return typeof node.value === 'string' ? `"${escapeText(node.value)}"` : String(node.value);
    case 'name':
      return node.name;
    case 'token':
      if (!token) throw new Error('A CDKTF token can only be printed as part of a stack.');
      return token(node.token);
    case 'template':
      return `"${node.parts.map((part) => printTemplatePart(part, token)).join('')}"`;
    case 'list':
      return `[${node.items.map(inner).join(', ')}]`;
    case 'object': {
      const fields = node.entries.map(([key, value]) => `${printKey(key, token)} = ${inner(value)}`);
      return fields.length === 0 ? '{}' : `{ ${fields.join(', ')} }`;
    }
    case 'call':
      return `${node.name}(${node.args.map(inner).join(', ')}${node.expand ? '...' : ''})`;
    case 'attribute':
      return `${operand(node.of, true)}.${node.name}`;
    case 'index':
      return `${operand(node.of, true)}[${inner(node.key)}]`;
    case 'not':
      return `!${operand(node.of)}`;
    case 'operation':
      return node.operands.map((child, position) => operand(child, position === 0)).join(` ${node.operator} `);
    case 'conditional':
      return `${operand(node.test)} ? ${operand(node.yes)} : ${operand(node.no)}`;
    case 'for': {
      const body = `${printLoopHead(node, token)} ${inner(node.value)}${node.filter ? ` if ${inner(node.filter)}` : ''}`;
      return node.key ? `{ ${body} }` : `[${body}]`;
    }
  }
}

function printTemplatePart(part: Expr, token?: TokenPrinter): string {
  const known = knownText(part);
  // A dollar sign at the end would turn the interpolation after it into text.
  return known === undefined ? `\${${print(part, token)}}` : escapeText(known).replace(/\$$/, escapeCharacter);
}
