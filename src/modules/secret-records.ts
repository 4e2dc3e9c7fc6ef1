import { attemptRecord, firstRecord, isNew } from '../core/confirmed-write';
import { sentRevision, writtenBody } from '../kubernetes/confirmation';
import { holdsNoData, storedValues } from '../kubernetes/migration';
import { afterWrite, driftCheck, editedAmong, liveVersions, metadataOf } from '../kubernetes/records/drift';
import { noted, type Block, type Body } from '../terraform/body';
import { and, call, get, loop, not, op, or, ref, template, when, type Expr, type Term } from '../terraform/expression';
import { withPreconditions } from '../terraform/record';
import {
  addressVariable,
  inFile,
  local,
  replaceFlag,
  types,
  variable,
  type ModuleBlock,
  type Variable,
} from './definition';

// The records around `kubernetes_secret_v1.this` in a module that updates Secrets in place.

export const SECRETS = ref('kubernetes_secret_v1.this');
const attempt = ref('terraform_data.attempt');

/** Needs `recordBlocks`. */
export const SENT_REVISION = local('sent_revision');

export const refuseStoredDataVariable: Variable = {
  description:
    'Whether a plan fails while state holds the values of a Secret that was moved or imported here, and names the ' +
    'command that takes them out.',
  type: types.bool,
  default: true,
};

export const guardVariables: Record<string, Variable> = {
  address: addressVariable,
  warn_on_drift: {
    description:
      'Whether a plan warns of a Secret that was changed outside Terraform, also in its labels or annotations.',
    type: types.bool,
    default: true,
  },
  refuse_stored_data: refuseStoredDataVariable,
};

/** Not a postcondition of each Secret, whose time would grow with the square of their number. */
export const STORES_NO_DATA = or(
  not(variable('refuse_stored_data')),
  not(
    call(
      'anytrue',
      loop('secret', SECRETS, (secret) => ({ value: op(storedValues(secret), '>', 0) })),
    ),
  ),
);

export function recordBlock(name: string, comment: string, body: Body): Block {
  return { comment, header: ['resource', 'terraform_data', name], body };
}

export const FIRST_BLOCK = recordBlock(
  'first',
  'When an update fails, the provider still saves the new revision, and the next apply would succeed without ' +
    'sending anything. The records in this file catch that. This one notes the first plan: a creation is safe to retry.',
  firstRecord(),
);

/** For the `depends_on` of an attempt. */
export function afterReading(values: Expr): Body {
  return {
    depends_on: noted('A write begins only once its values are read, so a store that is down needs no repair.', [
      values,
    ]),
  };
}

/** What a plan sees of each Secret, by `namespace/name`. */
export const LIVE = local('live');

export const LIVE_BLOCK: Block = {
  comment:
    'Any edit moves the resource version of a Secret. So does Terraform, when it creates the Secret again or changes ' +
    'its metadata. The UID and the digest before the version show that, and it tells nothing until the next write.',
  header: ['locals'],
  body: {
    metadata: loop('secret', SECRETS, (secret) => ({ value: metadataOf(secret) })),
    live: liveVersions(local('metadata')),
  },
};

/**
 * For a module with one Secret, in any number of namespaces. It needs `local.revision`, and `local.descriptions` with
 * the plan's line for each key. `values` is ready once all that is written has been read. `flags` replace the Secrets.
 */
export function recordBlocks(values: Expr, flags: Term): ModuleBlock[] {
  const written = ref('terraform_data.written');
  const subject = template('The Secret ', call('nonsensitive', variable('name')));
  const sendAgain = local('send_again');
  const fix = template('Change revision, or run: terraform apply ', sendAgain);
  const edited = editedAmong(LIVE, (name) => get(written, 'input', 'secrets', name));
  const confirmed = writtenBody(ref('terraform_data.first'), attempt, subject, fix, {
    secrets: afterWrite(LIVE, null),
  });
  return inFile('records.tf', [
    FIRST_BLOCK,
    recordBlock('attempt', 'Notes the plan that began the latest write. That plan shows the source of each key here.', {
      ...attemptRecord(local('revision'), local('descriptions')),
      ...afterReading(values),
    }),
    recordBlock(
      'written',
      'Notes the plan that finished it, which must be the same one. timestamp() has the apply read the Secrets, not the plan.',
      {
        ...withPreconditions(confirmed, [holdsNoData(subject, local('replace_secrets'), local('stores_no_data'))]),
        depends_on: [SECRETS],
      },
    ),
    {
      header: ['locals'],
      body: {
        sent_revision: noted(
          'It also changes when the attempt is replaced by hand, which sends the data again.',
          sentRevision(local('revision'), attempt),
        ),
        send_again: replaceFlag('terraform_data.attempt'),
        stores_no_data: noted('After a move or an import the provider keeps the old values in state.', STORES_NO_DATA),
        replace_secrets: flags,
      },
    },
    LIVE_BLOCK,
    { header: ['locals'], body: { edited } },
    ...driftCheck(when(and(variable('warn_on_drift'), not(isNew(written))), local('edited'), []), sendAgain),
  ]);
}
