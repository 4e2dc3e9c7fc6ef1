import type { Construct } from 'constructs';
import { codeOf, localToken } from '../terraform/argument';
import { after, call, type Term } from '../terraform/expression';
import { ephemeral } from '../terraform/record';
import { shortHash } from '../terraform/stack-support';
import { Delivery } from './delivery';

const PROP = 'the value of asEphemeral';

/** A secret as a token that Terraform refuses to store. What uses it waits for the checks of its source. */
export function ephemeralToken(scope: Construct, value: unknown): string {
  if (typeof scope?.node?.path !== 'string') {
    throw new Error('SecretValue.asEphemeral: give the stack that uses the token, or a construct in it.');
  }
  const delivery = new Delivery(scope);
  const secret = delivery.secret(PROP, value);
  delivery.filled(PROP, secret);
  // Named after the place and not the version, so that a rotation plans nothing for it.
  const guard = delivery.guard([], `Ephemeral-${shortHash(codeOf(scope, secret.label))}`);
  const checked: Term = after(call('sensitive', secret.value), guard ? [guard.get('id')] : []);
  const elsewhere = `${scope.node.path}: ${PROP} is used in another stack. Call asEphemeral with that stack.`;
  return localToken(scope, delivery.local('ephemeral', ephemeral(checked)), elsewhere);
}
