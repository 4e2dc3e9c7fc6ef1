import { and, call, get, not, object, op, or, type Expr, type Term } from '../../terraform/expression';
import { anyIn, choose, each, filterOf, flatEach, isEmpty, keysOf, merged, NONE } from '../declarations';
import type { Declarations } from '../declarations';
import type { Current, Moment } from './current';
import { newRevision } from './document';
import { setIn, type PatchInput } from './input';
import type { Target } from './target';

/** The lists that hold uses of secrets. */
const LISTS = {
  containers: 'properties.template.containers',
  initContainers: 'properties.template.initContainers',
  volumes: 'properties.template.volumes',
  app_rules: 'properties.template.scale.rules',
  job_rules: 'properties.configuration.eventTriggerConfig.scale.rules',
  registries: 'properties.configuration.registries',
};

/** Azure gives an absent list as null, or not at all. */
const listAt = (owner: Expr, list: string): Expr => call('try', call('coalescelist', get(owner, list)), []);

/** The `list` of `owner` without the items whose `key` is among `names`, or null if it has none or none is left. */
function without(owner: Expr, list: string, key: string, names: Term): Record<string, Expr> {
  if (isEmpty(names)) return {};
  const items = each('item', get(owner, list), (value) => ({
    value,
    filter: not(call('contains', names, call('try', get(value, key), ''))),
  }));
  return { [list]: call('try', call('coalescelist', items), null) };
}

const changed = (owner: Expr, lists: Record<string, Expr>): Expr => merged(owner, object(lists));

/** A list that the patch takes nothing from is not sent. */
const ifAny = (ours: Expr, part: () => Expr): Expr => (isEmpty(ours) ? NONE : choose(anyIn(ours), part(), NONE));

/** The `properties` of a PATCH that writes lists back whole, but for the uses that the patch takes off. */
export function unboundProperties(
  to: Declarations,
  input: PatchInput,
  app: Target,
  current: Current,
  moment: Moment,
): Expr {
  const { detach } = input;
  const queries = Object.entries(LISTS).map(([name, path]) => [name, `${path} || \`[]\``]);
  const listed = current.read(moment, { method: 'GET' }, Object.fromEntries(queries));
  const detached = (name: string, map: Expr): Expr =>
    to.local(
      `detached_${name}`,
      each('k, v', detach === false ? NONE : map, (key, value) => ({ key, value, filter: filterOf(detach) })),
    );
  const [volumes, rules] = [detached('volumes', input.volumes), detached('rules', input.scaleRules)];
  const logins = detached('registries', input.registries);

  const containers = to.local(
    'unbound_containers',
    each('list', ['containers', 'initContainers'], (key) => ({
      key,
      value: each('container', listed(key), (container) => {
        const name = get(container, 'name');
        const mounted = each('name, v', volumes, (value, volume) => ({
          value,
          filter: call('can', get(volume, 'mounts', name)),
        }));
        const env = without(container, 'env', 'name', call('try', get(input.unbound, name), []));
        return { value: changed(container, { ...env, ...without(container, 'volumeMounts', 'volumeName', mounted) }) };
      }),
    })),
  );
  const withoutAuth = (rule: Expr, owner: Expr): Expr =>
    changed(owner, without(owner, 'auth', 'triggerParameter', setIn(rules, rule)));
  const eachRule = (list: string, turn: (rule: Expr) => Expr): Expr =>
    to.local(
      `unbound_${list}`,
      each('rule', isEmpty(rules) ? [] : listed(list), (rule) => ({ value: turn(rule) })),
    );
  const ofApp = eachRule('app_rules', (rule) =>
    each('kind, settings', rule, (key, settings) => ({
      key,
      value: call('try', withoutAuth(rule, settings), settings),
      filter: op(settings, '!=', null),
    })),
  );
  const ofJob = eachRule('job_rules', (rule) => withoutAuth(rule, rule));
  const registries = each('registry', listed('registries'), (value) => ({
    value,
    filter: not(call('contains', keysOf(logins), get(value, 'server'))),
  }));
  const scale = (list: Expr): Expr => object({ scale: object({ rules: list }) });
  const template = merged(
    containers,
    ifAny(volumes, () => object({ volumes: declareVolumes(to, volumes, listed('volumes'), containers) })),
    choose(anyIn(ofApp), scale(ofApp), NONE),
    newRevision(app),
  );
  const configuration = merged(
    ifAny(logins, () => object({ registries: to.local('unbound_registries', registries) })),
    choose(anyIn(ofJob), object({ eventTriggerConfig: scale(ofJob) }), NONE),
  );
  return object({ template, configuration: isEmpty(configuration) ? undefined : configuration });
}

/** A volume goes with its last mount, or with its last file, since one without files would have every secret. */
function declareVolumes(to: Declarations, ours: Expr, volumes: Expr, containers: Expr): Expr {
  const mounts = to.local(
    'still_mounted',
    flatEach('container', call('flatten', call('values', containers)), (container) =>
      each('mount', listAt(container, 'volumeMounts'), (mount) => ({ value: get(mount, 'volumeName') })),
    ),
  );
  const paths = (volume: Expr): Expr => setIn(ours, volume, 'files');
  const thinned = to.local(
    'volumes_without_files',
    each('volume', volumes, (volume) => ({
      value: changed(volume, without(volume, 'secrets', 'path', paths(volume))),
    })),
  );
  return to.local(
    'unbound_volumes',
    each('volume', thinned, (value) => ({
      value,
      filter: or(
        not(call('contains', keysOf(ours), get(value, 'name'))),
        op(get(value, 'secrets'), '!=', null),
        and(call('contains', mounts, get(value, 'name')), op(call('length', paths(value)), '==', 0)),
      ),
    })),
  );
}
