import { call, get, op, template, type Expr, type Term } from '../terraform/expression';

// What a plan can see of a Secret whose data it cannot read.

/** The provider refreshes it. In a plan that updates the Secret it is still the one from before. */
export function resourceVersion(secret: Expr): Expr {
  return get(secret, 'metadata', 0, 'resource_version');
}

/** `secrets` names those that were edited, and `command` sends them again. */
export function editedMessage(secrets: Term, command: Term): Expr {
  return template(
    'Changed outside Terraform: the Secret ',
    secrets,
    '. Its next write replaces all its keys. To send it again now, run: ',
    command,
  );
}

/** After a move or an import the provider keeps the old values in state, until the Secret is replaced. */
export function storesNoData(secret: Expr): Expr {
  return op(call('try', call('length', get(secret, 'data')), 0), '==', 0);
}

export function storedDataMessage(secrets: Term, command: Term): Expr {
  return template(
    'State still holds the old values of the Secret ',
    secrets,
    ', from before it was moved or imported here. Only replacing it takes them out. Run: ',
    command,
  );
}
