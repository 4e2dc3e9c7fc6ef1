import { DefaultTokenResolver, StringConcat, TerraformStack, Token, Tokenization, type IResolveContext } from 'cdktf';
import type { IConstruct } from 'constructs';
import { codeToken, isLazy, isTokenObject, originOf, resolveAlone } from './cdktf-internals';
import { data, expr, hasToken, knownText, type Expr, type Term } from './expression';
import { print, type TokenPrinter } from './print';
import { templateToHcl } from './template-syntax';

/** Text that means the same as a JSON template and after CDKTF's HCL renderer. */
const HARMLESS = /^(?:[\w./@-][\w ./:@=,;+*?'()[\]-]*)?$/;
const TRAVERSAL = /^[\w.[\]-]+$/;

function tokenPrinter(context: IResolveContext): TokenPrinter {
  const printToken: TokenPrinter = (token) => {
    // What a Lazy produces is the user's data, not code.
    if (isLazy(token)) return `(${print(data(token.resolve(context)), printToken)})`;
    const resolved = resolveAlone(context, token);
    const isCode = typeof resolved === 'string' && resolved.includes('${');
    const code = isCode ? templateToHcl(resolved) : print(data(resolved));
    return TRAVERSAL.test(code) ? code : `(${code})`;
  };
  return printToken;
}

/** An expression as the string that a CDKTF resource takes for any argument. It survives JSON and HCL output. */
export function argument(term: Term): string {
  const node = expr(term);
  const known = knownText(node);
  if (known !== undefined && HARMLESS.test(known)) return known;
  let hasTokens = false;
  const code = print(node, () => {
    hasTokens = true;
    return '';
  });
  return hasTokens ? token(node) : `\${${code}}`;
}

/** The same expression as one piece of code, if it has no token. It takes less memory than its tree. */
export function printed(node: Expr): Expr {
  return hasToken(node) ? node : { kind: 'name', name: print(node) };
}

/** An expression as a real CDKTF token, for what users pass on to props, to `Fn` or back to this library. */
export function token(term: Term): string {
  const node = expr(term);
  return Token.asString(codeToken((context) => print(node, tokenPrinter(context))));
}

/** Like `token`, for what cannot leave the stack of `scope`. In another, synth fails with `message`. */
export function localToken(scope: IConstruct, term: Term, message: string): string {
  const [node, stack] = [expr(term), TerraformStack.of(scope)];
  return Token.asString(
    codeToken((context) => {
      if (TerraformStack.of(context.scope) !== stack) throw new Error(message);
      return print(node, tokenPrinter(context));
    }),
  );
}

/** An expression that is built only when the stack is complete. */
export function lazily(produce: () => Term): Expr {
  return data(codeToken((context) => print(expr(produce()), tokenPrinter(context))));
}

/** Like `argument`, but lists, objects, numbers and booleans keep their shape, which reads better in the output. */
export function json(term: Term): unknown {
  const node = expr(term);
  if (node.kind === 'literal' && typeof node.value !== 'string' && !isOddNumber(node.value)) return node.value;
  if (node.kind === 'list') return node.items.map(json);
  if (node.kind === 'object' && node.entries.every(([key]) => isHarmlessKey(key))) {
    return Object.fromEntries(node.entries.map(([key, value]) => [knownText(key), json(value)]));
  }
  return argument(node);
}

function isOddNumber(value: unknown): boolean {
  return typeof value === 'number' && !Number.isFinite(value);
}

function isHarmlessKey(key: Expr): boolean {
  const name = knownText(key);
  // CDKTF merges objects with plain assignments, and takes one with `_children` for a construct.
  return name !== undefined && HARMLESS.test(name) && !(name in Object.prototype) && name !== '_children';
}

/** CDKTF types some tokens as `any`, such as a variable's `value`, so they reach string props as objects. */
export function stringIfToken(value: unknown): unknown {
  return isTokenObject(value) ? Token.asString(value) : value;
}

const resolver = new DefaultTokenResolver(new StringConcat());

export function resolveTokens<T>(scope: IConstruct, value: T): T {
  return Tokenization.resolve(value, { scope, resolver, preparing: false });
}

/**
 * The code of an expression as it stands now, to tell expressions apart. Unlike a token's number, it is the same in
 * every run. A comment names the other stacks that it refers to, since each may have a resource of the same name.
 */
export function codeOf(scope: IConstruct, term: Term): string {
  const node = expr(term);
  if (node.kind === 'literal') return print(node);
  const own = TerraformStack.of(scope);
  const others: string[] = [];
  const watcher = new DefaultTokenResolver(new StringConcat());
  watcher.resolveToken = (inner, ...rest) => {
    const origin = originOf(inner);
    if (origin && origin !== own) others.push(origin.node.path);
    return resolver.resolveToken(inner, ...rest);
  };
  const code: string = Tokenization.resolve(token(node), { scope, resolver: watcher, preparing: false }).slice(2, -1);
  return others.length === 0 ? code : `${code} /* ${others.join(', ')} */`;
}
