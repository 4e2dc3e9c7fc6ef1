import { stampOf, timeOf, writtenRecord, type Confirmation } from '../core/confirmed-write';
import type { Body } from '../terraform/body';
import { op, template, when, type Expr, type Term } from '../terraform/expression';

// The confirmed write of a Secret. Until its revision first changes, it is only created, and that is safe to retry.

export function unfinishedWrite(subject: Term, fix: Term): Expr {
  return template(
    subject,
    ' may still hold its old data: the apply that changed it did not finish, and the provider would not try again. ',
    fix,
  );
}

/** `first` and `attempt` are the other two records. */
export function writtenBody(first: Expr, attempt: Expr, subject: Term, fix: Term, notes?: Confirmation['notes']): Body {
  const message = unfinishedWrite(subject, fix);
  return writtenRecord({ attempt, isCreation: () => op(timeOf(attempt), '==', timeOf(first)), message, notes });
}

/** The number for the provider. It also changes when `attempt` is replaced by hand, which sends the data again. */
export function sentRevision(revision: Term, attempt: Expr): Expr {
  return op(revision, '+', stampOf(attempt));
}

/**
 * What ends the name of an immutable Secret. The one of an earlier revision stays until all its users have moved on,
 * so a revert must not give its name again. It is the revision alone until that first changes, as without the records.
 */
export function uniqueSuffix(revision: Term, first: Expr, attempt: Expr): Expr {
  return when(op(timeOf(attempt), '==', timeOf(first)), revision, sentRevision(revision, attempt));
}
