import { createHash } from 'node:crypto';
import { Token } from 'cdktf';
import { stringIfToken } from '../terraform/argument';
import { call, expr, op, type Expr, type Term } from '../terraform/expression';
import { satisfies, type Rule } from '../terraform/rule';
import { survivesTerraform } from './validation';

/** For a source that cannot report its version without being read. */
export interface RevisionOptions {
  /** A whole number of 1 or more, or text such as a commit. Change it to deliver the value again. Plans show it. */
  readonly revision: number | string;
}

/** 44 bits, which is at most 14 decimal digits: what providers keep exactly. */
const HEX_DIGITS = 11;

export const REVISION: Rule = {
  pattern: /^([ \t]*|0|-[0-9.]+)$|[\r\n]/,
  forbidden: true,
  message: 'must be a whole number of 1 or more, or a line of text such as a commit. Change it to deliver again.',
};

/** A user's `revision`, which may be a token. `place` names the call for the error. */
export function checkedRevision(place: string, given: unknown): Expr {
  const revision = stringIfToken(given);
  const isText = typeof revision === 'string' && satisfies(REVISION, revision) && survivesTerraform(revision);
  const isNumber = typeof revision === 'number' && (Token.isUnresolved(revision) || isCount(revision));
  if (!isText && !isNumber) throw new Error(`${place}: revision ${REVISION.message}`);
  return expr(revision);
}

function isCount(value: number): boolean {
  return Number.isSafeInteger(value) && value >= 1;
}

/**
 * A number of 1 or more that changes when `inputs` do. It is in users' state, so the way it is computed never changes.
 * Inputs that are known at synth give the number that Terraform would compute.
 */
export function revisionOf(inputs: Term): Expr {
  const known = knownJson(expr(inputs));
  if (known !== undefined) {
    return expr(parseInt(createHash('sha256').update(known).digest('hex').slice(0, HEX_DIGITS), 16) + 1);
  }
  const digest = call('sha256', call('jsonencode', inputs));
  return op(call('parseint', call('substr', digest, 0, HEX_DIGITS), 16), '+', 1);
}

/** What `jsonencode` gives for text. */
export function jsonString(text: string): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(text).replace(/[<>&\u2028\u2029]/g, escape);
}

/** What `jsonencode` gives for nested lists of literals. */
function knownJson(node: Expr): string | undefined {
  if (node.kind === 'literal') return typeof node.value === 'string' ? jsonString(node.value) : String(node.value);
  if (node.kind !== 'list') return undefined;
  const items = node.items.map(knownJson);
  return items.includes(undefined) ? undefined : `[${items.join(',')}]`;
}
