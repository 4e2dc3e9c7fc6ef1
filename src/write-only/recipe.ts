import { timeOf, writtenRecord, type Confirmation } from '../core/confirmed-write';
import type { Body } from '../terraform/body';
import { call, op, or, template, type Expr, type Term } from '../terraform/expression';
import { APPLYING, PLAN_TIME } from '../terraform/record';

// The confirmed write of a write-only argument, for the construct and the module.

/**
 * Rises with each attempt, as some providers demand, and has at most 15 digits, which all keep exactly. The revision
 * tells two attempts apart whose clocks showed the same second.
 */
export function argumentVersion(attempt: Expr, revision: Term): Expr {
  const seconds = call('tonumber', call('formatdate', 'YYMMDDhhmmss', timeOf(attempt)));
  return op(op(seconds, '*', 1000), '+', op(revision, '%', 1000));
}

export interface Acceptance {
  readonly attempt: Expr;
  /** Names the resource and the argument, at the start of a sentence. */
  readonly subject: Term;
  /** The flags that send the value again. */
  readonly flags: Term;
  /** The resource's ID, which is unknown in a plan that creates it. Any known value where that cannot be told. */
  readonly id: Term;
  readonly notes?: Confirmation['notes'];
  readonly checks?: Confirmation['checks'];
}

/** The resource may be older than its records, so its creation is told by its ID and not by a `first` record. */
export function acceptedBody({ attempt, subject, flags, id, notes, checks }: Acceptance): Body {
  return writtenRecord({
    attempt,
    notes,
    checks,
    // Only the plan that makes this record judges. An unknown ID leaves that to the apply, which has sent the value.
    isCreation: (ended) => or(op(ended, '!=', PLAN_TIME), APPLYING, op(id, '==', '')),
    message: template(
      subject,
      ' may still have its old value: the apply that changed it did not finish, and the provider would not try ' +
        'again. What waits for it has the old value too. Send it again: terraform apply ',
      flags,
    ),
  });
}
