import { conditions, nested, type Block, type Body, type Check } from '../terraform/body';
import { call, get, loop, object, op, or, ref, when, type Expr, type Term } from '../terraform/expression';
import { APPLYING, PLAN_TIME, record, withPreconditions } from '../terraform/record';

// A provider sends a write-only value only when the version beside it changes, and many save the new version even when
// the update fails. The retry then succeeds without sending anything. Records of the plan's time catch that:
//
//   attempt   is made before the write, anew whenever the value is to be sent.
//   written   is made after it. If a later plan has to make it, the attempt did not finish.
//   first     notes the plan that created the resource. A creation that fails is safe to retry.
//
// Triggers are in users' state and never change. Inputs are kept until the record is replaced, so they may grow.

const PAUSES = 100;

/**
 * Times are whole seconds, so a plan in the same second as the last would take that one's records for its own. This
 * holds an apply until its plan's second is over. Terraform cannot sleep without a provider or a shell, and both would
 * be new to users' stacks, so each pause is a bcrypt of nothing, which takes about a twentieth of a second.
 */
export const SECOND_IS_OVER: Check = {
  comment: "Waits until the plan's second is over, so that the next plan has another time. bcrypt is only a pause.",
  condition: op(
    call(
      'length',
      loop('pause', call('range', when(APPLYING, PAUSES, 0)), () => ({
        value: call('bcrypt', ''),
        filter: op(call('timestamp'), '==', PLAN_TIME),
      })),
    ),
    '<',
    PAUSES,
  ),
  message: "The apply waited for its plan's second to end, but the clock stands still. Let it run, and apply again.",
};

/** Its replacement is what a reviewer reads: `descriptions` has a line for each key that is written. */
export function attemptRecord(trigger: Term | undefined, descriptions?: Term): Body {
  const input = descriptions === undefined ? PLAN_TIME : object({ at: PLAN_TIME, sources: descriptions });
  return withPreconditions(record(input, trigger), [SECOND_IS_OVER]);
}

/** Without a trigger it is made once. */
export function firstRecord(trigger?: Term): Body {
  return record(PLAN_TIME, trigger);
}

/** When the plan that made a record was made. */
export function timeOf(made: Expr): Expr {
  return timeIn(get(made, 'input'));
}

/** Whether this plan makes a record. Times are never put in order, since a clock may be wrong. */
export function isNew(made: Expr): Expr {
  return op(timeOf(made), '==', PLAN_TIME);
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

export interface SharedConfirmation {
  /** The names of the three records. */
  readonly names: Readonly<Record<'resend' | 'written' | 'confirmed', string>>;
  /** Its change sends everything again, as replacing `resend` does. */
  readonly trigger?: Term;
  /** The attributes whose planned change is a write. Each must hold the stamp of `resend`. */
  readonly revisions: readonly Expr[];
  readonly message: Term;
}

/**
 * Confirms the writes of any number of resources with three records, in a root module. Times cannot tell here, since
 * the next change to any of the resources would renew a shared attempt. What tells is that `written` is missing.
 */
export function sharedConfirmation({ names, trigger, revisions, message }: SharedConfirmation): Block[] {
  const address = (name: string): Expr => ref(`terraform_data.${name}`);
  const resource = (name: string, body: Body): Block => ({ header: ['resource', 'terraform_data', name], body });
  const sendsAll = op(timeOf(address(names.resend)), '==', PLAN_TIME);
  const wasThere = op(ref('self.id'), '!=', PLAN_TIME);
  return [
    resource(names.resend, attemptRecord(trigger)),
    // `written` is destroyed before any write and made again after all. The first plan imports it, so that it is in
    // state even if a creation fails, which is safe to retry.
    {
      header: ['import'],
      body: { for_each: call('toset', when(sendsAll, ['first'], [])), to: address(names.written), id: 'first' },
    },
    resource(names.written, { lifecycle: nested({ replace_triggered_by: revisions }) }),
    // `confirmed` goes and comes with it. Where both are missing, `written` is created and not replaced, so `confirmed`
    // stays as it is imported, with this plan's time as its ID.
    { header: ['import'], body: { to: address(names.confirmed), id: PLAN_TIME } },
    resource(names.confirmed, {
      lifecycle: nested({
        replace_triggered_by: [address(names.written)],
        postcondition: conditions([{ condition: or(wasThere, sendsAll), message }]),
      }),
    }),
  ];
}
