import type { Body } from '../terraform/body';
import { call, get, op, or, template, type Expr, type Term } from '../terraform/expression';
import { record, PLAN_TIME } from '../terraform/record';

// When the update of a Secret fails, the provider still saves the new data_wo_revision. The next apply would succeed
// without sending anything, and leave the old value. Three records of the plan's time catch that:
//
//   first     made once. Until the revision changes, Secrets are only created, and that is safe to retry.
//   attempt   made before the Secrets, anew with each revision.
//   written   made after them. If a later plan has to make it, the attempt did not finish.

export const FIRST: Body = record(PLAN_TIME);

export function attemptBody(revision: Term): Body {
  return record(PLAN_TIME, revision);
}

/** `first` and `attempt` are the other two resources. */
export function writtenBody(first: Expr, attempt: Expr, subject: Term, fix: Term): Body {
  const began = get(attempt, 'input');
  const message = template(
    subject,
    ' may still hold its old data: the apply that changed it did not finish, and the provider would not try again. ',
    fix,
  );
  return record(PLAN_TIME, get(attempt, 'id'), (ended) => [
    { condition: or(op(ended, '==', began), op(began, '==', get(first, 'input'))), message },
  ]);
}

/** The number for the provider. It also changes when `attempt` is replaced by hand, which sends the data again. */
export function sentRevision(revision: Term, attempt: Expr): Expr {
  return op(revision, '+', call('formatdate', 'YYYYMMDDhhmmss', get(attempt, 'input')));
}
