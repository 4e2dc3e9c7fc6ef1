import { json } from './argument';
import { expr, ref, type Expr, type Term } from './expression';
import { print } from './print';

/** The inside of a block, for a stack and for a generated module alike. What is undefined is left out. */
export interface Body {
  readonly [name: string]: Member | undefined;
}

export type Member = Term | Nested | Noted;

export interface Nested {
  readonly kind: 'nested';
  readonly bodies: readonly Body[];
  /** For a block with a label, such as `dynamic "env"`. */
  readonly header?: readonly [type: string, label: string];
}

export interface Noted {
  readonly kind: 'noted';
  readonly comment: string;
  readonly member: Term | Nested;
}

/** A top-level block. */
export interface Block {
  readonly header: readonly [type: string, ...labels: string[]];
  readonly body: Body;
  readonly comment?: string;
}

/** A condition that must hold, and what the user is told when it does not. */
export interface Check {
  readonly condition: Term;
  /** Never holds a secret. */
  readonly message: Term;
  /** Stands above the condition in generated modules. */
  readonly comment?: string;
}

/** Nested blocks, one for each body: `metadata: nested({ name })`. */
export function nested(...bodies: Body[]): Nested {
  return { kind: 'nested', bodies };
}

/** A block for each element, whose iterator is named `label`. Its own name in the body is free. */
export function dynamic(label: string, forEach: Term, content: (value: Expr, key: Expr) => Body): Nested {
  const body = { for_each: forEach, content: nested(content(ref(`${label}.value`), ref(`${label}.key`))) };
  return { kind: 'nested', header: ['dynamic', label], bodies: [body] };
}

/** A member with a comment above it in generated modules. */
export function noted(comment: string, member: Term | Nested): Noted {
  return { kind: 'noted', comment, member };
}

/** `precondition`, `postcondition` or `validation` blocks. */
export function conditions(checks: readonly Check[]): Nested {
  const body = ({ condition, message, comment }: Check): Body => ({
    condition: comment ? noted(comment, condition) : condition,
    error_message: message,
  });
  return nested(...checks.map(body));
}

export function unwrap(member: Member): { comment?: string; value: Expr | Nested } {
  const node = expr(member as Term) as Expr | Nested | Noted;
  return node.kind === 'noted' ? { comment: node.comment, value: unwrap(node.member).value } : { value: node };
}

/** Meta-arguments hold references, which Terraform's JSON syntax writes without `${}`. */
export const REFERENCE_ARGUMENTS = new Set(['depends_on', 'provider', 'ignore_changes', 'replace_triggered_by']);

/** A body in Terraform's JSON syntax. The names of its nested blocks are added to `blockNames`. */
export function bodyToJson(body: Body, blockNames: Set<string>): Record<string, unknown> {
  const result: Record<string, unknown> = {};
  for (const [name, member] of Object.entries(body)) {
    if (member === undefined) continue;
    const { value } = unwrap(member);
    if (value.kind !== 'nested') {
      result[name] = REFERENCE_ARGUMENTS.has(name) ? references(value) : json(value);
    } else if (value.bodies.length > 0) {
      const bodies = value.bodies.map((inner) => bodyToJson(inner, blockNames));
      const [type, label] = value.header ?? [];
      if (type && label) result[type] = { ...(result[type] as object), [label]: bodies[0] };
      else result[name] = bodies.length === 1 && !name.endsWith('condition') ? bodies[0] : bodies;
      blockNames.add(name);
    }
  }
  return result;
}

function references(node: Expr): string | string[] {
  return node.kind === 'list' ? node.items.map((item) => print(item)) : print(node);
}
