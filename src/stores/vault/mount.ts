import { codeOf } from '../../terraform/argument';
import { conditions, nested } from '../../terraform/body';
import { call, get, not, op, ref, template, type Expr } from '../../terraform/expression';
import type { StackSupport } from '../../terraform/stack-support';
import { stackBlocks } from '../stack-blocks';
import type { Entry } from '../store';
import type { VaultPlace } from './store';

const ADVICE = {
  1: ' is not KV version 1. For version 2, leave out kvVersion, or take the mount out of vaultKv1Mounts.',
  2: ' is not KV version 2. To read version 1, add { kvVersion: 1, revision: 1 }, or for a reference vaultKv1Mounts.',
};

/**
 * A block that fails unless the mount has that engine, for the reads to wait for: they would only say that the secret
 * is missing. Vault answers it for any token that may use something under the mount.
 */
export function checkedMount(support: StackSupport, entry: Entry, { mount, namespace }: VaultPlace, kv: 1 | 2): Expr {
  const key = ['vault-mount', entry.provider?.alias, codeOf(support, [mount, namespace ?? null]), kv];
  return support.once(key, (id) => {
    const engine = call('jsondecode', call('nonsensitive', get(ref('self'), 'data_json')));
    const isKv = call('contains', ['kv', 'generic'], get(engine, 'type'));
    const isKv2 = call('try', op(get(engine, 'options', 'version'), '==', '2'), false);
    const check = {
      condition: kv === 2 ? isKv2 : op(isKv, '&&', not(isKv2)),
      message: template('The Vault mount ', mount, ADVICE[kv]),
    };
    return stackBlocks(support, entry, () => id).data('vault_kv_secret', id, {
      path: template('sys/internal/ui/mounts/', mount),
      namespace,
      lifecycle: nested({ postcondition: conditions([check]) }),
    });
  });
}
