import { and, call, expr, get, not, op, template, type Expr, type Term } from '../../terraform/expression';
import { choose, declareGuards, each, flatEach, isEmpty, joined, keysOf, type Declarations } from '../declarations';
import { SYSTEM } from '../identifiers';
import { UNKNOWN_CONTAINER, UNKNOWN_SCALE_RULE } from '../rules';
import type { PatchInput } from './input';
import type { Target } from './target';

const namesIn = (items: Expr): Expr => each('item', items, (item) => ({ value: get(item, 'name') }));

const without = (names: Expr, others: Expr): Expr => (isEmpty(names) ? names : call('setsubtract', names, others));

const lacks = (list: Term, item: Term): Expr => not(call('contains', list, item));

/** The variables of a container that `removeEnv` names. */
export function unboundIn(input: PatchInput, container: Expr): Expr {
  return call('try', get(input.removeEnv, get(container, 'name')), []);
}

/** Compares the input with the app before anything is written. Gives what every write must come after. */
export function declarePatchGuards(to: Declarations, input: PatchInput, app: Target): readonly Expr[] {
  const containers = namesIn(app.has('containers'));
  const { assignIdentity, remove } = input;
  return declareGuards(to, 'guards', [
    {
      name: 'unknown_containers',
      input: 'env',
      message: `or a mount ${UNKNOWN_CONTAINER}`,
      offenders: without(input.containers, containers),
    },
    {
      name: 'unknown_containers_to_unbind',
      input: 'removeEnv',
      message: UNKNOWN_CONTAINER,
      offenders: without(keysOf(input.removeEnv), containers),
    },
    {
      name: 'unknown_scale_rules',
      input: 'scaleRules',
      message: UNKNOWN_SCALE_RULE,
      offenders: without(keysOf(input.scaleRules), namesIn(app.has('scale_rules'))),
    },
    {
      name: 'volumes_of_other_types',
      input: 'volumes',
      message: 'names a volume that the app has with another storage type. Choose another name.',
      offenders: each('volume', isEmpty(input.volumes) ? [] : app.has('volumes'), (volume) => ({
        value: get(volume, 'name'),
        filter: and(
          call('contains', keysOf(input.volumes), get(volume, 'name')),
          op(get(volume, 'type'), '!=', 'Secret'),
        ),
      })),
    },
    {
      name: 'secrets_without_identity',
      input: 'identity',
      message:
        "of these secrets is not assigned to the app. Have the app's owner assign it, " +
        'or let the patch assign a user-assigned one.',
      offenders: each('name, identity', input.unassigned, (name, identity) => ({
        value: name,
        filter: assignIdentity === false ? undefined : choose(assignIdentity, op(identity, '==', SYSTEM), true),
      })),
    },
    {
      name: 'uses_of_removed_secrets',
      input: 'remove',
      message: 'names a secret that is still in use. Bind each use to another secret, or remove the variable.',
      offenders: isEmpty(remove) ? remove : usesThatStay(input, app),
    },
    {
      name: 'last_secrets',
      input: 'remove',
      message:
        'would leave the app without secrets, and a patch never sends an empty list. ' +
        'Remove the last one with: az containerapp secret remove.',
      offenders: isEmpty(remove)
        ? remove
        : each('name', remove, (value) => {
            const left = call('setsubtract', joined(app.has('secrets'), keysOf(input.urls)), remove);
            return { value, filter: op(call('length', left), '==', 0) };
          }),
    },
  ]);
}

/** Describes each use of a removed secret that the patch neither rebinds nor removes. */
function usesThatStay(input: PatchInput, app: Target): Expr {
  const removed = (secret: Expr): Expr => call('contains', input.remove, secret);
  const setIn = (map: Expr, owner: Expr): Expr =>
    isEmpty(map) ? expr([]) : call('try', keysOf(get(map, get(owner, 'name'))), []);
  return joined(
    flatEach('container', app.has('containers'), (container) =>
      each('variable', get(container, 'env'), (variable) => ({
        value: template('variable ', get(variable, 'name'), ' of container ', get(container, 'name')),
        filter: and(
          removed(get(variable, 'secret')),
          lacks(setIn(input.env, container), get(variable, 'name')),
          lacks(unboundIn(input, container), get(variable, 'name')),
        ),
      })),
    ),
    each('registry', app.has('registries'), (registry) => ({
      value: template('registry ', get(registry, 'server')),
      filter: and(removed(get(registry, 'secret')), lacks(keysOf(input.registries), get(registry, 'server'))),
    })),
    flatEach('volume', app.has('volumes'), (volume) =>
      each('secret', get(volume, 'secrets'), (secret) => ({
        value: template('volume ', get(volume, 'name')),
        filter: and(removed(secret), lacks(keysOf(input.volumes), get(volume, 'name'))),
      })),
    ),
    flatEach('rule', app.has('scale_rules'), (rule) =>
      each('auth', get(rule, 'auth'), (auth) => ({
        value: template('scale rule ', get(rule, 'name')),
        filter: and(
          removed(get(auth, 'secretRef')),
          lacks(setIn(input.scaleRules, rule), call('try', get(auth, 'triggerParameter'), '')),
        ),
      })),
    ),
  );
}
