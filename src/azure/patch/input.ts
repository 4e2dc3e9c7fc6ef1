import { and, call, expr, get, not, op, when, type Expr } from '../../terraform/expression';
import { both, choose, each, flatEach, isEmpty, joined, keysOf, NONE, unless } from '../declarations';
import type { Declarations, Flag } from '../declarations';
import { SYSTEM } from '../identifiers';
import { VERSIONS_VARIABLE } from '../versions';
import type { Target } from './target';

/** What a patch is to do, checked and cleaned, in the shapes of the module's variables. */
export interface PatchSettings {
  readonly urls: Expr;
  readonly identities: Expr;
  /** The identity that the patch has made, which no one else's reference can be meant to use. */
  readonly createdIds: Expr;
  /** What must give the app a new revision when it changes. */
  readonly versions: Expr;
  readonly env: Expr;
  readonly registries: Expr;
  readonly volumes: Expr;
  readonly scaleRules: Expr;
  readonly remove: Expr;
  readonly removeEnv: Expr;
  readonly otherSecrets: Expr;
  readonly assignIdentity: Flag;
  /** Whether a secret's grant goes when its entry does. */
  readonly grantsPerSecret: Flag;
  /** Takes all of the above off the app instead of putting it on. */
  readonly detach: Flag;
  readonly usesDefaultApiVersion: Flag;
}

export interface PatchInput extends PatchSettings {
  /** The containers and init containers that get a variable or a mount. */
  readonly containers: Expr;
  /** Those of `identities` that the app lacks and must get. */
  readonly unassigned: Expr;
  /** The secrets to take off. */
  readonly leaving: Expr;
  /** The variables to take off, for each container of the app. */
  readonly unbound: Expr;
  /** The IDs of the identities to take off. */
  readonly released: Expr;
}

/** The keys that an input has for a container, volume or rule of the app. */
export const setIn = (map: Expr, owner: Expr, ...field: string[]): Expr =>
  isEmpty(map) ? joined() : call('try', keysOf(get(map, get(owner, 'name'), ...field)), []);

/** `list` where `flag` holds, and otherwise none. */
const onlyIf = (flag: Flag, list: Expr): Expr => (isEmpty(list) ? list : choose(flag, list, []));

export function declareInput(to: Declarations, settings: PatchSettings, app: Target): PatchInput {
  const { detach, removeEnv, env } = settings;
  const mounting = flatEach('volume', settings.volumes, (volume) => keysOf(get(volume, 'mounts')));
  const names = joined(keysOf(env), mounting);
  const assigned = each('id', app.has('identities'), (id) => ({ value: call('lower', id) }));
  const unassigned = each('name, identity', detach === true ? NONE : settings.identities, (key, value) => ({
    key,
    value,
    filter: both(
      unless(detach),
      not(when(op(value, '==', SYSTEM), app.hasSystemIdentity, call('contains', assigned, call('lower', value)))),
    ),
  }));
  const leaving = to.local('leaving', joined(settings.remove, onlyIf(detach, keysOf(settings.urls))));
  const unbinds = detach !== false || !isEmpty(removeEnv);
  const unbound = each('container', unbinds ? app.has('containers') : [], (container) => ({
    key: get(container, 'name'),
    value: joined(
      isEmpty(removeEnv) ? joined() : call('try', get(removeEnv, get(container, 'name')), []),
      onlyIf(detach, joined(setIn(env, container), expr([VERSIONS_VARIABLE]))),
    ),
  }));
  return {
    ...settings,
    containers: to.local('containers', isEmpty(names) ? names : call('distinct', names)),
    unassigned: to.local('unassigned', unassigned),
    leaving,
    unbound: to.local('unbound', unbound),
    released: to.local('released', released(settings, leaving, app)),
  };
}

/** An identity stays while a reference or a registry of someone else's needs it. */
function released(settings: PatchSettings, leaving: Expr, app: Target): Expr {
  const wanted = both(settings.detach, settings.assignIdentity);
  const lower = (owner: Expr): Expr => call('lower', get(owner, 'identity'));
  const ours = each('identity', settings.identities, (identity) => ({ value: call('lower', identity) }));
  const theirs = joined(
    each('reference', app.has('references'), (reference) => ({
      value: lower(reference),
      filter: not(call('contains', leaving, get(reference, 'name'))),
    })),
    each('registry', app.has('registries'), (registry) => ({ value: lower(registry) })),
  );
  return each('id', wanted === false ? [] : app.has('identities'), (value) => ({
    value,
    filter: both(
      wanted,
      and(call('contains', ours, call('lower', value)), not(call('contains', theirs, call('lower', value)))),
    ),
  }));
}
