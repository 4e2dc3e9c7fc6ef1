import { SECOND_IS_OVER } from '../core/confirmed-write';
import { and, call, get, not, op, or, ref, template, type Expr } from '../terraform/expression';
import { PLAN_TIME, record, withPreconditions } from '../terraform/record';
import { declare, each, type Declarations, type Flag } from './declarations';

// Terraform revokes a grant before it updates the app, so a secret must lose its uses one apply before it goes.
// create_before_destroy would turn that order round, but it spreads to the vault and to all else that a grant depends
// on, and Azure refuses the second copy of a grant that is replaced.
//
// A configuration cannot see what has left it. It can see which of its records an earlier plan made, and that is enough
// to count the grants that there were, and those of them that stay.

export interface RemovalInput {
  /** For each grant that the app needs, by its key, the name of a secret that needs it. */
  readonly grants: Expr;
  /** The names of the secrets that a revision of the app uses. */
  readonly uses: Expr;
  readonly wanted: Expr;
  /** Lifts the refusal. */
  readonly atOnce: Flag;
}

/** Refuses a plan that drops a grant and changes the uses. Gives what the grants must come after. */
export function declareRemovalGuard(to: Declarations, { grants, uses, wanted, atOnce }: RemovalInput): Expr[] {
  const size = call('length', grants);
  const total = template('total ', size);
  const counts = call('concat', call('formatlist', 'at least %d', call('range', 1, op(size, '+', 1))), [total]);
  const facts = call(
    'merge',
    each('key, name', grants, (key, name) => ({ key: template('grant ', key), value: template('secret ', name) })),
    each('fact', counts, (key) => ({ key, value: 'true' })),
  );
  const seen = declare(to, {
    mode: 'resource',
    type: 'terraform_data',
    name: 'seen',
    comment: 'Notes since when each of these has been true, which tells a later plan whether a grant has left.',
    forEach: each('fact, subject', facts, (key, value) => ({ key, value, filter: wanted })),
    body: record(template(ref('each.value'), ' since ', PLAN_TIME)),
  });
  const before = to.local(
    'true_before',
    each('fact, note', seen.value, (value, note) => ({
      value,
      filter: not(call('endswith', get(note, 'input'), PLAN_TIME)),
    })),
  );
  const count = (start: string): Expr =>
    call(
      'length',
      each('fact', before, (value) => ({ value, filter: call('startswith', value, start) })),
    );
  const staying = to.local('staying_grants', count('grant'));
  const leaves = to.local(
    'a_grant_leaves',
    or(op(count('at least'), '>', staying), and(op(staying, '==', size), not(call('contains', before, total)))),
  );
  const message =
    `${to.place('secrets')} loses a secret in the plan that changes which secrets are in use, so its grant would go ` +
    'while the running revision needs it. Take two steps: first apply with that secret named in secrets but used ' +
    'nowhere, then drop it. The plan names it where it destroys the input "secret NAME since ...". ' +
    `If no revision uses it, set ${to.name('access.removeAtOnce')}.`;
  const lastChange = record(PLAN_TIME, call('sort', call('distinct', uses)), (since) => [
    { condition: or(op(since, '!=', PLAN_TIME), not(leaves), ...(atOnce === false ? [] : [atOnce])), message },
  ]);
  const used = declare(to, {
    mode: 'resource',
    type: 'terraform_data',
    name: 'uses',
    comment: 'Terraform revokes a grant before it updates the app, so a secret must lose its uses an apply earlier.',
    when: wanted,
    body: withPreconditions(lastChange, [SECOND_IS_OVER]),
  });
  return [...seen.address, ...used.address];
}
