import { Tokenization, type IResolvable } from 'cdktf';

export type Operator = '==' | '!=' | '<' | '<=' | '>' | '>=' | '&&' | '||' | '+' | '-' | '*' | '/' | '%';

/** A Terraform expression. Text in it is data: only the printer turns it into code. */
export type Expr =
  | { readonly kind: 'literal'; readonly value: string | number | boolean | null }
  | { readonly kind: 'name'; readonly name: string }
  | { readonly kind: 'token'; readonly token: IResolvable }
  | { readonly kind: 'template'; readonly parts: readonly Expr[] }
  | { readonly kind: 'list'; readonly items: readonly Expr[] }
  | { readonly kind: 'object'; readonly entries: readonly (readonly [Expr, Expr])[] }
  | { readonly kind: 'call'; readonly name: string; readonly args: readonly Expr[]; readonly expand?: boolean }
  | { readonly kind: 'attribute'; readonly of: Expr; readonly name: string }
  | { readonly kind: 'index'; readonly of: Expr; readonly key: Expr }
  | { readonly kind: 'not'; readonly of: Expr }
  | { readonly kind: 'operation'; readonly operator: Operator; readonly operands: readonly Expr[] }
  | { readonly kind: 'conditional'; readonly test: Expr; readonly yes: Expr; readonly no: Expr }
  | ForExpr;

export interface ForExpr {
  readonly kind: 'for';
  readonly names: readonly string[];
  readonly collection: Expr;
  readonly key?: Expr;
  readonly value: Expr;
  readonly filter?: Expr;
}

/** What the builders accept. A string is text, in which CDKTF tokens keep their meaning. */
export type Term = Expr | string | number | boolean | null | readonly Term[];

export const IDENTIFIER = /^[A-Za-z_][\w-]*$/;

export function expr(term: Term): Expr {
  if (typeof term === 'string') return text(term);
  if (Array.isArray(term)) {
    const token = listToken(term);
    return token ? { kind: 'token', token } : { kind: 'list', items: term.map(expr) };
  }
  if (typeof term === 'object' && term !== null) return term as Expr;
  const token = typeof term === 'number' ? Tokenization.reverseNumber(term) : undefined;
  return token ? { kind: 'token', token } : { kind: 'literal', value: term };
}

/** CDKTF hides a list token in a list of one string or one number. */
function listToken([only, ...rest]: readonly unknown[]): IResolvable | undefined {
  if (rest.length > 0) return undefined;
  if (typeof only === 'string') return Tokenization.reverseList([only]);
  return typeof only === 'number' ? Tokenization.reverseNumberList([only]) : undefined;
}

/** How CDKTF hides a string token, and a number token, inside a string. */
const TOKEN_MARKER = /(\$\{TfToken\[[\w:.-]+\]\}|-8\.\d+e\+298)/;

function text(value: string): Expr {
  if (!TOKEN_MARKER.test(value)) return { kind: 'literal', value };
  return template(
    ...value.split(TOKEN_MARKER).map((piece, position): Expr => {
      const token = position % 2 === 1 ? markedToken(piece) : undefined;
      if (!token) return { kind: 'literal', value: piece };
      return piece.startsWith('$') ? { kind: 'token', token } : call('tostring', { kind: 'token', token });
    }),
  );
}

function markedToken(marker: string): IResolvable | undefined {
  if (marker.startsWith('$')) return Tokenization.reverseString(marker).tokens[0];
  return Tokenization.reverseNumber(Number(marker));
}

/** A user's plain data, with tokens at any depth. Properties that are undefined are left out. */
export function data(value: unknown): Expr {
  if (Tokenization.isResolvable(value)) return { kind: 'token', token: value };
  if (Array.isArray(value)) {
    const whole = listToken(value);
    return whole ? { kind: 'token', token: whole } : { kind: 'list', items: value.map(data) };
  }
  if (typeof value !== 'object' || value === null) return expr((value ?? null) as Term);
  const token = Tokenization.reverseMap(value);
  if (token) return { kind: 'token', token };
  return entries(Object.entries(value).flatMap(([key, item]) => (item === undefined ? [] : [[key, data(item)]])));
}

/** The text of an expression that is known at synth. */
export function knownText(term: Term): string | undefined {
  const node = expr(term);
  return node.kind === 'literal' && typeof node.value === 'string' ? node.value : undefined;
}

/** Whether `test` holds for any part of an expression, itself included. */
export function somePart(part: unknown, test: (node: Expr) => boolean): boolean {
  if (typeof part !== 'object' || part === null) return false;
  const node = part as Expr;
  return test(node) || (node.kind !== 'token' && Object.values(part).some((inner) => somePart(inner, test)));
}

export function hasToken(term: Term): boolean {
  return somePart(expr(term), ({ kind }) => kind === 'token');
}

