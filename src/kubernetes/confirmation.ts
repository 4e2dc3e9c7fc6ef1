import { stampOf, timeOf, writtenRecord, type Confirmation } from '../core/confirmed-write';
import type { Body } from '../terraform/body';
import { op, template, type Expr, type Term } from '../terraform/expression';

// The confirmed write of a Secret. Until its revision first changes, it is only created, and that is safe to retry.

/** `first` and `attempt` are the other two records. */
export function writtenBody(first: Expr, attempt: Expr, subject: Term, fix: Term, notes?: Confirmation['notes']): Body {
  const message = template(
    subject,
    ' may still hold its old data: the apply that changed it did not finish, and the provider would not try again. ',
    fix,
  );
  return writtenRecord({ attempt, isCreation: () => op(timeOf(attempt), '==', timeOf(first)), message, notes });
}

/** The number for the provider. It also changes when `attempt` is replaced by hand, which sends the data again. */
export function sentRevision(revision: Term, attempt: Expr): Expr {
  return op(revision, '+', stampOf(attempt));
}
