import { attemptRecord, stampOf } from '../core/confirmed-write';
import { unfinishedWrite } from '../kubernetes/confirmation';
import { holdsNoData, storedValues } from '../kubernetes/migration';
import { afterWrite, driftCheck, editedAmong, shortUid } from '../kubernetes/records/drift';
import { noted, type Block, type Check } from '../terraform/body';
import { and, call, get, loop, not, object, op, or, ref, template, when, type Expr } from '../terraform/expression';
import { PLAN_TIME, record, withPreconditions } from '../terraform/record';
import { inFile, local, replaceFlag, replaceFlags, variable, type ModuleBlock } from './definition';
import { afterReading, FIRST_BLOCK, LIVE, LIVE_BLOCK, recordBlock, SECRETS, STORES_NO_DATA } from './secret-records';

// A module cannot have the import blocks with which a stack confirms all its writes at once. So each Secret has an
// attempt of its own, and one `written` confirms all attempts of the same plan.

const KEY = ref('each.key');
const [began, revisions] = [local('began'), local('revisions')];

export const CREATED = ref('terraform_data.created');

/** For a plan that also creates a Secret, where the names of the others are not known. */
export const NONE_STORED = holdsNoData(
  'A Secret that was moved or imported here',
  template(replaceFlag('kubernetes_secret_v1.this["NAMESPACE/NAME"]'), ', with that flag for each of them.'),
  local('stores_no_data'),
);

function eachOf(ids: Expr): Expr {
  return template('Each of the Secrets ', call('join', ', ', ids));
}

function attemptBlocks(checks: readonly Check[]): Block[] {
  const attempts = ref('terraform_data.attempt');
  const attempt = attemptRecord([get(revisions, KEY), variable('revision')], get(local('descriptions'), KEY));
  const comment = "Notes the plan that began a Secret's latest write. That plan shows the source of each key here.";
  const times = loop('id, time', began, (id, time) => ({ key: id, value: [time] }));
  // A refresh or a destroy also sees the attempts of Secrets that have left the configuration.
  const sent = loop('id, attempt', attempts, (id, each) => ({
    key: id,
    value: op(get(revisions, id), '+', stampOf(each)),
    filter: call('can', get(local('names'), id)),
  }));
  return [
    recordBlock('attempt', comment, {
      for_each: local('names'),
      ...withPreconditions(attempt, checks),
      ...afterReading(local('data')),
    }),
    {
      header: ['locals'],
      body: {
        began: loop('id, attempt', attempts, (id, each) => ({ key: id, value: get(each, 'input', 'at') })),
        writes: noted('The Secrets by the time of the plan that began their latest write.', call('transpose', times)),
        sent_revisions: noted(
          'Each also changes when its attempt is replaced by hand, which sends the data again.',
          sent,
        ),
      },
    },
  ];
}

function writtenBlock(): Block {
  const members = ref('each.value');
  const lines = loop('id', members, (id) => ({ key: id, value: get(LIVE, id) }));
  const fix = template(
    "Change the module's revision, or run:\n  terraform apply ",
    replaceFlags('terraform_data.attempt', members),
  );
  const finished = (kept: Expr): Check[] => [
    {
      condition: or(op(get(kept, 'at'), '==', KEY), op(KEY, '==', ref('terraform_data.first.input'))),
      message: unfinishedWrite(eachOf(members), fix),
    },
  ];
  return recordBlock(
    'written',
    'Notes the plan that finished the writes of one plan, which must be the same one. timestamp() has the apply ' +
      'read the Secrets, not the plan.',
    {
      for_each: local('writes'),
      ...record(object({ at: PLAN_TIME, secrets: afterWrite(lines, null) }), undefined, finished),
      depends_on: [SECRETS],
    },
  );
}

function createdBlocks(): Block[] {
  const stored = local('stored');
  const uids = loop('line', LIVE, (line) => ({ value: shortUid(line) }));
  // An ID is unknown in a plan that creates its Secret.
  const ids = loop('secret', SECRETS, (secret) => ({ value: get(secret, 'id') }));
  const isClean = or(not(variable('refuse_stored_data')), op(call('length', stored), '==', 0));
  return [
    {
      comment: 'After a move or an import the provider keeps the old values in state.',
      header: ['locals'],
      body: {
        stored: loop('id, secret', SECRETS, (id, secret) => ({ value: id, filter: op(storedValues(secret), '>', 0) })),
        stores_no_data: noted('Unlike the names, this is known in a plan that also creates a Secret.', STORES_NO_DATA),
      },
    },
    recordBlock(
      'created',
      'Notes the UIDs whenever Terraform creates a Secret, and refuses a plan that leaves old values in state.',
      withPreconditions(record(object({ at: PLAN_TIME, uids: afterWrite(call('join', ' ', uids), '') }), ids), [
        holdsNoData(eachOf(stored), replaceFlags('kubernetes_secret_v1.this', stored), isClean),
      ]),
    ),
  ];
}

function driftBlocks(): Block[] {
  const lineOf = (id: Expr): Expr => get(local('notes'), get(began, id), id);
  const replaced = loop('name, line', LIVE, (name, line) => {
    const isNot = (known: Expr): Expr => not(call('strcontains', known, shortUid(line)));
    return {
      value: name,
      filter: call('try', and(isNot(shortUid(lineOf(name))), isNot(get(CREATED, 'input', 'uids'))), false),
    };
  });
  const watched = loop('id', call('concat', local('edited'), local('replaced')), (id) => ({
    value: id,
    filter: call('try', call('nonsensitive', get(variable('secrets'), id, 'warn_on_drift')), false),
  }));
  const notes = loop('time, written', ref('terraform_data.written'), (time, written) => ({
    key: time,
    value: get(written, 'input', 'secrets'),
    filter: op(get(written, 'input', 'at'), '!=', PLAN_TIME),
  }));
  return [
    LIVE_BLOCK,
    {
      header: ['locals'],
      body: {
        notes,
        edited: editedAmong(LIVE, lineOf),
        replaced: noted(
          'Deleted and made anew by someone else.',
          when(op(get(CREATED, 'input', 'at'), '==', PLAN_TIME), [], replaced),
        ),
      },
    },
    ...driftCheck(watched, replaceFlags('terraform_data.attempt', local('secrets_edited'))),
  ];
}

/** They need `local.names`, `revisions`, `data` and `descriptions` by ID. `checks` run for each Secret. */
export function manyRecords(checks: readonly Check[]): ModuleBlock[] {
  return inFile('records.tf', [
    FIRST_BLOCK,
    ...attemptBlocks(checks),
    writtenBlock(),
    ...createdBlocks(),
    ...driftBlocks(),
  ]);
}
