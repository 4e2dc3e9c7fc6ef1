import { secretNameOf, vaultNameOf } from '../stores/key-vault/identifiers';
import { versionIn, versionLookup } from '../stores/key-vault/latest-version';
import { conditions, nested } from '../terraform/body';
import { call, get, op, ref, template, when, type Expr, type Term } from '../terraform/expression';
import { declare, each, isEmpty, type Declarations } from './declarations';
import { OTHER_VAULT } from './rules';

/** A change to a secret makes no revision, but a change to a variable does. This one changes with the versions. */
export const VERSIONS_VARIABLE = 'SECRET_VERSIONS';

export function digestOf(versions: Term): Expr {
  return call('substr', call('sha256', call('jsonencode', versions)), 0, 12);
}

/** The variable with the digest in its name, so that it needs no value, and an app can have several. */
export function versionsVariable(versions: Term): Expr {
  return template(`${VERSIONS_VARIABLE}_`, digestOf(versions));
}

/** `urls`, of which those that `versions` names are pinned to it. */
export function pinned(urls: Expr, versions: Expr): Expr {
  if (isEmpty(versions)) return urls;
  return each('name, url', urls, (key, url) => {
    const secret = call('join', '/', call('slice', call('split', '/', url), 0, 5));
    return {
      key,
      value: when(call('contains', call('keys', versions), key), template(secret, '/', get(versions, key)), url),
    };
  });
}

/** The version of each of `urls`: the one that it names, or else the latest. No value is read. */
export function declareLatestVersions(to: Declarations, urls: Expr, vaultIds: Expr): Expr {
  const name = ref('each.key');
  const enabled = {
    condition: get(ref('self.output'), 'enabled'),
    message: template(
      `${to.place('secrets')} refers to a secret whose latest version is disabled. Enable it, or add one. Found: `,
      name,
      '.',
    ),
  };
  const sameVault = {
    condition: op(call('lower', call('basename', get(vaultIds, name))), '==', vaultNameOf(ref('each.value'))),
    message: template(`${to.place('vaultId')} ${OTHER_VAULT} Found: `, name, '.'),
  };
  const latest = declare(to, {
    mode: 'data',
    type: 'azapi_resource',
    name: 'latest',
    comment: 'Resource Manager tells the version of a secret, and never its value.',
    forEach: urls,
    body: {
      ...versionLookup(get(vaultIds, name), secretNameOf(ref('each.value'))),
      lifecycle: nested({ precondition: conditions([sameVault]), postcondition: conditions([enabled]) }),
    },
  }).value;
  return each('name, url', urls, (key, url) => ({
    key,
    value: call('try', get(call('split', '/', url), 5), versionIn(get(latest, key))),
  }));
}
