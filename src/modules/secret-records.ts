import { attemptRecord, firstRecord } from '../core/confirmed-write';
import { sentRevision, writtenBody } from '../kubernetes/confirmation';
import { editedMessage, resourceVersion, storedDataMessage, storesNoData } from '../kubernetes/drift';
import { conditions, nested, noted, type Block, type Body, type Check } from '../terraform/body';
import {
  call,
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
import { addressVariable, local, replaceCommand, types, variable, type Variable } from './definition';

// The records around `kubernetes_secret_v1.this` in a module that updates one Secret in place.

const SECRETS = ref('kubernetes_secret_v1.this');
const attempt = ref('terraform_data.attempt');
const SEND_AGAIN = replaceCommand('terraform_data.attempt');

/** Needs `local.revision` and `confirmationBlocks`. */
export const SENT_REVISION = sentRevision(local('revision'), attempt);

export const guardVariables: Record<string, Variable> = {
  address: addressVariable,
  warn_on_drift: {
    description:
      'Whether a plan warns of a Secret that was changed outside Terraform, also in its labels or annotations.',
    type: types.bool,
    default: true,
  },
  refuse_stored_data: {
    description:
      'Whether a plan fails while state holds the values of a Secret that was moved or imported here, and names the ' +
      'command that takes them out.',
    type: types.bool,
    default: true,
  },
};

/** The `lifecycle` of the Secret. `instance` is what follows its address, such as `[0]`. */
export function migrationGuard(instance: Term): Body {
  const command = replaceCommand(template('kubernetes_secret_v1.this', instance));
  const check = {
    condition: or(not(variable('refuse_stored_data')), storesNoData(ref('self'))),
    message: storedDataMessage(get(ref('self'), 'id'), command),
  };
  return { lifecycle: nested({ postcondition: conditions([check]) }) };
}

function recordBlock(name: string, comment: string, body: Body): Block {
  return { comment, header: ['resource', 'terraform_data', name], body };
}

/** See core/confirmed-write.ts. `descriptions` has the plan's line for each key, and `values` is what is written. */
export function confirmationBlocks(descriptions: Expr, values: Expr, checks: readonly Check[] = []): Block[] {
  const fix = template('Change revision, or run: ', SEND_AGAIN);
  return [
    recordBlock(
      'first',
      'When an update fails, the provider still saves the new revision, and the next apply would succeed without ' +
        'sending anything. Three records catch that. This one notes the first plan: a creation is safe to retry.',
      firstRecord(),
    ),
    recordBlock('attempt', 'Notes the plan that began the latest write. That plan shows the source of each key here.', {
      ...attemptRecord(local('revision'), descriptions),
      lifecycle: nested({ ignore_changes: [ref('input')], precondition: conditions(checks) }),
      depends_on: noted('A write begins only once its values are read, so a store that is down needs no repair.', [
        values,
      ]),
    }),
    recordBlock('written', 'Notes the plan that finished it, which must be the same one.', {
      ...writtenBody(ref('terraform_data.first'), attempt, template('The Secret ', variable('name')), fix),
      depends_on: [SECRETS],
    }),
  ];
}

/** Warns of an outside edit. A module whose released state lacks the record gives it a `count`. */
export function driftBlocks(count?: Term): Block[] {
  const seen = count === undefined ? ref('terraform_data.checks') : get(ref('terraform_data.checks'), 0);
  const versions = loop('secret', SECRETS, (secret) => ({ key: get(secret, 'id'), value: resourceVersion(secret) }));
  const ids = loop('secret', SECRETS, (secret) => ({ value: get(secret, 'id') }));
  const ownChanges = [
    get(attempt, 'input', 'at'),
    get(attempt, 'id'),
    ids,
    variable('labels'),
    variable('annotations'),
  ];
  const edited = loop('id, version', local('versions'), (id, version) => ({
    value: id,
    filter: op(version, '!=', get(seen, 'input', 'versions', id)),
  }));
  const atApply = when(op(call('timestamp'), '==', ''), null, local('versions'));
  const body = record(object({ at: PLAN_TIME, versions: atApply }), call('try', ownChanges, null));
  const isWatched = call('try', op(get(seen, 'input', 'at'), '!=', PLAN_TIME), false);
  return [
    recordBlock(
      'checks',
      'Notes the resource versions after each change of our own. timestamp() has the apply read them, not the plan. ' +
        'State from before the attempt had its present form gets them with its next write.',
      { count, ...body },
    ),
    { header: ['locals'], body: { versions, edited: when(isWatched, edited, []) } },
    {
      comment: 'A failed check is a warning.',
      header: ['check', 'drift'],
      body: {
        assert: conditions([
          {
            condition: or(not(variable('warn_on_drift')), op(call('length', local('edited')), '==', 0)),
            message: editedMessage(call('join', ', ', local('edited')), SEND_AGAIN),
          },
        ]),
      },
    },
  ];
}
