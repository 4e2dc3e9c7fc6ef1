import { revisionOf } from '../core/revision';
import type { SourceCheck } from '../core/source';
import type { Destination, Generation, WriteBlocks } from '../stores/destination';
import { markedFrom, markOf } from '../stores/marks';
import type { Entry } from '../stores/store';
import { confirmedWrite, knownAfter, type Confirmed, type WriteContext } from '../stores/write';
import { onlyIf, renamed } from '../terraform/blocks';
import type { Check } from '../terraform/body';
import {
  and,
  call,
  choose,
  every,
  loop,
  not,
  op,
  or,
  sum,
  template,
  when,
  type Expr,
  type Term,
} from '../terraform/expression';
import { entryValue, fieldsIn, isBare, keptFields, type Content } from './content';
import { history, type HistoryRequest } from './history';

// The recipe that GeneratedSecret and the modules share.

/** Each revision leaves a record in state. */
export const MAX_REVISION = 1000;
export const BAD_REVISION = `must be a whole number from 1 to ${MAX_REVISION}. Text would not show that it was lowered. Start at 1, and add 1 for a new value.`;
export const BAD_ADOPTION = 'must be a whole number from 1 to revision. Set it to revision to keep the live value.';

export function isCountUpTo(number: Term, highest: Term): Expr {
  return and(op(number, '>=', 1), op(number, '<=', highest), op(call('floor', number), '==', number));
}

export interface GenerateRequest extends WriteContext, HistoryRequest {
  /** The live value, where it is not read from the entry. JSON for `fields`. */
  readonly adopted?: Expr;
}

export interface Generated extends Confirmed {
  readonly locator: Expr;
  /** A number that changes whenever the entry's value does, be it by an apply or by someone else. */
  readonly version: Expr;
}

export function generate(blocks: WriteBlocks, destination: Destination, request: GenerateRequest): Generated {
  const { prefix, revision, content, adopting, adoptProp, adopted } = request;
  const adoption = adopting === false ? undefined : adopt(blocks, destination, request);
  const value = blocks.local(
    'new_value',
    call('sensitive', entryValue(destination, content, adoption?.fields ?? content.fresh)),
  );
  const toSend = markedAsFresh(blocks, destination, content);
  const demands = (destination.checks?.(value, true) ?? []).map(({ condition, message }) => ({
    condition,
    message: template(`${prefix}the value `, message),
  }));
  const generation = (attempt: Expr): Generation => {
    let made: Expr | undefined;
    const mark = (): Expr =>
      (made ??= blocks.local('mark', markOf(revision, attempt), 'Tells a later plan which write the store holds.'));
    return {
      // Only some stores keep one.
      get mark() {
        return mark();
      },
      adopting,
      takesOver: adopted ? false : adopting,
      knows: (marks) => knows(destination.entry, request, marks, mark()),
      kept(text) {
        const fields = blocks.local('overwritten', fieldsIn(destination, text, isBare(destination, content)));
        return toSend(entryValue(destination, content, keptFields(content, fields)));
      },
    };
  };
  const stored = confirmedWrite(blocks, destination, {
    ...request,
    value: blocks.local('sent_value', toSend(value)),
    descriptions: descriptions(request),
    trigger: revision,
    revision: () => revision,
    guards: [...(adoption?.guards ?? []), ...demands],
    generation,
    repair: ` To keep the live value, also set ${adoptProp} to that revision.`,
  });
  const records = history(blocks, destination, request, stored);
  const writeId = blocks.local(
    'write_id',
    when(op(sum(...records.map((each) => call('length', each))), '>', 0), stored.writeId, null),
    'Whatever uses this waits for the checks above, so that -target on a consumer does not leave them out.',
  );
  const current = blocks.local('entry_version', knownAfter(stored.writeId, stored.current));
  const locator = knownAfter(writeId, stored.locator);
  const comment =
    "Unknown until a write is done: a provider's plan may show the old version where the apply makes a new one.";
  return {
    ...stored,
    writeId,
    locator: destination.read ? blocks.local('locator', locator, comment) : locator,
    version: revisionOf([writeId, current]),
  };
}

