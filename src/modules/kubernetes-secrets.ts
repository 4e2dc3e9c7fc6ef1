import { attemptRecord, stampOf } from '../core/confirmed-write';
import { revisionOf } from '../core/revision';
import { unfinishedWrite } from '../kubernetes/confirmation';
import { holdsNoData, storedValues } from '../kubernetes/migration';
import { afterWrite, driftCheck } from '../kubernetes/records/drift';
import { DATA_KEY, SECRET_TOO_LARGE } from '../kubernetes/rules';
import { fitsInSecret } from '../kubernetes/secret-resource';
import { conditions, nested, noted, type Block, type Check } from '../terraform/body';
import { ruleCondition } from '../terraform/conditions';
import {
  call,
  entries,
  every,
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
import { PLAN_TIME, record } from '../terraform/record';
import { inFile, local, replaceFlag, replaceFlags, variable, type ModuleDefinition } from './definition';
import { nameIn, namespaceIn, VARIABLES } from './kubernetes-secrets-variables';
import { AS_BASE64, asBase64, base64Checks, isFilled, sizeOf } from './secret-data';
import {
  afterReading,
  editedSecrets,
  FIRST_BLOCK,
  LIVE,
  LIVE_BLOCK,
  recordBlock,
  SECRETS,
  STORES_NO_DATA,
  withPreconditions,
} from './secret-records';
import { annotationKey, KUBERNETES_PROVIDER } from './secret-resource';
import { linesOf, shown, textLine } from './sources';

// A module cannot have the import blocks with which a stack confirms all its writes at once. So each Secret has an
// attempt of its own, and one `written` confirms all attempts of the same plan.

const secrets = variable('secrets');
const KEY = ref('each.key');
const own = (map: Expr, ...path: string[]): Expr => get(map, KEY, ...path);

function bySecret(value: (secret: Expr, id: Expr) => Term): Expr {
  return loop('id', local('ids'), (id) => ({ key: id, value: value(get(secrets, id), id) }));
}

function secretLines(secret: Expr): Expr {
  const keys = call('nonsensitive', call('coalesce', get(secret, 'secret_keys'), ['(all keys)']));
  const line = template(get(secret, 'source'), ', revision ', get(secret, 'revision'));
  return call(
    'merge',
    loop('key', keys, (key) => ({ key, value: line })),
    linesOf(get(secret, 'plain_data'), (_, text) => textLine(text)),
  );
}

const given = (name: string): Expr => bySecret((_, id) => call('try', get(variable(name), id), object({})));
const WRITTEN = ['revision', 'source', 'secret_keys', 'plain_data', 'type'];

const dataBlock: Block = {
  header: ['locals'],
  body: {
    ids: call('nonsensitive', call('toset', call('keys', secrets))),
    text: given('secret_data'),
    binary: given('secret_data_base64'),
    given_keys: bySecret((_, id) =>
      call('concat', call('keys', get(local('text'), id)), call('keys', get(local('binary'), id))),
    ),
    data: noted(
      AS_BASE64,
      bySecret((secret, id) =>
        asBase64(call('merge', get(secret, 'plain_data'), get(local('text'), id)), get(local('binary'), id), (value) =>
          call('try', value, ''),
        ),
      ),
    ),
    revisions: noted(
      'The provider rewrites the data only when this number changes, so it covers all that is written.',
      bySecret((secret) => revisionOf(WRITTEN.map((field) => get(secret, field)))),
    ),
    lines: bySecret(secretLines),
    descriptions: noted(
      'What the plan says of each key.',
      bySecret((_, id) => shown(get(local('lines'), id))),
    ),
  },
};

/** They run for each Secret, because a message cannot name what only an ephemeral value tells. */
function valueChecks(): Check[] {
  const [keys, named] = [own(local('given_keys')), own(secrets, 'secret_keys')];
  const isAsNamed = call('try', op(call('sort', keys), '==', call('sort', named)), false);
  const total = op(call('length', keys), '+', call('length', own(secrets, 'plain_data')));
  const checks: Check[] = [
    {
      condition: when(op(named, '==', null), op(call('length', keys), '>', 0), isAsNamed),
      message:
        'secret_data and secret_data_base64 must together have its secret_keys and no other key, or at least one ' +
        'key where it has no secret_keys. For plain_data alone, set secret_keys = [].',
    },
    {
      condition: op(call('length', own(local('data'))), '==', total),
      message: 'a key is in more than one of plain_data, secret_data and secret_data_base64. Give each key once.',
    },
    { condition: every('key', keys, (key) => ruleCondition(DATA_KEY, key)), message: `each key ${DATA_KEY.message}` },
    isFilled('secret_data', own(local('text'))),
    ...base64Checks('secret_data_base64', own(local('binary'))),
    { condition: fitsInSecret(sizeOf(own(local('data')))), message: `the data ${SECRET_TOO_LARGE}` },
  ];
  return checks.map(({ condition, message }) => ({ condition, message: template(KEY, ': ', message) }));
}

function recordBlocks(): Block[] {
  const [attempts, began, notes] = [ref('terraform_data.attempt'), local('began'), local('notes')];
  const attempt = attemptRecord([own(local('revisions')), variable('revision')], own(local('descriptions')));
  const members = own(local('writes'));
  const versions = loop('id', members, (id) => ({ key: id, value: get(LIVE, id) }));
  const finished = (kept: Expr): Check[] => [
    {
      condition: or(op(get(kept, 'at'), '==', KEY), op(KEY, '==', ref('terraform_data.first.input'))),
      message: unfinishedWrite(
        template('Each of the Secrets ', call('join', ', ', members)),
        template(
          "Change the module's revision, or run:\n  terraform apply ",
          replaceFlags('terraform_data.attempt', members),
        ),
      ),
    },
  ];
  const stored = loop('id, secret', SECRETS, (id, secret) => ({ value: id, filter: op(storedValues(secret), '>', 0) }));
  const watched = loop('id', local('edited'), (id) => ({
    value: id,
    filter: get(secrets, id, 'warn_on_drift'),
  }));
  return [
    FIRST_BLOCK,
    recordBlock(
      'attempt',
      "Notes the plan that began a Secret's latest write. That plan shows the source of each key here.",
      {
        for_each: local('ids'),
        ...withPreconditions(attempt, valueChecks()),
        ...afterReading(local('data')),
      },
    ),
    {
      header: ['locals'],
      body: {
        began: loop('id, attempt', attempts, (id, each) => ({ key: id, value: get(each, 'input', 'at') })),
        writes: noted(
          'The Secrets by the time of the plan that began their latest write.',
          call(
            'transpose',
            loop('id, time', began, (id, time) => ({ key: id, value: [time] })),
          ),
        ),
        sent_revisions: noted(
          'Each also changes when its attempt is replaced by hand, which sends the data again.',
          loop('id, attempt', attempts, (id, each) => ({
            key: id,
            value: op(get(local('revisions'), id), '+', stampOf(each)),
          })),
        ),
      },
    },
    recordBlock(
      'written',
      'Notes the plan that finished the writes of one plan, which must be the same one. timestamp() has the apply ' +
        'read the Secrets, not the plan.',
      {
        for_each: call('toset', call('keys', local('writes'))),
        ...record(object({ at: PLAN_TIME, secrets: afterWrite(versions, null) }), undefined, finished),
        depends_on: [SECRETS],
      },
    ),
    LIVE_BLOCK,
    {
      header: ['locals'],
      body: {
        notes: loop('time, written', ref('terraform_data.written'), (time, written) => ({
          key: time,
          value: get(written, 'input', 'secrets'),
          filter: op(get(written, 'input', 'at'), '!=', PLAN_TIME),
        })),
        edited: editedSecrets((id) => get(notes, get(began, id), id)),
      },
    },
    ...driftCheck(watched, replaceFlags('terraform_data.attempt', local('secrets_edited'))),
    {
      comment: 'After a move or an import the provider keeps the old values in state.',
      header: ['locals'],
      body: {
        stored,
        stores_no_data: noted('Unlike the names, this is known in a plan that also creates a Secret.', STORES_NO_DATA),
      },
    },
    recordBlock('migration', 'Refuses a plan that leaves them there.', {
      lifecycle: nested({
        precondition: conditions([
          holdsNoData(
            template('Each of the Secrets ', call('join', ', ', local('stored'))),
            replaceFlags('kubernetes_secret_v1.this', local('stored')),
            or(not(variable('refuse_stored_data')), op(call('length', local('stored')), '==', 0)),
          ),
        ]),
      }),
    }),
  ];
}

export const kubernetesSecrets: ModuleDefinition = {
  name: 'kubernetes-secrets',
  description:
    'Many Kubernetes Secrets in one call, which is faster than a call of `kubernetes-secret` for each and has one ' +
    'repair for all. The secret values are in neither plan nor state. No value may depend on an output of the same call.',
  providers: KUBERNETES_PROVIDER,
  variables: VARIABLES,
  main: [
    dataBlock,
    {
      header: ['resource', 'kubernetes_secret_v1', 'this'],
      body: {
        for_each: local('ids'),
        metadata: nested({
          name: nameIn(KEY),
          namespace: namespaceIn(KEY),
          labels: own(secrets, 'labels'),
          annotations: own(secrets, 'annotations'),
        }),
        type: own(secrets, 'type'),
        binary_data_wo: own(local('data')),
        binary_data_wo_revision: own(local('sent_revisions')),
      },
    },
    ...inFile('records.tf', recordBlocks()),
  ],
  outputs: {
    names: {
      description: 'The name of each Secret, by its key. Whatever uses one is applied after all Secrets.',
      value: bySecret((_, id) => nameIn(id)),
      preconditions: [
        holdsNoData(
          'A Secret that was moved or imported here',
          template(replaceFlag('kubernetes_secret_v1.this["NAMESPACE/NAME"]'), ', with that flag for each of them.'),
          local('stores_no_data'),
        ),
      ],
      dependsOn: [ref('terraform_data.migration')],
    },
    pod_annotations: {
      description: "Annotations for a pod template, by the Secret's key. They change with it, which rolls the pods.",
      value: bySecret((_, id) => entries([[annotationKey(nameIn(id)), call('tostring', get(local('revisions'), id))]])),
      dependsOn: [SECRETS],
    },
  },
};
