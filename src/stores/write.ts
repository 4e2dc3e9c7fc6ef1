import type { SourceCheck } from '../core/source';
import type { Blocks } from '../terraform/blocks';
import { nested, noted, type Body, type Check } from '../terraform/body';
import { get, object, op, or, template, when, type Expr, type Term } from '../terraform/expression';
import { record, PLAN_TIME } from '../terraform/record';
import type { Rule } from '../terraform/rule';
import type { Entry } from './store';

/** What a store's recipe is asked to write. */
export interface Write {
  /** Ephemeral. An object for a destination that `holdsFields`, else text. */
  readonly value: Expr;
  /** Changes exactly when the value is to be sent. */
  readonly revision: Term;
  /** When the plan for this write was made, for a provider whose revision must rise. */
  readonly plannedAt: Expr;
  readonly overwrite: Expr;
  /** For the `depends_on` of each resource. */
  readonly dependsOn: Expr[];
  /** For the `lifecycle` of the resource whose deletion removes the entry. */
  readonly protection: Body;
}

/** What a store's recipe has written. */
export interface Stored {
  /** The resource that sends the value, which is named `ENTRY`. */
  readonly resource: Expr;
  /** Unknown in a plan that creates `resource`, and in no other. */
  readonly created: Expr;
  /** Follows the store: it changes when anyone writes to the entry. Null where the provider cannot tell. */
  readonly current: Term;
  /** What `Destination.readBack` needs to find the entry's current value. */
  readonly locator: Term;
}

/** A place that a store's provider can write to. */
export interface Destination {
  readonly entry: Entry;
  /** What is sent with the value, and only with it. */
  readonly settings: readonly Term[];
  /** Set where an entry is a map: `option` names the field for a single value, and `field` is what the user gave. */
  readonly holdsFields?: { readonly option: string; readonly field?: Expr; readonly keyRule: Rule };
  /** Why an entry that exists cannot be taken over, and what to do. */
  readonly noOverwrite?: string;
  /** What the store demands of a value. */
  checks?(value: Expr): SourceCheck[];
  write(blocks: Blocks, write: Write): Stored;
  /** Gives the single value, ephemeral, or '' when the entry has lost it. */
  readBack?(blocks: Blocks, locator: Expr): Expr;
}

/** A place in which each key of a map is an entry of its own. */
export interface Folder {
  readonly keyRule: Rule;
  at(key: Expr): Destination;
}

export const ENTRY = 'entry';
export const ATTEMPT = 'attempt';
export const WRITTEN = 'written';

/** `value`, but unknown in a plan that makes `resource`, so that nothing acts on what the apply will change. */
export function knownAfter(resource: Expr, value: Term): Expr {
  return when(op(get(resource, 'id'), '==', ''), null, value);
}

export interface WriteRequest {
  /** Starts each message. */
  readonly prefix: string;
  readonly value: Expr;
  /** The value is written when this changes. */
  readonly trigger: Term;
  /** The provider's revision. `attempt` is made anew with each change of `trigger`. */
  readonly revision: (attempt: Expr) => Term;
  readonly overwrite: Expr;
  readonly protect: boolean;
  /** Whether someone else's write fails a plan that has no write of its own. */
  readonly refuseOutsideChange: boolean;
}

export interface Confirmed extends Stored {
  /** When the plan for the latest write was made. */
  readonly plannedAt: Expr;
  /** When the plan that created the entry was made. */
  readonly createdAt: Expr;
  /** Made anew after each write. */
  readonly written: Expr;
}

/**
 * Writes, and insists that the write arrived. When an update fails, a resource built on Terraform's older
 * plugin SDK still saves its revision, so a retry would succeed without sending anything.
 */
export function confirmedWrite(blocks: Blocks, destination: Destination, request: WriteRequest): Confirmed {
  const { prefix, value, overwrite } = request;
  const add = (name: string, comment: string, body: Body): Expr =>
    blocks.resource('terraform_data', name, body, comment);
  const attempt = add(ATTEMPT, 'Notes which plan began the latest write.', record(PLAN_TIME, request.trigger));
  const plannedAt = get(attempt, 'input');
  const stored = destination.write(blocks, {
    value,
    revision: request.revision(attempt),
    plannedAt,
    overwrite,
    dependsOn: [attempt],
    protection: { prevent_destroy: request.protect || undefined },
  });
  const created = add(
    'created',
    'Notes which plan made the entry. A failed creation is safe to retry.',
    record(PLAN_TIME, stored.created),
  );
  const createdAt = get(created, 'input');
  const { label } = destination.entry;
  const watches = request.refuseOutsideChange && stored.current !== null;
  const outcome = object({ at: PLAN_TIME, version: watches ? knownAfter(attempt, stored.current) : undefined });
  const checks = (kept: Expr): Check[] => [
    {
      condition: or(op(get(kept, 'at'), '==', plannedAt), op(get(kept, 'at'), '==', createdAt)),
      message: template(`${prefix}the last write to `, label, ' did not finish. Raise revision to write it again.'),
    },
    ...(watches ? [unchanged(prefix, label, get(kept, 'version'), stored.current)] : []),
  ];
  const written = add(
    WRITTEN,
    'Notes which plan finished the write. A provider may save the revision of an update that failed, and then ' +
      'send nothing on the retry. That shows here as a later plan than the one that began it.',
    record(outcome, [get(attempt, 'id'), get(created, 'id')], checks),
  );
  return { ...stored, plannedAt, createdAt, written };
}

function unchanged(prefix: string, label: Term, ours: Expr, current: Term): Check {
  const fix = ' was changed outside Terraform. Raise revision to write over that change.';
  return { condition: op(ours, '==', current), message: template(prefix, label, fix) };
}

/**
 * For a store that keeps a secret and its versions apart. With `overwrite` the secret is someone else's, and only
 * versions are added to it. Gives the secret's address as the one instance of a counted resource.
 */
export function ownSecret(blocks: Blocks, type: string, body: Body, { overwrite, dependsOn, protection }: Write): Expr {
  const count = overwrite.kind === 'literal' ? Number(!overwrite.value) : when(overwrite, 0, 1);
  const secret = blocks.resource(type, 'secret', {
    count: noted('With overwrite, the secret is there already and stays after a destroy.', count),
    ...body,
    depends_on: dependsOn,
    lifecycle: lifecycleOf(protection),
  });
  return get(secret, 0);
}

/** Beside `ownSecret`: a later change of `overwrite` would delete the secret, or fail to make it. */
export function fixOwnership(blocks: Blocks, entry: Entry, version: Expr, { overwrite }: Write): void {
  const message = template('overwrite cannot change once ', entry.label, ' is written. Set it back.');
  const body = record(overwrite, entry.place, (kept) => [{ condition: op(kept, '==', overwrite), message }]);
  const comment = 'Turning overwrite on later would delete the secret.';
  blocks.resource('terraform_data', 'ownership', { depends_on: [version], ...body }, comment);
}

/** A `lifecycle` block, unless it would be empty. */
export function lifecycleOf(body: Body): Body[string] {
  return Object.values(body).some((member) => member !== undefined) ? nested(body) : undefined;
}
