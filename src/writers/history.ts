import { isNew } from '../core/confirmed-write';
import type { Destination, WriteBlocks } from '../stores/destination';
import { countFromNextWrite } from '../stores/marks';
import { knownAfter, replacementMessage, type Confirmed } from '../stores/write';
import { onlyIf, renamed } from '../terraform/blocks';
import type { Check } from '../terraform/body';
import {
  and,
  call,
  choose,
  get,
  loop,
  not,
  object,
  op,
  or,
  ref,
  template,
  when,
  type Expr,
  type Term,
} from '../terraform/expression';
import { APPLYING, PLAN_TIME, record } from '../terraform/record';
import type { Content } from './content';

// The records that keep a generated value from being replaced unasked. They only ever ask whether a record is of this
// plan, and never which of two times is later, so a wrong clock opens none of them.

export const REVISIONS = 'revisions';

export interface HistoryRequest {
  /** Starts each message. */
  readonly prefix: string;
  readonly content: Content;
  readonly revision: Term;
  readonly overwrite: Expr;
  /** Whether the live value counts as that of `revision`. */
  readonly adopting: Term;
  /** What the user calls the revision to adopt. */
  readonly adoptProp: string;
}

/** Gives the records, which are counted resources. */
export function history(
  blocks: WriteBlocks,
  destination: Destination,
  request: HistoryRequest,
  stored: Confirmed,
): Expr[] {
  const { entry, holdsFields, settings } = destination;
  const place = blocks.local(
    'destination',
    call('jsonencode', [entry.store.id, ...entry.place, holdsFields?.field ?? null, ...settings]),
  );
  const plan = {
    ...request,
    label: entry.label,
    place,
    begins: stored.begins(),
    creates: blocks.local('creates_entry', isNew(stored.creation)),
  };
  const input = object({
    at: PLAN_TIME,
    revision: request.revision,
    generator: request.content.settings,
    destination: place,
  });
  const marked = stored.marks === undefined ? undefined : stored.generation?.knows(stored.marks);
  const revisions = blocks.resource(
    'terraform_data',
    REVISIONS,
    {
      count: request.revision,
      depends_on: [stored.written],
      ...record(input, undefined, (kept) => revisionChecks(plan, stored, kept, marked)),
    },
    'One record for each revision so far. Only a plan that makes the last one may send a new value.',
  );
  const earlier = blocks.local(
    'earlier',
    loop('record', revisions, (each) => ({ value: get(each, 'input'), filter: not(isNew(each)) })),
  );
  const continues = blocks.local(
    'continues',
    call(
      'try',
      and(op(get(last(earlier), 'destination'), '==', place), op(get(last(earlier), 'revision'), '>', 0)),
      false,
    ),
    'Whether an earlier apply wrote this entry, and made the records below.',
  );
  const later = { ...plan, continues };
  return [revisions, replacement(blocks, later, stored), ...unknownVersions(blocks, later, stored, revisions)];
}

const last = (list: Expr): Expr => get(call('reverse', list), 0);

interface Plan extends HistoryRequest {
  readonly label: Term;
  /** The destination, as the records keep it. */
  readonly place: Expr;
  /** Whether this plan begins a write, because revision has changed. */
  readonly begins: Expr;
  /** Whether it creates the resource that sends the value. */
  readonly creates: Expr;
}

type LaterPlan = Plan & { readonly continues: Expr };

