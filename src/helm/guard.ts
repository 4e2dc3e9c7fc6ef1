import type { Body, Check } from '../terraform/body';
import { and, call, get, object, op, or, template, type Expr, type Term } from '../terraform/expression';
import { record, PLAN_TIME } from '../terraform/record';

// The provider sends set_wo only when set_wo_revision rises. Any other upgrade succeeds and drops every secret.
// These are the bodies of four terraform_data resources: one makes the revision rise, three refuse all other upgrades.

const STORES_MANIFEST =
  "would have its secrets stored in state by the helm provider's manifest experiment. Give it a provider without that.";

/** Holds the time of the last plan in which any of `inputs` had changed. */
export function clockBody(inputs: Term): Body {
  return record(PLAN_TIME, call('sha256', call('jsonencode', inputs)));
}

/** Among a clock's inputs, this makes every plan a change. */
export const EVERY_PLAN = PLAN_TIME;

export function risingRevision(clock: Expr): Expr {
  return call('tonumber', call('formatdate', 'YYYYMMDDhhmmss', get(clock, 'input')));
}

/** Holds the time of the last plan that upgraded `release`. An install does not count: it always has the secrets. */
export function upgradeBody(release: Expr): Body {
  return record(PLAN_TIME, undefined, undefined, [release]);
}

/** The names in the messages of a refused plan. */
export interface Wording {
  /** Names the release, at the start of a sentence. */
  readonly subject: Term;
  /** The address of the clock, as `-replace` takes it. */
  readonly clock: string;
}

function refusal({ subject, clock }: Wording, condition: Term, problem: string): Check {
  const repair = `To send them again, raise its revision or run: terraform apply -replace=${clock}`;
  return { condition, message: template(subject, ` ${problem} ${repair}`) };
}

/** Holds the time of the last plan that raised the revision, and fails a plan that upgrades without doing so. */
export function deliveryBody(release: Expr, clock: Expr, upgrade: Expr, wording: Wording): Body {
  // Not the clock's digest, which may stem from a secret: terraform_data shows its input, sensitive or not, as output.
  const clockId = get(clock, 'id');
  return record(object({ time: PLAN_TIME, clock: clockId }), get(release, 'set_wo_revision'), (kept) => {
    const risesIfUpgraded = or(op(get(upgrade, 'input'), '!=', PLAN_TIME), op(get(kept, 'time'), '==', PLAN_TIME));
    // Two plans in one second have the same time, and so the same revision. The clock's ID tells them apart.
    const condition = and(risesIfUpgraded, op(get(kept, 'clock'), '==', clockId));
    const problem = 'would be upgraded without its secrets, most likely because it was changed outside Terraform.';
    return [refusal(wording, condition, problem)];
  });
}

/**
 * Holds which of Helm's revisions Terraform made, and fails every plan while another one is the latest.
 * `keepsNoManifest` is a local with `storesNoManifest`: a failed condition prints the values that it refers to.
 */
export function receiptBody(release: Expr, keepsNoManifest: Expr, wording: Wording): Body {
  const latest = [get(release, 'metadata', 'revision'), get(release, 'metadata', 'last_deployed')];
  const checks = (kept: Expr): Check[] => [
    refusal(wording, op(kept, '==', latest), 'was changed outside Terraform, so its secrets may be gone or old.'),
    { condition: keepsNoManifest, message: template(wording.subject, ' ', STORES_MANIFEST) },
  ];
  // The ID is unknown in a plan that installs the release anew.
  return record(latest, [get(release, 'id'), get(release, 'set_wo_revision')], checks);
}

export function storesNoManifest(release: Expr): Expr {
  return op(get(release, 'manifest'), '==', null);
}
