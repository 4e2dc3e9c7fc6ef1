import { attemptRecord, firstRecord, isNew, timeOf, writtenRecord } from '../core/confirmed-write';
import { conditions, nested, type Body, type Check } from '../terraform/body';
import { choose, get, not, op, or, template, when, type Expr, type Term } from '../terraform/expression';
import {
  ATTEMPT,
  WRITTEN,
  type Destination,
  type Generation,
  type Stored,
  type Write,
  type WriteBlocks,
} from './destination';

/** `value`, but unknown in a plan that does not know `id`, so that nothing acts on what the apply will change. */
export function knownAfter(id: Expr, value: Term): Expr {
  return when(op(id, '==', ''), null, value);
}

/** What a construct or a module says of each of its writes. */
export interface WriteContext {
  /** Starts each message. */
  readonly prefix: string;
  readonly overwrite: Expr;
  readonly protect: boolean;
}

export interface WriteRequest extends WriteContext {
  readonly value: Expr;
  /** The plan's line for each key. */
  readonly descriptions: Term;
  /** The value is written when this changes. */
  readonly trigger: Term;
  /** The provider's revision. `attempt` is made anew with each change of `trigger`. */
  readonly revision: (attempt: Expr) => Term;
  readonly guards?: readonly Check[];
  /** Without it, someone else's write fails a plan that has no write of its own. */
  readonly generation?: (attempt: Expr) => Generation;
  /** Ends the message about a write that did not finish. */
  readonly repair?: string;
}

export interface Confirmed extends Stored, Pick<Write, 'begins' | 'generation'> {
  /** The record of the latest write. */
  readonly attempt: Expr;
  /** The record of the plan that created the resource. */
  readonly creation: Expr;
  /** The record of the end of the latest write. */
  readonly written: Expr;
  /** New with each write, and known only once that is confirmed. */
  readonly writeId: Expr;
}

/** Writes, and insists that the write arrived. */
export function confirmedWrite(blocks: WriteBlocks, destination: Destination, request: WriteRequest): Confirmed {
  const { prefix, value, overwrite, guards = [], repair = '' } = request;
  const add = (name: string, comment: string, body: Body): Expr =>
    blocks.resource('terraform_data', name, body, comment);
  const attempt = add(
    ATTEMPT,
    'Notes which plan began the latest write, and shows what it writes.',
    attemptRecord(request.trigger, request.descriptions),
  );
  const generation = request.generation?.(attempt);
  let beginning: Expr | undefined;
  const begins = (): Expr => (beginning ??= blocks.local('begins_write', isNew(attempt)));
  const stored = destination.write(blocks, {
    prefix,
    value,
    revision: request.revision(attempt),
    attempt,
    begins,
    overwrite,
    protection: { prevent_destroy: request.protect || undefined },
    guards,
    generation,
  });
  const creation = add(
    'created',
    'Notes which plan made the entry. A failed creation is safe to retry.',
    firstRecord(stored.created),
  );
  const { label } = destination.entry;
  const watches = !generation && stored.current !== null;
  const checks = (kept: Expr): Check[] => [
    ...(watches ? [unchanged(prefix, label, get(kept, 'version'), stored.current)] : []),
    ...(stored.isNew ? [notReplacedInPart(prefix, label, stored.isNew, creation)] : []),
  ];
  const written = add(
    WRITTEN,
    'Notes which plan finished the write. A provider may save the revision of an update that failed, and then ' +
      'send nothing on the retry. That shows here as a later plan than the one that began it.',
    writtenRecord({
      attempt,
      isCreation: (ended) => op(ended, '==', timeOf(creation)),
      message: template(
        `${prefix}the last write to `,
        label,
        ` did not finish. Raise revision to write it again.${repair}`,
      ),
      triggers: [get(attempt, 'id'), get(creation, 'id')],
      notes: watches ? { version: knownAfter(get(attempt, 'id'), stored.current) } : undefined,
      checks,
    }),
  );
  return { ...stored, attempt, begins, generation, creation, written, writeId: get(written, 'id') };
}

function unchanged(prefix: string, label: Term, ours: Expr, current: Term): Check {
  const fix = ' was changed outside Terraform. Raise revision to write over that change.';
  return { condition: op(ours, '==', current), message: template(prefix, label, fix) };
}

function notReplacedInPart(prefix: string, label: Term, isNewEntry: Expr, creation: Expr): Check {
  return { condition: or(not(isNewEntry), isNew(creation)), message: replacementMessage(prefix, label) };
}

export function replacementMessage(prefix: string, label: Term): Expr {
  const fix =
    ', which deletes its value. Leave out -replace, or untaint it. Raising revision is enough to write it again.';
  return template(`${prefix}this plan would replace `, label, fix);
}

/** Whether a write may find its entry in place. */
export function mayExist({ overwrite, generation }: Write): Expr {
  return choose(generation?.takesOver ?? false, true, overwrite);
}

/** A `lifecycle` block, unless it would be empty. */
export function lifecycleOf(body: Body, preconditions: readonly Check[] = []): Body[string] {
  const isEmpty = preconditions.length === 0 && Object.values(body).every((member) => member === undefined);
  return isEmpty ? undefined : nested({ ...body, precondition: conditions(preconditions) });
}