/** A name of our own, such as `var.name`, `each.key` or `string`. Never a user's text. */
export function ref(name: string): Expr {
  if (!/^[A-Za-z_][\w-]*(\.[A-Za-z_][\w-]*)*$/.test(name)) throw new Error('Not a Terraform reference.');
  return { kind: 'name', name };
}

/** Joins text. Neighbours that are known at synth become one literal. */
export function template(...terms: Term[]): Expr {
  const parts: Expr[] = [];
  for (const part of terms.map(expr).flatMap((node) => (node.kind === 'template' ? node.parts : [node]))) {
    const known = knownText(part);
    const before = parts.length > 0 ? knownText(parts[parts.length - 1] as Expr) : undefined;
    if (known !== undefined && before !== undefined)
      parts[parts.length - 1] = { kind: 'literal', value: before + known };
    else if (known !== '') parts.push(part);
  }
  return parts.length > 1 ? { kind: 'template', parts } : (parts[0] ?? expr(''));
}

export function entries(pairs: readonly (readonly [Term, Term])[]): Expr {
  return { kind: 'object', entries: pairs.map(([key, value]) => [expr(key), expr(value)]) };
}

/** Properties that are undefined are left out. */
export function object(fields: Readonly<Record<string, Term | undefined>>): Expr {
  return entries(Object.entries(fields).filter((field): field is [string, Term] => field[1] !== undefined));
}

export function call(name: string, ...args: Term[]): Expr {
  return { kind: 'call', name, args: args.map(expr) };
}

/** A call whose last argument is a list of further arguments: `merge(maps...)`. */
export function spreadCall(name: string, ...args: Term[]): Expr {
  return { kind: 'call', name, args: args.map(expr), expand: true };
}

/** Steps into a value. Text that is an identifier prints as `.name`, anything else as `[key]`. */
export function get(of: Term, ...path: Term[]): Expr {
  return path.map(expr).reduce((parent, key): Expr => {
    const name = knownText(key);
    if (name !== undefined && IDENTIFIER.test(name)) return { kind: 'attribute', of: parent, name };
    return { kind: 'index', of: parent, key };
  }, expr(of));
}

export function not(of: Term): Expr {
  return { kind: 'not', of: expr(of) };
}

export function op(left: Term, operator: Operator, right: Term): Expr {
  return { kind: 'operation', operator, operands: [expr(left), expr(right)] };
}

function chain(operator: Operator, neutral: Term, terms: readonly Term[]): Expr {
  const operands = terms.map(expr);
  return operands.length > 1 ? { kind: 'operation', operator, operands } : (operands[0] ?? expr(neutral));
}

/** Terraform 1.11 evaluates every operand: guard one that can fail with `when` or `try`. */
export function and(...terms: Term[]): Expr {
  return chain('&&', true, terms);
}

export function or(...terms: Term[]): Expr {
  return chain('||', false, terms);
}

export function sum(...terms: Term[]): Expr {
  return chain('+', 0, terms);
}

export function when(test: Term, yes: Term, no: Term): Expr {
  return { kind: 'conditional', test: expr(test), yes: expr(yes), no: expr(no) };
}

/** Like `when`, but decided at synth where `test` is known. */
export function choose(test: Term, yes: Term, no: Term): Expr {
  const node = expr(test);
  return node.kind === 'literal' ? expr(node.value ? yes : no) : when(test, yes, no);
}

/** One turn of a `for` expression. With a `key` the result is an object, without one a list. */
export interface Turn {
  readonly key?: Term;
  readonly value: Term;
  readonly filter?: Term;
}

/** `loop('k, v', map, (k, v) => ({ value: v }))` is `[for k, v in map : v]`. */
export function loop(variables: string, collection: Term, turn: (first: Expr, second: Expr) => Turn): Expr {
  const names = variables.split(/, */);
  const [first, second] = names.map(ref) as [Expr, Expr?];
  const { key, value, filter } = turn(first, second ?? first);
  return {
    kind: 'for',
    names,
    collection: expr(collection),
    key: key === undefined ? undefined : expr(key),
    value: expr(value),
    filter: filter === undefined ? undefined : expr(filter),
  };
}

/** Whether `test` holds for every element. */
export function every(variables: string, collection: Term, test: (first: Expr, second: Expr) => Term): Expr {
  const results = loop(variables, collection, (first, second) => ({ value: test(first, second) }));
  return call('alltrue', results);
}

/** `value`, as known at plan as it was, but whatever uses it waits for `dependencies`. */
export function after(value: Term, dependencies: readonly Term[]): Expr {
  return dependencies.length === 0 ? expr(value) : get([value, ...dependencies], 0);
}

/** How many bytes a base64 text stands for. */
export function decodedLength(base64: Term): Expr {
  return call('floor', op(call('length', call('trim', base64, '=')), '*', 0.75));
}
