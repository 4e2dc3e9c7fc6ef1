import { and, call, entries, get, not, object, type Expr } from '../../terraform/expression';
import { anyIn, choose, each, isEmpty, keysOf, merged, NONE, nonEmpty, type Declarations } from '../declarations';
import type { PatchInput } from './input';
import type { Target } from './target';

const RULE_AUTH = ['azureQueue', 'custom', 'http', 'tcp'].map((kind) => `template.scale.rules.${kind}.auth`);
const CONTAINERS = ['template.containers', 'template.initContainers'];

/** The lists that a patch shares with the app's owner, and the field that identifies an item of each. */
export const SHARED_LISTS: readonly (readonly [path: string, identifier: string])[] = Object.entries({
  name: [
    'configuration.secrets',
    ...CONTAINERS.flatMap((list) => [list, `${list}.env`]),
    'template.volumes',
    'template.scale.rules',
    'configuration.eventTriggerConfig.scale.rules',
  ],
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

const COMMENTS = {
  tracked: 'What is compared with the app at every plan. Empty lists are left out: each would delete all its items.',
  sent: 'The same as it is sent, with a null for whatever a setting replaces, such as a plain value.',
};

export function declareWiring(to: Declarations, input: PatchInput, app: Target): Record<'tracked' | 'sent', Wiring> {
  const scale = declareScale(to, input, app);
  const mounts = to.local(
    'mounts',
    each('container', isEmpty(input.volumes) ? [] : input.containers, (container) => ({
      key: container,
      value: each('name, volume', input.volumes, (volumeName, volume) => ({
        value: object({ volumeName, mountPath: get(volume, 'mounts', container) }),
        filter: call('contains', keysOf(get(volume, 'mounts')), container),
      })),
    })),
  );
  const files = to.local(
    'files',
    each('name, volume', input.volumes, (key, volume) => ({
      key,
      value: each('path, secret', get(volume, 'files'), (path, secretRef) => ({ value: object({ path, secretRef }) })),
    })),
  );
  const volumes = to.local(
    'secret_volumes',
    each('name, files', files, (name, secrets) => ({ value: nonEmpty({ name, storageType: 'Secret', secrets }) })),
  );

  const wiring = (form: 'tracked' | 'sent'): Wiring => {
    const local = (name: string, value: Expr, comment?: string): Expr => to.local(`${form}_${name}`, value, comment);
    const cleared = form === 'sent' ? null : undefined;
    const env = local(
      'env',
      each('container, variables', input.env, (key, variables) => ({
        key,
        value: each('name, secret', variables, (name, secretRef) => ({
          value: object({ name, secretRef, value: cleared }),
        })),
      })),
      COMMENTS[form],
    );
    const containers = (init: boolean): Expr =>
      each('name', input.containers, (name) => {
        const its = (lists: Expr): Expr => (isEmpty(lists) ? lists : call('try', get(lists, name), []));
        const isInit = call('contains', app.has('init_containers'), name);
        return {
          value: nonEmpty({ name, env: its(env), volumeMounts: its(mounts) }),
          filter: init ? isInit : not(isInit),
        };
      });
    const registries = each('server, login', input.registries, (server, login) => {
      const credentials = { username: get(login, 'username'), passwordSecretRef: get(login, 'password_secret') };
      return { value: object({ server, ...credentials, identity: cleared }) };
    });
    const filled = (name: string, parts: Record<string, Expr>): Expr => {
      const kept = Object.entries(parts).filter(([, part]) => !isEmpty(part));
      const all = local(`${name}_parts`, entries(kept));
      return each('k, v', all, (key, value) => ({ key, value, filter: anyIn(value) }));
    };
    const parts = { containers: containers(false), initContainers: containers(true), volumes, scale: scale.app };
    const template = filled('template', parts);
    const changed = form === 'sent' && !isEmpty(template);
    const revision = changed ? newRevision(app, anyIn(tracked.template) as Expr) : NONE;
    return {
      template: local('template', merged(template, revision)),
      configuration: local('configuration', filled('configuration', { registries, eventTriggerConfig: scale.job })),
    };
  };
  const tracked = wiring('tracked');
  return { tracked, sent: wiring('sent') };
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
