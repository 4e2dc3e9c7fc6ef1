import type { Delivery } from '../core/delivery';
import { treeOf, type Path } from '../core/tree';
import { knownText, type Expr, type Term } from '../terraform/expression';
import { STORABLE_TEXT } from './rules';

/** Checks what the provider stores of a tree, and gives its expression. `standIn` takes the place of each secret. */
export function withoutSecrets(
  delivery: Delivery,
  prop: string,
  tree: unknown,
  standIn: (secret: unknown, path: Path) => Term,
): Expr {
  return treeOf(delivery, prop, tree, standIn, STORABLE_TEXT);
}

/** Binds a SecretValue and gives its text. Plain text that is empty was meant to be. */
export function secretText(delivery: Delivery, place: string, value: unknown, allowEmpty = false): Expr {
  const secret = delivery.secret(place, value);
  if (!allowEmpty && knownText(secret.value) === undefined) delivery.filled(place, secret);
  return secret.value;
}
