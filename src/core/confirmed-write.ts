import type { Body, Check } from '../terraform/body';
import { call, get, object, op, or, type Expr, type Term } from '../terraform/expression';
import { PLAN_TIME, record } from '../terraform/record';

// A provider sends a write-only value only when the version beside it changes, and many save the new version even when
// the update fails. The retry then succeeds without sending anything. Records of the plan's time catch that:
//
//   attempt   is made before the write, anew whenever the value is to be sent.
//   written   is made after it. If a later plan has to make it, the attempt did not finish.
//   first     notes the plan that created the resource. A creation that fails is safe to retry.
//
// Triggers are in users' state and never change. Inputs are kept until the record is replaced, so they may grow.

/** Its replacement is what a reviewer reads: `descriptions` has a line for each key that is written. */
export function attemptRecord(trigger: Term, descriptions?: Term): Body {
  return record(descriptions === undefined ? PLAN_TIME : object({ at: PLAN_TIME, sources: descriptions }), trigger);
}

/** Without a trigger it is made once. */
export function firstRecord(trigger?: Term): Body {
  return record(PLAN_TIME, trigger);
}

/** When the plan that made a record was made. */
export function timeOf(made: Expr): Expr {
  return timeIn(get(made, 'input'));
}

/** An input is the time alone, or an object that holds it. */
function timeIn(input: Expr): Expr {
  return call('try', get(input, 'at'), input);
}

/** The time of a record as a number of 14 digits, which rises from plan to plan. */
export function stampOf(made: Expr): Expr {
  return call('tonumber', call('formatdate', 'YYYYMMDDhhmmss', timeOf(made)));
}

export interface Confirmation {
  readonly attempt: Expr;
  /** Whether the write created the resource, given when the plan that makes `written` was made. */
  readonly isCreation: (ended: Expr) => Term;
  /** Says what did not finish, and how to send it again. */
  readonly message: Term;
  /** Needed where more than the attempt makes a write. */
  readonly triggers?: Term;
  /** What else to keep of the write, for `checks`. */
  readonly notes?: Readonly<Record<string, Term | undefined>>;
  readonly checks?: (kept: Expr) => Check[];
}

/** It must depend on the resources that write. It fails every plan after a write that did not finish. */
export function writtenRecord({ attempt, isCreation, message, triggers, notes, checks }: Confirmation): Body {
  return record(notes ? object({ at: PLAN_TIME, ...notes }) : PLAN_TIME, triggers ?? get(attempt, 'id'), (kept) => {
    const ended = timeIn(kept);
    return [{ condition: or(op(ended, '==', timeOf(attempt)), isCreation(ended)), message }, ...(checks?.(kept) ?? [])];
  });
}
