import { call, get, not, op, when, type Expr } from '../../terraform/expression';
import { each, flatEach, isEmpty, joined, keysOf, type Declarations, type Flag } from '../declarations';
import { SYSTEM } from '../identifiers';
import type { Target } from './target';

/** What a patch is to do, checked and cleaned, in the shapes of the module's variables. */
export interface PatchSettings {
  readonly urls: Expr;
  readonly identities: Expr;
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
}

export interface PatchInput extends PatchSettings {
  /** The containers and init containers that get a variable or a mount. */
  readonly containers: Expr;
  /** Those of `identities` that the app lacks. */
  readonly unassigned: Expr;
}

export function declareInput(to: Declarations, settings: PatchSettings, app: Target): PatchInput {
  const mounting = flatEach('volume', settings.volumes, (volume) => keysOf(get(volume, 'mounts')));
  const names = joined(keysOf(settings.env), mounting);
  const assigned = each('id', app.has('identities'), (id) => ({ value: call('lower', id) }));
  const unassigned = each('name, identity', settings.identities, (key, value) => ({
    key,
    value,
    filter: not(when(op(value, '==', SYSTEM), app.hasSystemIdentity, call('contains', assigned, call('lower', value)))),
  }));
  return {
    ...settings,
    containers: to.local('containers', isEmpty(names) ? names : call('distinct', names)),
    unassigned: to.local('unassigned', unassigned),
  };
}
