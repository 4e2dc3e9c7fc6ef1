import type { Construct } from 'constructs';
import { bind, type SecretSource } from '../core/source';
import type { Destination } from '../stores/destination';
import { knownAfter, type Confirmed } from '../stores/write';
import { blocksUnder, type Blocks } from '../terraform/blocks';
import { call, template, type Expr } from '../terraform/expression';
import type { KeyPairSettings } from './generator';
import { publicKeyOf } from './random';

// All that stems from an ephemeral value is ephemeral. So a public key becomes plain text only by way of a store.

/** The public half of `privateKey`. Its block goes under `scope`. */
export function publicHalf(scope: Construct, privateKey: SecretSource, { type }: KeyPairSettings): SecretSource {
  return {
    describe(support) {
      const { place, version } = privateKey.describe(support);
      return { place: template('the public half of the key ', place), version };
    },
    bind(support) {
      const secret = bind(privateKey, support);
      const blocks = blocksUnder(scope, (_, id) => ({ id }));
      const [held] = secret.checks ?? [];
      const check = held && { ...held, message: template(`${scope.node.path}: the public key `, held.message) };
      const derived = publicKeyOf(blocks, type === 'ssh', secret.value, check);
      return { ...secret, value: support.local('public_key', call('sensitive', derived), scope) };
    },
  };
}

/** What was written to `destination`, which must have `readPlain`. */
export function plainText(blocks: Blocks, destination: Destination, { writeId, locator, written }: Confirmed): Expr {
  const text = destination.readPlain?.(blocks, knownAfter(writeId, locator), [written]);
  return call('nonsensitive', call('sensitive', text ?? null));
}