/**
 * Gives a value the sensitive mark that the generators' own result has: OpenTofu sets one, and Terraform does not.
 * State notes it for each argument, so any other mark would plan an update of deployed entries.
 */
function markedAsFresh(blocks: WriteBlocks, { holdsFields }: Destination, { fresh }: Content): (value: Expr) => Expr {
  const comment = 'Empty, and sensitive only where the generators are. State notes that mark, so it must not change.';
  const mark = blocks.local('sensitivity', call('substr', call('jsonencode', fresh), 0, 0), comment);
  const text = (term: Expr): Expr => template(call('nonsensitive', term), mark);
  if (!holdsFields) return text;
  return (fields) => loop('name, field', call('nonsensitive', fields), (key, field) => ({ key, value: text(field) }));
}

/** The fields to write, which are the live ones while `adopting`, and what must hold for those. */
function adopt(
  blocks: WriteBlocks,
  destination: Destination,
  { prefix, content, adopting, adoptProp, adopted }: GenerateRequest,
): { fields: Expr; guards: Check[] } {
  const reading = renamed(onlyIf(blocks, adopting), (name) => `live_${name}`);
  const text = adopted ?? call('try', destination.read?.live(reading) ?? '', '');
  const live = blocks.local(
    'live',
    fieldsIn(destination, text, adopted ? content.isSingle : isBare(destination, content)),
  );
  const made = call('keys', content.kinds);
  const declared = content.fixed ? call('concat', made, call('keys', content.fixed)) : made;
  const subject = adopted ? 'the value to adopt' : destination.entry.label;
  const names = call('keys', live);
  const hasValue = op(call('length', call('setintersection', names, made)), '>', 0);
  const demand = (condition: Expr, ...message: Term[]): Check => ({
    condition: choose(adopting, condition, true),
    message: template(`${prefix}${adoptProp} would keep `, subject, ...message),
  });
  return {
    fields: blocks.local('fields', choose(adopting, keptFields(content, live), content.fresh)),
    guards: [
      demand(
        hasValue,
        ', but that has nothing for ',
        call('join', ', ', made),
        `. Restore it, or leave out ${adoptProp}.`,
      ),
      demand(
        or(
          not(hasValue),
          every('name', names, (name) => call('contains', declared, name)),
        ),
        ', but that has other fields than ',
        call('join', ', ', declared),
        ', which a write would delete. Declare each as a generated or a fixed field, or remove it.',
      ),
    ],
  };
}

function knows({ label }: Entry, request: GenerateRequest, marks: Term, own: Expr): Check {
  const { prefix, revision, adopting, adoptProp } = request;
  const ahead = markedFrom(marks, revision);
  return {
    condition: or(adopting, op(call('length', ahead), '==', 0), call('contains', marks, own)),
    message: template(
      prefix,
      label,
      ' holds revision ',
      call('join', ' and ', call('distinct', ahead)),
      ', from an apply that this state does not know, as after a state is restored or lost. ' +
        `To keep the live value, set revision and ${adoptProp} to that number. For a new value, raise revision above it.`,
    ),
  };
}

/** The plan's line for each field. */
function descriptions({ content, revision, adopting, overwrite }: GenerateRequest): Expr {
  const replaces = choose(overwrite, when(op(revision, '==', 1), ', in place of any value that is there', ''), '');
  const origin = (kind: Expr): Expr =>
    choose(
      adopting,
      call('format', 'adopted %s, revision %d', kind, revision),
      template(call('format', 'new %s, revision %d', kind, revision), replaces),
    );
  const made = loop('name, kind', content.kinds, (key, kind) => ({ key, value: origin(kind) }));
  if (!content.fixed) return made;
  const fixed = loop('name, text', content.fixed, (key, text) => ({
    key,
    value: template('text ', call('substr', call('sha256', text), 0, 8)),
  }));
  return call('merge', fixed, made);
}

export function stillHeld({ label }: Entry, value: Expr): SourceCheck {
  const fix = ', which has lost its generated value. Restore it, or raise revision to make a new one.';
  return { condition: op(value, '!=', ''), message: template('needs ', label, fix) };
}
