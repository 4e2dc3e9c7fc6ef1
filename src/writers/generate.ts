import { revisionOf } from '../core/revision';
import type { SourceCheck } from '../core/source';
import type { Entry } from '../stores/store';
import { confirmedWrite, knownAfter, type Confirmed, type Destination } from '../stores/write';
import type { Blocks } from '../terraform/blocks';
import type { Check } from '../terraform/body';
import {
  after,
  and,
  call,
  entries,
  get,
  not,
  object,
  op,
  or,
  ref,
  template,
  type Expr,
  type Term,
} from '../terraform/expression';
import { record, PLAN_TIME } from '../terraform/record';
import type { GeneratorSettings } from './generator';

// The recipe that GeneratedSecret and the generated-secret module share.

export const RANDOM = { source: 'hashicorp/random', version: '>= 3.9.0, < 4.0.0' };

export const REVISIONS = 'revisions';

/** Each revision leaves a record in state. */
export const MAX_REVISION = 1000;
export const BAD_REVISION = `must be a whole number from 1 to ${MAX_REVISION}. Start at 1, and add 1 for a new value.`;

export function isRevision(revision: Term): Expr {
  return and(op(revision, '>=', 1), op(revision, '<=', MAX_REVISION), op(call('floor', revision), '==', revision));
}

export interface GenerateRequest {
  /** Starts each message. */
  readonly prefix: string;
  /** A fresh value. */
  readonly value: Expr;
  readonly generator: Term;
  readonly revision: Term;
  readonly overwrite: Expr;
  readonly protect: boolean;
}

export interface Generated extends Confirmed {
  /** A number that changes whenever the entry's value does, be it by an apply or by someone else. */
  readonly version: Expr;
}

/** The settings in a fixed order, since they are compared with those in state. */
export function settingsList({ type, length, lowercase, uppercase, digits, symbols }: GeneratorSettings): Term[] {
  return [type, length, lowercase, uppercase, digits, symbols];
}

export function generate(blocks: Blocks, destination: Destination, request: GenerateRequest): Generated {
  const { prefix, revision, overwrite, protect } = request;
  const field = destination.holdsFields?.field;
  const stored = confirmedWrite(blocks, destination, {
    prefix,
    value: field ? entries([[field, request.value]]) : request.value,
    trigger: revision,
    revision: () => revision,
    overwrite,
    protect,
    refuseOutsideChange: false,
  });
  const { entry } = destination;
  const settings = {
    generator: call('jsonencode', request.generator),
    destination: call('jsonencode', [entry.store.id, ...entry.place, field ?? null, ...destination.settings]),
  };
  const isEarlier = op(op(ref('count.index'), '+', 1), '<', revision);
  const since = (kept: Expr, time: Expr): Expr => op(call('timecmp', get(kept, 'at'), time), '>=', 0);
  const checks = (kept: Expr): Check[] => [
    {
      condition: or(isEarlier, since(kept, stored.plannedAt)),
      message: `${prefix}revision was lowered, which would make a new value and not bring back the old one. Set it back, or raise it above its highest value so far.`,
    },
    {
      condition: or(isEarlier, not(since(kept, stored.plannedAt)), since(kept, stored.createdAt)),
      message: template(
        prefix,
        entry.label,
        ' is gone or would be replaced. Restore it, or raise revision for a new value.',
      ),
    },
    ...Object.entries(settings).map(([name, setting]) => ({
      condition: or(isEarlier, op(get(kept, name), '==', setting)),
      message: `${prefix}the ${name} changed, which needs a new value. Raise revision to make one, or undo the change.`,
    })),
  ];
  const revisions = blocks.resource(
    'terraform_data',
    REVISIONS,
    {
      count: revision,
      depends_on: [stored.written],
      ...record(object({ at: PLAN_TIME, ...settings }), undefined, checks),
    },
    'One record for each revision so far. A last record that is older than the write, or than the entry, shows that ' +
      'the provider is about to send a new value although revision has not risen.',
  );
  // Whatever uses the value waits for the checks too, so that -target on a consumer does not leave them out.
  const written = after(stored.written, [revisions]);
  return {
    ...stored,
    written,
    // A provider's plan may show the old version where the apply makes a new one.
    locator: knownAfter(written, stored.locator),
    version: revisionOf([get(written, 'id'), knownAfter(stored.written, stored.current)]),
  };
}

export function stillHeld({ label }: Entry, value: Expr): SourceCheck {
  const fix = ', which has lost its generated value. Restore it, or raise revision to make a new one.';
  return { condition: op(value, '!=', ''), message: template('needs ', label, fix) };
}