function revisionChecks(plan: Plan, stored: Confirmed, kept: Expr, marked?: Check): Check[] {
  const { prefix, label, revision, overwrite, adopting, adoptProp, begins, creates } = plan;
  const index = ref('count.index');
  const isEarlier = op(op(index, '+', 1), '<', revision);
  const isOld = op(get(kept, 'at'), '!=', PLAN_TIME);
  const changed = (name: string, now: Expr): Check => ({
    condition: or(isEarlier, op(get(kept, name), '==', now)),
    message:
      `${prefix}the ${name} changed, which needs a new value. Raise revision to make one, or undo the change.` +
      (name === 'generator' ? ` To keep the live values instead, also set ${adoptProp} to the new revision.` : ''),
  });
  const checks: (Check | undefined)[] = [
    {
      condition: or(isEarlier, not(and(isOld, begins))),
      message: `${prefix}revision was lowered, which would make a new value and not bring back the old one. Set it back, or raise it above its highest value so far.`,
    },
    {
      condition: or(isEarlier, adopting, not(and(isOld, creates, not(begins)))),
      message: template(
        prefix,
        label,
        ' is gone or would be replaced. Restore it, or raise revision for a new value. ' +
          `If the store has it again and only the state has not, set ${adoptProp} to revision.`,
      ),
    },
    marked && { condition: or(isEarlier, isOld, marked.condition), message: marked.message },
    marked || (overwrite.kind === 'literal' && !overwrite.value)
      ? undefined
      : {
          condition: or(op(index, '>', 0), isOld, adopting, not(and(overwrite, creates, op(revision, '>', 1)))),
          message: template(
            `${prefix}overwrite would replace `,
            label,
            ' although this state has none of its earlier revisions, as after a state is lost. ' +
              `To keep the live value, set ${adoptProp} to revision. For a new value, apply revision 1 first.`,
          ),
        },
    stored.isNew && {
      condition: or(op(index, '>', 0), adopting, stored.isNew, not(and(isOld, creates, begins))),
      message: replacementMessage(prefix, label),
    },
    changed('generator', plan.content.settings),
    changed('destination', plan.place),
  ];
  return checks.filter((check) => check !== undefined);
}

/** What stays the same for as long as the entry is not replaced. */
export function identityOf({ secret, resource }: Confirmed): Expr {
  return secret ?? get(resource, 'id');
}

/** A replacement deletes the live value, or under `create_before_destroy` the new one. */
function replacement(blocks: WriteBlocks, plan: LaterPlan, stored: Confirmed): Expr {
  const { prefix, label, creates, continues, overwrite } = plan;
  // A secret that was taken over is not ours to replace, and Google plans another spelling of its name with each version.
  const isOurs = stored.secret ? choose(overwrite, false, continues) : continues;
  const check = {
    condition: or(APPLYING, not(and(isNew(ref('self')), creates, isOurs))),
    message: replacementMessage(prefix, label),
  };
  return blocks.resource(
    'terraform_data',
    'replacement',
    { count: countFromNextWrite(stored.attempt), ...record(PLAN_TIME, undefined, () => [check], [identityOf(stored)]) },
    'Made anew when the entry is replaced, but not when it is created after someone has deleted it.',
  );
}

/** For a store without marks, which numbers its versions: a rotation stops at a version that no apply has seen. */
function unknownVersions(blocks: WriteBlocks, plan: LaterPlan, stored: Confirmed, revisions: Expr): Expr[] {
  if (!stored.versionBefore) return [];
  const { prefix, label, adopting, adoptProp, creates, continues } = plan;
  const isUpdate = stored.secret ? [] : [not(creates)];
  const rotates = blocks.local('rotates', and(continues, isNew(last(revisions)), not(adopting), ...isUpdate));
  const before = stored.versionBefore(renamed(onlyIf(blocks, rotates), () => 'before'));
  const writes = call(
    'length',
    call(
      'distinct',
      loop('record', revisions, (each) => ({ value: get(each, 'input', 'at') })),
    ),
  );
  const afterApply = when(
    rotates,
    op(call('try', before, 0), '+', 1),
    call('tonumber', knownAfter(stored.writeId, stored.current)),
  );
  const check = {
    // The last part is unknown where the secret is made anew, which leaves nothing to keep.
    condition: or(APPLYING, not(and(rotates, isNew(ref('self')))), op(identityOf(stored), '==', '')),
    message: template(
      prefix,
      label,
      ' has a version that this state has not seen, as after a state is restored. ' +
        `To keep the live value, set ${adoptProp} to revision. ` +
        'To replace what someone else wrote, apply once with the earlier revision, and then raise it.',
    ),
  };
  const body = {
    count: countFromNextWrite(stored.attempt),
    ...record(PLAN_TIME, op(afterApply, '-', writes), () => [check]),
  };
  return [
    blocks.resource('terraform_data', 'others', body, 'Follows the number of versions that others have written.'),
  ];
}
