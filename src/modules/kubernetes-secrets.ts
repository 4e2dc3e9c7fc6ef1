import { revisionOf } from '../core/revision';
import { DATA_KEY, SECRET_TOO_LARGE } from '../kubernetes/rules';
import { fitsInSecret } from '../kubernetes/secret-resource';
import { nested, noted, type Block, type Check } from '../terraform/body';
import { ruleCondition } from '../terraform/conditions';
import {
  call,
  entries,
  every,
  get,
  loop,
  object,
  op,
  ref,
  template,
  when,
  type Expr,
  type Term,
} from '../terraform/expression';
import { local, variable, type ModuleDefinition } from './definition';
import { CREATED, manyRecords, NONE_STORED } from './kubernetes-secrets-records';
import { nameIn, namespaceIn, VARIABLES } from './kubernetes-secrets-variables';
import { AS_BASE64, asBase64, base64Checks, isFilled, sizeOf } from './secret-data';
import { SECRETS } from './secret-records';
import { annotationKey, KUBERNETES_PROVIDER } from './secret-resource';
import { linesOf, shown, textLine } from './sources';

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
    ids: call('nonsensitive', call('keys', secrets)),
    names: noted(
      'For for_each, which goes through a map much faster than through a set.',
      bySecret((_, id) => nameIn(id)),
    ),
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
        for_each: local('names'),
        metadata: nested({
          name: ref('each.value'),
          namespace: namespaceIn(KEY),
          labels: own(secrets, 'labels'),
          annotations: own(secrets, 'annotations'),
        }),
        type: own(secrets, 'type'),
        binary_data_wo: own(local('data')),
        binary_data_wo_revision: own(local('sent_revisions')),
      },
    },
    ...manyRecords(valueChecks()),
  ],
  outputs: {
    names: {
      description: 'The name of each Secret, by its key. Whatever uses one is applied after all Secrets.',
      value: local('names'),
      preconditions: [NONE_STORED],
      dependsOn: [CREATED],
    },
    pod_annotations: {
      description: "Annotations for a pod template, by the Secret's key. They change with it, which rolls the pods.",
      value: loop('id, name', local('names'), (id, name) => ({
        key: id,
        value: entries([[annotationKey(name), call('tostring', get(local('revisions'), id))]]),
      })),
      dependsOn: [SECRETS],
    },
  },
};
