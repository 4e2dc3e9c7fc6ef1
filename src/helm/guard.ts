import { attemptRecord } from '../core/confirmed-write';
import { MAX_SECRET_BYTES } from '../kubernetes/rules';
import type { Body, Check } from '../terraform/body';
import { and, call, get, object, op, or, template, type Expr, type Term } from '../terraform/expression';
import { record, PLAN_TIME } from '../terraform/record';

// The provider sends set_wo only when set_wo_revision rises. Any other upgrade succeeds and drops every secret.
// These are the bodies of four terraform_data resources. The first makes the revision rise, the others refuse every
// other upgrade. Their names in state are in brackets.
//
//   attempt (revision)   is made anew when an input changes. Its time is the release's revision.
//   upgrade              notes the last plan that upgraded the release.
//   sent (delivery)      notes the last plan that raised the revision, which must be no earlier one.
//   written (receipt)    notes which of Helm's revisions Terraform made, which must be the latest.

const STORES_MANIFEST =
  "would have its secrets stored in state by the helm provider's manifest experiment. Give it a provider without that.";

/** `descriptions` has the plan's line for each secret. */
export function attemptBody(inputs: Term, descriptions: Term): Body {
  return attemptRecord(call('sha256', call('jsonencode', inputs)), descriptions);
}

/** Among an attempt's inputs, this makes every plan a change. */
export const EVERY_PLAN = PLAN_TIME;

/** An install does not count: it always has the secrets. */
export function upgradeBody(release: Expr): Body {
  return record(PLAN_TIME, undefined, undefined, [release]);
}

/** The names in the messages of a refused plan. */
export interface Wording {
  /** Names the release, at the start of a sentence. */
  readonly subject: Term;
  /** Replaces the attempt. */
  readonly command: Term;
}

function refusal({ subject, command }: Wording, condition: Term, problem: string): Check {
  return {
    condition,
    message: template(subject, ` ${problem} To send them again, raise its revision or run: `, command),
  };
}

export function sentBody(release: Expr, attempt: Expr, upgrade: Expr, wording: Wording): Body {
  // Not the attempt's digest, which may stem from a secret: terraform_data shows its input, sensitive or not, as output.
  const attemptId = get(attempt, 'id');
  // Released state has these two field names.
  return record(object({ time: PLAN_TIME, clock: attemptId }), get(release, 'set_wo_revision'), (kept) => {
    const risesIfUpgraded = or(op(get(upgrade, 'input'), '!=', PLAN_TIME), op(get(kept, 'time'), '==', PLAN_TIME));
    // An attempt with the time of the last one, as on another machine's clock, raises no revision. Its ID tells.
    const condition = and(risesIfUpgraded, op(get(kept, 'clock'), '==', attemptId));
    const problem = 'would be upgraded without its secrets, most likely because it was changed outside Terraform.';
    return [refusal(wording, condition, problem)];
  });
}

/** `keepsNoManifest` is a local with `storesNoManifest`: a failed condition prints the values that it refers to. */
export function writtenBody(release: Expr, keepsNoManifest: Expr, wording: Wording): Body {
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

/** Helm keeps a release in one Secret, as gzip in base64. It holds each value twice: as given, and as rendered. */
export function fitsInRelease(values: Term, settings: Term): Expr {
  return op(call('length', call('base64gzip', call('jsonencode', [values, settings]))), '<=', MAX_SECRET_BYTES / 2);
}
