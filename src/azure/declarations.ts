import type { Blocks } from '../terraform/blocks';
import { conditions, nested, noted, type Body, type Check } from '../terraform/body';
import {
  and,
  call,
  expr,
  get,
  loop,
  not,
  object,
  op,
  or,
  ref,
  template,
  when,
  type Expr,
  type Term,
  type Turn,
} from '../terraform/expression';

// The Azure recipes are written once, over inputs that are variables in a module and literals in a stack. The helpers
// here drop whatever depends on a literally empty input, so that a stack gets no block and no code it has no use for.

/** Decided at synth, or by Terraform. */
export type Flag = boolean | Expr;

export interface Declaration {
  readonly mode: keyof Blocks;
  readonly type: string;
  /** Its name in a module, and part of its address in a stack. */
  readonly name: string;
  readonly comment?: string;
  readonly when?: Flag;
  readonly forEach?: Expr;
  readonly after?: readonly Expr[];
  readonly body: Body;
}

export interface Declared {
  /** For `depends_on` and `replace_triggered_by`. Empty when the block is left out. */
  readonly address: readonly Expr[];
  /** The one instance, or with `forEach` the map of instances, which is empty when the block is left out. */
  readonly value: Expr;
}

/** The stack or the generated module that a recipe writes. */
export interface Declarations {
  readonly blocks: Blocks;
  local(name: string, value: Term, comment?: string): Expr;
  /** A module puts what `declare` adds into a file of this name. */
  part<T>(name: string, declare: () => T): T;
  /** An input's name as the user writes it, given in camel case. */
  name(input: string): string;
  /** The same as the start of a message. */
  place(input: string): string;
}

export const NONE = object({});

/** Adds a block, unless it is certain to have no instance. */
export function declare(to: Declarations, declaration: Declaration): Declared {
  const { mode, type, name, comment, when: wanted = true, forEach, after = [], body } = declaration;
  if (wanted === false || (forEach && isEmpty(forEach))) return { address: [], value: NONE };
  const count = wanted === true ? undefined : when(wanted, 1, 0);
  const whole = { count, for_each: forEach, ...body, depends_on: after.length > 0 ? after : undefined };
  const address = to.blocks[mode](type, name, whole, comment);
  return { address: [address], value: count ? get(address, 0) : address };
}

export function isEmpty(term: Term): boolean {
  const node = expr(term);
  return (node.kind === 'list' && node.items.length === 0) || (node.kind === 'object' && node.entries.length === 0);
}

export function anyIn(collection: Expr): Flag {
  return collection.kind === 'list' || collection.kind === 'object'
    ? !isEmpty(collection)
    : op(call('length', collection), '>', 0);
}

export function either(...flags: Flag[]): Flag {
  const open = flags.filter((flag) => flag !== false);
  return open.includes(true) || (open.length > 0 && or(...open));
}

export function both(...flags: Flag[]): Flag {
  const parts = flags.flatMap((flag): readonly Flag[] =>
    typeof flag === 'object' && flag.kind === 'operation' && flag.operator === '&&' ? flag.operands : [flag],
  );
  const open = parts.filter((flag) => flag !== true);
  return !open.includes(false) && (open.length === 0 || and(...open));
}

export function unless(flag: Flag): Flag {
  return typeof flag === 'boolean' ? !flag : not(flag);
}

/** A filter of a `for` expression, which is left out where it is certain to pass. */
export function filterOf(flag: Flag): Term | undefined {
  return flag === true ? undefined : flag;
}

export function choose(flag: Flag, yes: Term, no: Term): Expr {
  return typeof flag === 'boolean' ? expr(flag ? yes : no) : when(flag, yes, no);
}

/** Like `loop`, but empty for an empty collection. */
export function each(variables: string, collection: Term, turn: (first: Expr, second: Expr) => Turn): Expr {
  const result = loop(variables, collection, turn);
  if (!isEmpty(collection)) return result;
  return result.kind === 'for' && result.key ? NONE : expr([]);
}

/** The lists that `each` gives, as one. */
export function flatEach(variables: string, collection: Term, list: (first: Expr, second: Expr) => Term): Expr {
  if (isEmpty(collection)) return expr([]);
  return call(
    'flatten',
    loop(variables, collection, (first, second) => ({ value: list(first, second) })),
  );
}

export function joined(...lists: Expr[]): Expr {
  const parts = lists.flatMap((list) => (list.kind === 'call' && list.name === 'concat' ? list.args : [list]));
  const filled = parts.filter((list) => !isEmpty(list));
  return filled.length > 1 ? call('concat', ...filled) : (filled[0] ?? expr([]));
}

export function keysOf(map: Expr): Expr {
  return isEmpty(map) ? expr([]) : call('keys', map);
}

export function merged(...objects: Expr[]): Expr {
  const filled = objects.filter((part) => !isEmpty(part));
  return filled.length > 1 ? call('merge', ...filled) : (filled[0] ?? NONE);
}

/** An object of those fields that are not empty. */
export function nonEmpty(fields: Readonly<Record<string, Term>>, wanted: Flag = true): Expr {
  const filled = Object.entries(fields).filter(([, value]) => !isEmpty(value));
  return each('k, v', object(Object.fromEntries(filled)), (key, value) => ({
    key,
    value,
    filter: both(wanted, anyIn(value)),
  }));
}

/** A refusal that lists names, which are no secrets. */
export interface Guard {
  /** Names the list in a module. */
  readonly name: string;
  readonly input: string;
  readonly message: string;
  readonly offenders: Expr;
}

export interface Guards extends Declared {
  /**
   * False in a state from the first release, to which an upgrade must add nothing, until the guards are replaced.
   * Only for guards that are `dated`.
   */
  readonly isRecent: Expr;
}

/** Fails the plan while a guard has offenders. Whatever writes must come after the result. */
export function declareGuards(
  to: Declarations,
  name: string,
  guards: readonly Guard[],
  { when: wanted = true, dated = false }: { when?: Flag; dated?: boolean } = {},
): Guards {
  const checks = guards.flatMap((guard): Check[] => {
    if (isEmpty(guard.offenders)) return [];
    const offenders = to.local(guard.name, guard.offenders);
    const message = template(`${to.place(guard.input)} ${guard.message} Found: `, call('join', ', ', offenders), '.');
    return [{ condition: op(call('length', offenders), '==', 0), message }];
  });
  const date = noted('Stays null in a state from the first release, whose upgrade must plan nothing.', 2);
  const body = {
    input: dated ? date : undefined,
    lifecycle: nested({ ignore_changes: dated ? [ref('input')] : undefined, precondition: conditions(checks) }),
  };
  const made = declare(to, { mode: 'resource', type: 'terraform_data', name, when: checks.length > 0 && wanted, body });
  return { ...made, isRecent: op(get(made.value, 'input'), '!=', null) };
}
