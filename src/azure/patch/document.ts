import { and, call, entries, expr, get, not, object, op, type Expr, type Term } from '../../terraform/expression';
import { anyIn, both, choose, each, isEmpty, joined, keysOf, merged, NONE, nonEmpty, unless } from '../declarations';
import type { Declarations } from '../declarations';
import { digestOf, VERSIONS_VARIABLE } from '../versions';
import type { PatchInput } from './input';
import type { Target } from './target';

const RULE_AUTH = ['azureQueue', 'custom', 'http', 'tcp'].map((kind) => `template.scale.rules.${kind}.auth`);
const CONTAINERS = ['template.containers', 'template.initContainers'];

/** The lists that a patch of secrets and variables alone writes to. They come first in `SHARED_LISTS`. */
export const BASIC_LISTS = ['configuration.secrets', ...CONTAINERS.flatMap((list) => [list, `${list}.env`])];

/** The lists that a patch shares with the app's owner, and the field that identifies an item of each. */
export const SHARED_LISTS: readonly (readonly [path: string, identifier: string])[] = Object.entries({
  name: [...BASIC_LISTS, 'template.volumes', 'template.scale.rules', 'configuration.eventTriggerConfig.scale.rules'],
  server: ['configuration.registries'],
  volumeName: CONTAINERS.map((list) => `${list}.volumeMounts`),
  path: ['template.volumes.secrets'],
  triggerParameter: [...RULE_AUTH, 'configuration.eventTriggerConfig.scale.rules.auth'],
}).flatMap(([identifier, paths]) => paths.map((path) => [`properties.${path}`, identifier] as const));

/** The parts of the app that a patch sets, apart from the secrets. azapi takes an empty list as "delete all". */
export interface Wiring {
  readonly configuration: Expr;
  readonly template: Expr;
}

/** Azure refuses a new revision under the suffix of the last one. A job has no revisions. */
export function newRevision({ isJob }: Target, ...conditions: Expr[]): Expr {
  if (isJob === true) return NONE;
  const tests = isJob === false ? conditions : [not(isJob), ...conditions];
  return choose(tests.length === 0 || and(...tests), object({ revisionSuffix: '' }), NONE);
}

/** What a sent item has besides, to clear whatever the setting replaces, such as a plain value. */
const FORMS = object({
  tracked: object({ variable: NONE, registry: NONE }),
  sent: object({ variable: object({ value: null }), registry: object({ identity: null }) }),
});

export function declareWiring(to: Declarations, input: PatchInput, app: Target): Record<'tracked' | 'sent', Wiring> {
  const versions = declareVersionsVariable(to, input, app);
  const names = joined(input.containers, keysOf(versions));
  const parts = [names, input.registries, input.volumes, input.scaleRules];
  const nothing = { configuration: NONE, template: NONE };
  if (input.detach === true || parts.every(isEmpty)) return { tracked: nothing, sent: nothing };

  const scale = declareScale(to, input, app);
  const forms = to.local(
    'forms',
    FORMS,
    'tracked is compared with the app at every plan. sent also clears what a setting replaces.',
  );
  const inEachForm = (value: (cleared: Expr, form: Expr) => Expr): Expr =>
    each('form, cleared', forms, (key, cleared) => ({ key, value: value(cleared, key) }));
  const containers = isEmpty(names)
    ? names
    : to.local(
        'bound_containers',
        inEachForm((cleared) => boundContainers(input, names, versions, cleared)),
        'Empty lists are left out, here and below: each would delete all its items.',
      );
  const volumes = to.local(
    'secret_volumes',
    each('name, volume', input.volumes, (name, volume) => {
      const secrets = each('path, secret', get(volume, 'files'), (path, secretRef) => ({
        value: object({ path, secretRef }),
      }));
      return { value: nonEmpty({ name, storageType: 'Secret', secrets }) };
    }),
  );
  const attached = (fields: Record<string, Expr>): Expr => nonEmpty(fields, unless(input.detach));
  const wiring = to.local(
    'wiring',
    inEachForm((cleared, form) => {
      const ofKind = (init: boolean): Expr =>
        each('container', isEmpty(containers) ? [] : get(containers, form), (value) => {
          const isInit = call('contains', app.has('init_containers'), get(value, 'name'));
          return { value, filter: init ? isInit : not(isInit) };
        });
      const registries = each('server, login', input.registries, (server, login) => {
        const credentials = { username: get(login, 'username'), passwordSecretRef: get(login, 'password_secret') };
        return { value: call('merge', get(cleared, 'registry'), object({ server, ...credentials })) };
      });
      return object({
        template: attached({ containers: ofKind(false), initContainers: ofKind(true), volumes, scale: scale.app }),
        configuration: attached({ registries, eventTriggerConfig: scale.job }),
      });
    }),
  );
  const hasTemplate = ![names, volumes, scale.app].every(isEmpty);
  const of = (form: string): Wiring => ({
    configuration: get(wiring, form, 'configuration'),
    template: hasTemplate ? get(wiring, form, 'template') : NONE,
  });
  const [tracked, sent] = [of('tracked'), of('sent')];
  const revision = hasTemplate ? newRevision(app, anyIn(tracked.template) as Expr) : NONE;
  return { tracked, sent: { ...sent, template: to.local('sent_template', merged(sent.template, revision)) } };
}

