import type { Construct } from 'constructs';
import { trim } from '../core/transforms';
import { expr, knownText } from '../terraform/expression';
import { SecretBase, secretKind } from './secret-base';
import type { SecretOptions } from './secret-options';
import { BEARER_TOKEN } from './token-rules';
import { TOKEN_KEY } from './token-volume';

/**
 * The Secret of a TokenFile.
 *
 * @internal
 */
export class TokenSecret extends SecretBase {
  constructor(scope: Construct, id: string, options: SecretOptions, token: unknown) {
    super(
      scope,
      id,
      options,
      secretKind({}, (delivery) => {
        const secret = delivery.secret('token', token);
        const known = knownText(secret.value);
        const value = known === undefined ? delivery.local('trimmed', trim(secret.value)) : expr(known.trim());
        delivery.filled('token', secret, value);
        delivery.ruleOf(secret, 'token', value, BEARER_TOKEN);
        delivery.describe(TOKEN_KEY, token);
        // Were the Secret a KubernetesSecret before, with the same source, it must still be rewritten trimmed.
        delivery.track(TOKEN_KEY, 'trimmed');
        return { type: 'Opaque', data: new Map([[TOKEN_KEY, value]]) };
      }),
    );
  }
}
