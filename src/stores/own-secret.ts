import type { Blocks } from '../terraform/blocks';
import { noted, type Body } from '../terraform/body';
import { choose, get, op, template, type Expr } from '../terraform/expression';
import { record } from '../terraform/record';
import type { Write } from './destination';
import type { Entry } from './store';
import { lifecycleOf } from './write';

// For a store that keeps a secret and its versions apart.

/**
 * With `overwrite` the secret is someone else's, and only versions are added to it. Gives the secret's address as the
 * one instance of a counted resource.
 */
export function ownSecret(blocks: Blocks, type: string, body: Body, { overwrite, attempt, protection }: Write): Expr {
  const secret = blocks.resource(type, 'secret', {
    count: noted('With overwrite, the secret is there already and stays after a destroy.', choose(overwrite, 0, 1)),
    ...body,
    depends_on: [attempt],
    lifecycle: lifecycleOf(protection),
  });
  return get(secret, 0);
}

/** Beside `ownSecret`: a later change of `overwrite` would delete the secret, or fail to make it. */
export function fixOwnership(blocks: Blocks, entry: Entry, version: Expr, { overwrite }: Write): void {
  const message = template('overwrite cannot change once ', entry.label, ' is written. Set it back.');
  const body = record(overwrite, entry.place, (kept) => [{ condition: op(kept, '==', overwrite), message }]);
  const comment = 'Turning overwrite on later would delete the secret.';
  blocks.resource('terraform_data', 'ownership', { depends_on: [version], ...body }, comment);
}