/** By the one container that gets it: the first that has a variable of the patch, or else the first by name. */
function declareVersionsVariable(to: Declarations, { versions, env }: PatchInput, app: Target): Expr {
  const wanted = both(anyIn(versions), unless(app.isJob));
  if (wanted === false) return NONE;
  const names = call(
    'sort',
    each('container', app.has('containers'), (container) => ({ value: get(container, 'name') })),
  );
  const variable = object({ name: VERSIONS_VARIABLE, value: digestOf(versions) });
  return to.local(
    'versions_variable',
    each('position, container', joined(keysOf(env), names), (position, key) => ({
      key,
      value: [variable],
      filter: both(op(position, '==', 0), wanted),
    })),
    'A change to a secret makes no revision, but a change to a variable does.',
  );
}

function boundContainers(input: PatchInput, names: Expr, versions: Expr, cleared: Expr): Expr {
  return each('container', isEmpty(versions) ? names : call('distinct', names), (name) => {
    const its = (map: Expr, fallback: Term): Expr =>
      isEmpty(map) ? expr(fallback) : call('try', get(map, name), fallback);
    const env = each('name, secret', its(input.env, NONE), (variable, secretRef) => ({
      value: call('merge', get(cleared, 'variable'), object({ name: variable, secretRef })),
    }));
    const volumeMounts = each('name, volume', input.volumes, (volumeName, volume) => ({
      value: object({ volumeName, mountPath: get(volume, 'mounts', name) }),
      filter: call('contains', keysOf(get(volume, 'mounts')), name),
    }));
    return { value: nonEmpty({ name, env: joined(env, its(versions, [])), volumeMounts }) };
  });
}

/** A request body. */
export function documentOf(secrets: Expr, { configuration, template }: Wiring): Expr {
  return object({
    properties: object({
      configuration: merged(configuration, nonEmpty({ secrets })),
      template: isEmpty(template) ? undefined : template,
    }),
  });
}

/** An app's rule keeps its authentication under the rule's kind, a job's rule at the top of its event trigger. */
function declareScale(to: Declarations, input: PatchInput, app: Target): Record<'app' | 'job', Expr> {
  const auth = to.local(
    'rule_auth',
    each('name, parameters', input.scaleRules, (key, parameters) => ({
      key,
      value: each('parameter, secret', parameters, (triggerParameter, secretRef) => ({
        value: object({ triggerParameter, secretRef }),
      })),
      filter: anyIn(parameters),
    })),
  );
  const rules = (forJob: boolean): Expr => {
    if (isEmpty(auth) || app.isJob === !forJob) return NONE;
    const kind = typeof app.isJob === 'boolean' ? [] : [forJob ? app.isJob : not(app.isJob)];
    const byName = each('rule', app.has('scale_rules'), (rule) => {
      const name = get(rule, 'name');
      const own = get(auth, name);
      return {
        key: name,
        value: entries([['name', name], forJob ? ['auth', own] : [get(rule, 'kind'), object({ auth: own })]]),
        filter: and(...kind, call('contains', keysOf(auth), name)),
      };
    });
    return to.local(forJob ? 'job_rules' : 'app_rules', call('values', byName));
  };
  const [forApp, forJob] = [rules(false), rules(true)];
  return {
    app: nonEmpty({ rules: forApp }),
    job: isEmpty(forJob) ? NONE : choose(anyIn(forJob), object({ scale: object({ rules: forJob }) }), NONE),
  };
}
