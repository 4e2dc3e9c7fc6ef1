import { nested, noted } from '../../terraform/body';
import { entries, object, ref, type Expr } from '../../terraform/expression';
import { choose, declare, NONE, type Declarations, type Flag } from '../declarations';
import type { Target } from './target';

/**
 * A destroy cannot take a patch off: that needs the app's plain secrets, and Terraform reads nothing while it destroys.
 * Nor can a plan tell a destroy from the end of a detached patch, as `prevent_destroy` would have to. So this is
 * destroyed first, and fails while the patch is on the app, which leaves the grants and the identity in place. It works
 * from the state alone, and so also when the patch is deleted from the configuration.
 */
export function declareDestroyStop(
  to: Declarations,
  app: Target,
  wanted: Flag,
  stops: Flag,
  after: readonly Expr[],
): void {
  const message =
    `This patch is still on the app. Apply it with ${to.name('detach')} set to true, and only then destroy it. ` +
    'If the app is gone, take this resource out with terraform state rm.';
  declare(to, {
    mode: 'resource',
    type: 'azapi_resource_action',
    name: 'detach_before_destroy',
    comment: 'Is destroyed before the grants and the identity, and fails while the patch is on the app.',
    when: wanted,
    after,
    body: {
      ...app.arguments,
      method: 'GET',
      when: 'destroy',
      ignore_not_found: true,
      headers: noted(
        'azapi refuses a header of this name, and shows it, before it sends anything.',
        choose(stops, entries([[message, '']]), NONE),
      ),
      retry: noted(
        'Matches no error. Without it, azapi tries that request again for half an hour.',
        object({ error_message_regex: ['^none$'] }),
      ),
      lifecycle: nested({ ignore_changes: [ref('resource_id'), ref('type')] }),
    },
  });
}
