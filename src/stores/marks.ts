import { firstRecord, stampOf } from '../core/confirmed-write';
import { noted, type Body, type Check } from '../terraform/body';
import { and, call, get, loop, not, op, or, when, type Expr, type Term } from '../terraform/expression';
import { APPLYING } from '../terraform/record';
import type { Write, WriteBlocks } from './destination';
import type { Entry } from './store';
import { knownAfter } from './write';

// A generated value leaves a mark beside it in the store: its revision and the time of its plan, as in
// `2-20260131120000`. A state that was restored or lost does not know that mark, and so must not write.

/** The key of the mark among an entry's tags or metadata. */
export const MARK = 'cdktf-secrets-revision';

export function markOf(revision: Term, attempt: Expr): Expr {
  return call('format', '%d-%d', revision, stampOf(attempt));
}

/** The mark in a map of tags, as a list of one or none. */
export function marksIn(tags: Term): Expr {
  return call('try', [get(tags, MARK)], []);
}

/** The revisions in `marks` that are not below `revision`. */
export function markedFrom(marks: Term, revision: Term): Expr {
  const number = (mark: Expr): Expr => get(call('split', '-', mark), 0);
  return loop('mark', marks, (mark) => ({
    value: number(mark),
    filter: call('try', op(number(mark), '>=', revision), false),
  }));
}

/** The count of a resource that the first release did not have. Its states get it with their next write. */
export function countFromNextWrite(attempt: Expr): Body[string] {
  const comment = 'An upgrade alone adds nothing: an older state gets this with its next write.';
  return noted(comment, when(call('can', get(attempt, 'input', 'at')), 1, 0));
}

/**
 * `place` for a `data` block that looks for marks. It is unknown until the first write begins, because the store, or
 * the right to read it, may come with that apply.
 */
export function knownFromFirstWrite(blocks: WriteBlocks, entry: Entry, { attempt }: Write, place: Term): Expr {
  const body = { count: countFromNextWrite(attempt), ...firstRecord(entry.place) };
  const began = blocks.resource('terraform_data', 'began', body, 'Made before the first write to the entry.');
  return knownAfter(call('try', get(began, 0, 'id'), 'earlier'), place);
}

/** Stops the write itself, for marks that are read too late for the plan. */
export function lateGuards({ generation, guards, begins }: Write, marks: Term): Check[] {
  if (!generation) return [...guards];
  const { condition, message } = generation.knows(marks);
  return [...guards, { condition: or(not(and(APPLYING, begins())), condition), message }];
}
