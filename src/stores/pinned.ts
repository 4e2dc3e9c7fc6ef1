import { Annotations } from 'cdktf';
import { printable } from '../core/description';
import { featureFlag } from '../core/feature-flags';
import type { StackSupport } from '../terraform/stack-support';
import type { Entry } from './store';

const FLAG = 'cdktf-secrets:trackPinnedVersions';

/**
 * Vault and SSM count from 1 again for a secret that is removed and made again, so a pinned number does not name one
 * value. To cover that changes the revisions of deployed stacks and can need another grant, so users opt in.
 */
export function tracksPinnedVersion(support: StackSupport, { label }: Entry): boolean {
  const flag = featureFlag(support, FLAG);
  if (flag === undefined) {
    support.once([FLAG], () =>
      Annotations.of(support).addWarning(
        `The stack pins a version of ${printable(label)}. If that is removed and made again, the same number names ` +
          `another value, which is not delivered. To follow that, add "${FLAG}": true to the context in cdktf.json: ` +
          'deployed values with a pinned version are then written once more. false turns this warning off.',
      ),
    );
  }
  return flag === true;
}
