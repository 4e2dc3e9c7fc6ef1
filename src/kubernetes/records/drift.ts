import type { TerraformResource } from 'cdktf';
import { conditions, type Block } from '../../terraform/body';
import { addressOf } from '../../terraform/elements';
import {
  and,
  call,
  entries,
  expr,
  get,
  loop,
  op,
  ref,
  template,
  when,
  type Expr,
  type Term,
} from '../../terraform/expression';

// Terraform cannot read a write-only value back, but it refreshes a Secret's resource version, which any edit moves.
// A record notes the versions after our own write, and a check block warns when they differ.

/** A list with `pick` of every instance of `resources`. */
export function eachSecret(resources: readonly TerraformResource[], pick: (secret: Expr) => Expr): Expr {
  const picked = resources.map((resource) => {
    const address = ref(addressOf(resource));
    return resource.forEach ? loop('secret', address, (secret) => ({ value: pick(secret) })) : pick(address);
  });
  return resources.some(({ forEach }) => forEach) ? call('flatten', picked) : expr(picked);
}

export function metadataOf(secret: Expr): Expr {
  return get(secret, 'metadata', 0);
}

export function nameOf(metadata: Expr): Expr {
  return template(get(metadata, 'namespace'), '/', get(metadata, 'name'));
}

/** For a record. It is unknown at plan, because the provider plans an update with the version from before it. */
export function afterWrite(versions: Term, otherwise: Term): Expr {
  return when(op(call('timestamp'), '==', ''), otherwise, versions);
}

const DIGITS = 8;

/** Enough of a Secret's UID to tell it from another one of the same name. It is also how a line of `liveVersions` starts. */
export function shortUid(uid: Term): Expr {
  return call('substr', uid, 0, DIGITS);
}

/**
 * For a record that is made only when data is written: a line for each Secret, by `namespace/name`. Terraform also
 * moves a resource version when it changes labels or creates the Secret again, so the line says which Secret it is of.
 */
export function liveVersions(metadata: Term): Expr {
  return loop('secret', metadata, (secret) => {
    const pairs = ['labels', 'annotations'].map((name) => call('merge', get(secret, name), entries([])));
    const digest = call('substr', call('sha256', call('jsonencode', pairs)), 0, DIGITS);
    const words = [shortUid(get(secret, 'uid')), digest, get(secret, 'resource_version')];
    return { key: call('nonsensitive', nameOf(secret)), value: call('nonsensitive', call('join', ' ', words)) };
  });
}

/** The names in `live` whose line differs in the version alone. `noted` gives the earlier line, or fails. */
export function editedAmong(live: Term, noted: (name: Expr) => Expr): Expr {
  return loop('name, line', live, (name, line) => {
    const isSameSecret = call('startswith', noted(name), call('substr', line, 0, 2 * DIGITS + 1));
    return { value: name, filter: call('try', and(op(noted(name), '!=', line), isSameSecret), false) };
  });
}

/** For a record that is made with every change to its Secrets. The versions alone will do, which keeps a plan short. */
export function resourceVersions(metadata: Term): Expr {
  const versions = loop('secret', metadata, (secret) => ({ value: get(secret, 'resource_version') }));
  return afterWrite(call('join', ' ', versions), '');
}

/** The names of the Secrets whose version is no longer the one in `noted`. */
export function editedSince(metadata: Term, noted: Expr): Expr {
  return loop('position, secret', metadata, (position, secret) => {
    const differs = op(get(secret, 'resource_version'), '!=', get(call('split', ' ', noted), position));
    return { value: nameOf(secret), filter: differs };
  });
}

/** `edited` is a list of names, and `flags` send those Secrets again. */
export function driftCheck(edited: Term, flags: Term): Block[] {
  const names = ref('local.secrets_edited');
  const message = template(
    'Changed outside Terraform since the last write: the Secret ',
    call('join', ', the Secret ', names),
    '. The data may no longer be what its source holds. The next write replaces all keys, also those that were added. ' +
      'Send it again: terraform apply ',
    flags,
  );
  return [
    { header: ['locals'], body: { secrets_edited: edited } },
    {
      header: ['check', 'secrets_unedited'],
      body: { assert: conditions([{ condition: op(call('length', names), '==', 0), message }]) },
    },
  ];
}
