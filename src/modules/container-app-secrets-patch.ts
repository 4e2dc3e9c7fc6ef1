import { AZAPI_SOURCE } from '../azure/azapi-provider';
import { flatEach } from '../azure/declarations';
import { KEYS } from '../azure/input-rules';
import { declareDestroyStop } from '../azure/patch/destroy-stop';
import { declarePatchGuards } from '../azure/patch/guards';
import { declareInput } from '../azure/patch/input';
import { AZAPI_MINIMUM_FOR_STEPS, PatchRecipe } from '../azure/patch/recipe';
import { declareTarget, DEFAULT_API_VERSION } from '../azure/patch/target';
import {
  API_VERSION,
  APP_ID,
  NO_IDENTITY,
  NO_SECRETS,
  NOT_DAPR,
  SET_AND_REMOVED,
  UNKNOWN_SECRET,
} from '../azure/rules';
import { pinned } from '../azure/versions';
import { and, call, expr, get, not, object, op, or, sum, type Expr } from '../terraform/expression';
import {
  declareIdentities,
  declareUrls,
  isNull,
  ModuleDeclarations,
  mustBeAmong,
  needsShared,
  optionalRule,
  refuse,
  SECRET_NAMES,
  TEXT_MAP,
  WIRING_VARIABLES,
  withRules,
} from './container-app-common';
import { types, validate, variable, type ModuleDefinition } from './definition';

const [appId, remove, removeEnv] = ['app_id', 'remove', 'remove_env'].map(variable) as [Expr, Expr, Expr];
const [others, detach, stopDestroy] = ['other_secrets', 'detach', 'stop_destroy'].map(variable) as [Expr, Expr, Expr];

const variables = withRules(
  {
    app_id: {
      description: 'The resource ID of the Container App or job. Give each app to one instance of this module only.',
      type: types.string,
      validations: [NOT_DAPR, APP_ID].map((rule) => validate('app_id', appId, rule)),
    },
    ...WIRING_VARIABLES,
    volumes: {
      description:
        'Secret volumes, by name. mounts is the path by container or init container. ' +
        'files is the secret by path in the volume; without it, a new volume has every secret of the app.',
      type: types.map(types.object({ mounts: TEXT_MAP, files: types.optional(TEXT_MAP, object({})) })),
      default: object({}),
    },
    other_secrets: {
      description: 'Secrets that the app has already, for variables and other uses to name.',
      type: types.list(types.string),
      default: [],
    },
    grants_per_secret: {
      description:
        'Set it when container-app-secrets grants these secrets one by one. The plan then refuses to drop an entry ' +
        'that is not in remove, since the app would keep a reference that it cannot read.',
      type: types.bool,
      default: false,
    },
    remove: {
      description: 'Secrets to take off the app. Dropping an entry from secrets removes nothing.',
      type: types.list(types.string),
      default: [],
    },
    remove_env: {
      description: 'Environment variables to take off the app, by container or init container.',
      type: types.map(types.list(types.string)),
      default: object({}),
    },
    assign_identity: {
      description: 'Adds the user-assigned identities to the app, instead of refusing one that it lacks.',
      type: types.bool,
      default: false,
    },
    detach: {
      description:
        'Takes the secrets, their uses and, with assign_identity, the identities off the app. Apply it before a destroy.',
      type: types.bool,
      default: false,
    },
    stop_destroy: {
      description:
        'Fails a destroy, and the deletion of this module, unless an apply with detach came first. ' +
        'By default it is on with grants_per_secret or assign_identity.',
      type: types.bool,
      default: null,
    },
    api_version: {
      description:
        'The API version that the app is read and written with. By default it is ' +
        `${DEFAULT_API_VERSION}, and the plan refuses an app with settings that only preview versions know.`,
      type: types.string,
      default: null,
      validations: [optionalRule('api_version', API_VERSION)],
    },
  },
  call('concat', SECRET_NAMES, others),
  {
    secret_versions: [mustBeAmong(['secret_versions', KEYS], SECRET_NAMES, UNKNOWN_SECRET)],
    identity: [
      needsShared(op(variable('identity'), '!=', null), SECRET_NAMES, 'secret_identities', `identity ${NO_IDENTITY}`),
    ],
    remove: [
      refuse(call('setintersection', remove, SECRET_NAMES), `remove[*] ${SET_AND_REMOVED}`),
      {
        condition: op(
          sum(...[variable('secrets'), others, remove, removeEnv].map((each) => call('length', each))),
          '>',
          0,
        ),
        message: `secrets ${NO_SECRETS}`,
      },
    ],
    remove_env: [
      refuse(
        flatEach('container, names', removeEnv, (container, names) =>
          call('setintersection', names, call('try', call('keys', get(variable('env'), container)), [])),
        ),
        `remove_env[*] ${SET_AND_REMOVED}`,
      ),
    ],
  },
);

const to = new ModuleDeclarations();
const settings = {
  urls: to.local('urls', pinned(declareUrls(to, 'given_urls'), variable('secret_versions'))),
  identities: declareIdentities(to, SECRET_NAMES, variable('identity')),
  createdIds: expr([]),
  versions: variable('secret_versions'),
  detach,
  usesDefaultApiVersion: isNull(variable('api_version')),
  env: variable('env'),
  registries: variable('registries'),
  volumes: variable('volumes'),
  scaleRules: variable('scale_rules'),
  remove,
  removeEnv,
  otherSecrets: others,
  grantsPerSecret: variable('grants_per_secret'),
  assignIdentity: variable('assign_identity'),
};
const app = declareTarget(to, appId, call('coalesce', variable('api_version'), DEFAULT_API_VERSION));
const input = declareInput(to, settings, app);
const guards = to.part('guards', () => declarePatchGuards(to, input, app));
// Waiting for the variable makes the reads of current values come after any grant that it waits for.
const update = new PatchRecipe(to, input, app, guards.isRecent, [variable('secrets'), ...guards.address]).declare();
const hasStop = or(
  op(stopDestroy, '!=', null),
  and(guards.isRecent, or(settings.grantsPerSecret, settings.assignIdentity)),
);
const stops = and(op(stopDestroy, '!=', false), not(detach));
to.part('guards', () => declareDestroyStop(to, app, hasStop, stops, [update]));

export const containerAppSecretsPatch: ModuleDefinition = {
  name: 'container-app-secrets-patch',
  description:
    'Adds Key Vault references to a Container App or job that something else owns, binds them, and keeps all else that ' +
    'the app has. No secret value is stored. For an identity and its access, feed it from the module ' +
    '`container-app-secrets`. See `docs/container-apps-patch.md`.',
  providers: { azapi: { source: AZAPI_SOURCE, version: `>= ${AZAPI_MINIMUM_FOR_STEPS}, < 3.0.0` } },
  variables,
  main: to.main,
  outputs: { app_id: { description: 'The ID of the app, once it is patched.', value: get(update, 'resource_id') } },
};
