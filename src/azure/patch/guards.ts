import { and, call, every, get, not, op, or, template, type Expr, type Term } from '../../terraform/expression';
import {
  choose,
  declareGuards,
  each,
  flatEach,
  isEmpty,
  joined,
  keysOf,
  type Declarations,
  type Guard,
  type Guards,
} from '../declarations';
import { SYSTEM } from '../identifiers';
import { UNKNOWN_CONTAINER, UNKNOWN_SCALE_RULE } from '../rules';
import { setIn, type PatchInput } from './input';
import { previewGuard } from './preview';
import type { Target } from './target';

const namesIn = (items: Expr): Expr => each('item', items, (item) => ({ value: get(item, 'name') }));

const without = (names: Expr, others: Expr): Expr => (isEmpty(names) ? names : call('setsubtract', names, others));

const lacks = (list: Term, item: Term): Expr => not(call('contains', list, item));

/** Compares the input with the app before anything is written. Gives what every write must come after. */
export function declarePatchGuards(to: Declarations, input: PatchInput, app: Target): Guards {
  const containers = namesIn(app.has('containers'));
  const { assignIdentity, leaving } = input;
  const guards: Guard[] = [
    previewGuard(to, app, input.usesDefaultApiVersion),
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
    ...unmergeable(input, app),
    {
      name: 'missing_other_secrets',
      input: 'otherSecrets',
      message: 'names a secret that the app does not have, or that is being removed. Correct the name.',
      offenders: without(input.otherSecrets, call('setsubtract', app.has('secrets'), input.remove)),
    },
    {
      name: 'abandoned_references',
      input: 'secrets',
      message:
        'leaves out a reference that the app reads with one of these identities. Dropping an entry revokes its grant, ' +
        'so name it in remove. If it has access of its own, list it among the other secrets.',
      offenders: abandoned(input, app),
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
      message:
        'or detach takes off a secret that is still in use. Bind each use to another secret, or remove the variable.',
      offenders: isEmpty(leaving) ? leaving : usesThatStay(input, app),
    },
  ];
  return declareGuards(to, 'guards', guards, { dated: true });
}

/** azapi replaces a list whose items lack their identifier, and a list of files ends a volume of all secrets. */
function unmergeable(input: PatchInput, app: Target): Guard[] {
  const size = (list: Expr): Expr => call('length', list);
  const anyWithout = (items: Expr, field: string): Expr =>
    not(every('item', items, (item) => call('can', call('coalesce', get(item, field)))));
  return [
    {
      name: 'volumes_without_paths',
      input: 'volumes',
      message:
        'adds files to a volume that does not list each of its own by path, which would lose them. ' +
        'Choose another name for the volume.',
      offenders: each('volume', isEmpty(input.volumes) ? [] : app.has('volumes'), (volume) => ({
        value: get(volume, 'name'),
        filter: and(
          op(size(setIn(input.volumes, volume, 'files')), '>', 0),
          or(op(size(get(volume, 'files')), '==', 0), anyWithout(get(volume, 'files'), 'path')),
        ),
      })),
    },
    {
      name: 'rules_without_parameters',
      input: 'scaleRules',
      message: 'adds to a rule that uses a secret without a trigger parameter, which would be lost. Give it one.',
      offenders: each('rule', isEmpty(input.scaleRules) ? [] : app.has('scale_rules'), (rule) => ({
        value: get(rule, 'name'),
        filter: and(op(size(setIn(input.scaleRules, rule)), '>', 0), anyWithout(get(rule, 'auth'), 'triggerParameter')),
      })),
    },
  ];
}

/** Terraform cannot ask what an earlier apply granted, so every reference that may have been ours must be named. */
function abandoned(input: PatchInput, app: Target): Expr {
  const { grantsPerSecret } = input;
  const identities = joined(isEmpty(input.identities) ? joined() : call('values', input.identities), input.createdIds);
  const ours = each('identity', identities, (identity) => ({ value: call('lower', identity) }));
  return each('reference', grantsPerSecret === false ? [] : app.has('references'), (reference) => ({
    value: get(reference, 'name'),
    filter: and(
      ...(grantsPerSecret === true ? [] : [grantsPerSecret]),
      call('contains', ours, call('lower', get(reference, 'identity'))),
      lacks(joined(keysOf(input.urls), input.remove, input.otherSecrets), get(reference, 'name')),
    ),
  }));
}

/** Describes each use of a removed secret that the patch neither rebinds nor removes. */
function usesThatStay(input: PatchInput, app: Target): Expr {
  const removed = (secret: Expr): Expr => call('contains', input.leaving, secret);
  return joined(
    flatEach('container', app.has('containers'), (container) =>
      each('variable', get(container, 'env'), (variable) => ({
        value: template('variable ', get(variable, 'name'), ' of container ', get(container, 'name')),
        filter: and(
          removed(get(variable, 'secret')),
          lacks(setIn(input.env, container), get(variable, 'name')),
          ...(isEmpty(input.unbound) ? [] : [lacks(get(input.unbound, get(container, 'name')), get(variable, 'name'))]),
        ),
      })),
    ),
    each('registry', app.has('registries'), (registry) => ({
      value: template('registry ', get(registry, 'server')),
      filter: and(removed(get(registry, 'secret')), lacks(keysOf(input.registries), get(registry, 'server'))),
    })),
    flatEach('volume', app.has('volumes'), (volume) =>
      each('file', get(volume, 'files'), (file) => ({
        value: template('volume ', get(volume, 'name')),
        filter: and(removed(get(file, 'secret')), lacks(setIn(input.volumes, volume, 'files'), get(file, 'path'))),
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
