import { EMPTY_SECRET } from '../core/delivery';
import { revisionOf } from '../core/revision';
import { trim } from '../core/transforms';
import { DATA_KEY, NAMESPACE, OBJECT_NAME } from '../kubernetes/rules';
import { ANNOTATION_PREFIX } from '../kubernetes/secret-resource';
import * as rules from '../kubernetes/token-rules';
import * as recipes from '../kubernetes/token-volume';
import { TokenMode } from '../kubernetes/token-volume';
import { conditions, nested, noted, type Body, type Check } from '../terraform/body';
import { ruleCondition } from '../terraform/conditions';
import {
  and,
  call,
  entries,
  get,
  not,
  object,
  op,
  or,
  ref,
  template,
  when,
  type Expr,
  type Term,
} from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import {
  GIVEN_REVISION,
  local,
  replaceFlag,
  revisionVariable,
  types,
  validate,
  variable,
  type ModuleDefinition,
  type Variable,
} from './definition';
import { guardVariables, recordBlocks, SENT_REVISION } from './secret-records';
import { annotationKey, KUBERNETES_PROVIDER, metadataVariables } from './secret-resource';
import { shown, sourceLine, sourcesVariable, withSources } from './sources';

const MODES = Object.values(TokenMode);

const name = variable('name');
const token = variable('token');
const mode = variable('mode');
const existingKey = variable('existing_key');
const rollPods = variable('roll_pods');

const isUnset = (value: Expr): Expr => op(value, '==', null);
const isSet = (value: Expr): Expr => op(value, '!=', null);
const isMode = (wanted: TokenMode): Expr => op(mode, '==', wanted);

function byMode(recipe: (each: TokenMode) => Term): Expr {
  return entries(MODES.map((each) => [each, recipe(each)]));
}

function optional(description: string, type: Expr, ...validations: Check[]): Variable {
  return { description, type, default: null, validations };
}

function ifSet(place: string, rule: Rule): Check {
  const { condition, message } = validate(place, variable(place), rule);
  return { condition: when(isUnset(variable(place)), true, condition), message };
}

function fixedPlace(place: string): Check {
  const condition = or(isUnset(variable(place)), op(mode, '!=', TokenMode.SERVICE_ACCOUNT));
  return { condition, message: `${place} ${rules.FIXED_PLACE}` };
}

function metadata(objectName: Term): Body {
  const [namespace, labels, annotations] = ['namespace', 'labels', 'annotations'].map(variable);
  return { metadata: nested({ name: objectName, namespace, labels, annotations }) };
}

const revision = revisionVariable('Change it to deliver a changed token. It is required with token.');

const variables: Record<string, Variable> = {
  name: {
    description: "The Secret's name.",
    type: types.string,
    validations: [
      validate('name', name, OBJECT_NAME),
      {
        condition: or(
          op(mode, '!=', TokenMode.KUBECONFIG),
          op(call('length', name), '<=', rules.TOKEN_SECRET_NAME_LENGTH),
        ),
        message: `name ${rules.NO_ROOM_FOR_KUBECONFIG}`,
      },
    ],
  },
  namespace: {
    description: 'The namespace of the Secret, and of the workloads that mount it.',
    type: types.string,
    default: 'default',
    validations: [validate('namespace', variable('namespace'), NAMESPACE)],
  },
  token: {
    ...optional(
      'The bearer token. It is written without the white space around it.',
      types.string,
      {
        condition: when(isSet(existingKey), isUnset(token), isSet(token)),
        message: `token or existing_key ${rules.ONE_TOKEN_SOURCE}`,
      },
      { condition: call('try', op(trim(token), '!=', ''), true), message: `token ${EMPTY_SECRET}` },
      {
        condition: or(isUnset(token), ruleCondition(rules.BEARER_TOKEN, trim(token))),
        message: `token ${rules.BEARER_TOKEN.message}`,
      },
    ),
    secret: true,
  },
  revision: {
    ...revision,
    default: null,
    validations: revision.validations?.map(({ condition, message }) => ({
      condition: when(op(variable('revision'), '==', null), isSet(existingKey), condition),
      message,
    })),
  },
  sources: sourcesVariable('the key token', [recipes.TOKEN_KEY]),
  existing_key: optional(
    'In place of token: the key that holds it in a Secret that something else writes and refreshes.',
    types.string,
    ifSet('existing_key', DATA_KEY),
  ),
  mode: {
    description:
      'How the container gets the token: as a "file" whose path is in env, through a "kubeconfig", or in place of the "service-account" token.',
    type: types.string,
    default: TokenMode.FILE,
    validations: [{ condition: call('contains', MODES, mode), message: `mode must be one of ${MODES.join(', ')}.` }],
  },
  env: optional(
    'The variable that gets the path of the token or of the kubeconfig. The file mode needs it; the kubeconfig mode defaults to KUBECONFIG.',
    types.string,
    { condition: or(isSet(variable('env')), op(mode, '!=', TokenMode.FILE)), message: `env ${rules.NEEDS_VARIABLE}` },
    ifSet('env', rules.VARIABLE_NAME),
    fixedPlace('env'),
  ),
  mount_path: optional(
    'The directory of the files. The default is /var/run/secrets/token/NAME or /var/run/secrets/kubeconfig/NAME.',
    types.string,
    ...rules.MOUNT_PATH.map((rule) => ifSet('mount_path', rule)),
    fixedPlace('mount_path'),
  ),
  roll_pods: optional(
    'Whether a new token changes pod_annotations. The default is true, except in the kubeconfig mode and for an existing Secret.',
    types.bool,
    { condition: or(op(rollPods, '!=', true), isUnset(existingKey)), message: `roll_pods ${rules.CANNOT_ROLL}` },
  ),
  server: {
    description: "The API server's address in the kubeconfig. The cluster's CA must have signed its certificate.",
    type: types.string,
    default: recipes.IN_CLUSTER_SERVER,
    validations: [validate('server', variable('server'), rules.API_SERVER)],
  },
  ...metadataVariables,
  ...guardVariables,
};

const volumeParts = {
  name: local('volume_name'),
  secret: name,
  key: local('key'),
  configMap: recipes.kubeconfigName(name),
};
const volumeId = call('substr', call('sha256', template(name, '/', local('key'))), 0, 12);
const envName = (each: TokenMode): Expr =>
  each === TokenMode.KUBECONFIG ? call('coalesce', variable('env'), recipes.KUBECONFIG_VARIABLE) : variable('env');
const dependsOn = [ref('kubernetes_secret_v1.this'), ref('kubernetes_config_map_v1.kubeconfig')];

export const tokenFile: ModuleDefinition = {
  name: 'token-file',
  description:
    'A bearer token that a container reads from a file, to act as that user instead of its service account. The token ' +
    "is in neither plan nor state. The outputs are in the shape of Kubernetes' API, for a chart's values or for " +
    '`dynamic` blocks. The module does not see the workload, so it cannot check it.',
  providers: KUBERNETES_PROVIDER,
  variables,
  main: [
    {
      header: ['locals'],
      body: {
        writes_secret: isUnset(existingKey),
        key: call('coalesce', existingKey, recipes.TOKEN_KEY),
        revision: noted(
          'The provider rewrites the token only when this number changes.',
          revisionOf(withSources([GIVEN_REVISION, recipes.TOKEN_KEY])),
        ),
        lines: when(local('writes_secret'), object({ token: sourceLine(recipes.TOKEN_KEY, 'token') }), object({})),
        descriptions: noted('What the plan says of the token.', shown(local('lines'))),
        rolls: noted(
          'A client reads the token of a kubeconfig again by itself.',
          call('coalesce', rollPods, op(mode, '!=', TokenMode.KUBECONFIG)),
        ),
        volume_name: noted(
          'A hash, because the provider hides a volume whose name looks like that of a service account token.',
          recipes.volumeName(mode, volumeId),
        ),
        default_paths: byMode((each) => recipes.defaultMountPath(each, name)),
        mount_path: call('coalesce', variable('mount_path'), get(local('default_paths'), mode)),
        volumes: noted(
          'The mode 292 is 0444, which lets a container of any user read the files.',
          byMode((each) => recipes.tokenVolume(each, volumeParts)),
        ),
        env: byMode((each) => recipes.tokenEnv(each, envName(each), local('mount_path'))),
        token_annotation: entries([[annotationKey(name), call('tostring', local('revision'))]]),
        server_annotation: noted(
          'A client reads its token again, but not its kubeconfig.',
          entries([[template(ANNOTATION_PREFIX, local('volume_name')), variable('server')]]),
        ),
      },
    },
    {
      header: ['resource', 'kubernetes_secret_v1', 'this'],
      body: {
        count: when(local('writes_secret'), 1, 0),
        ...metadata(name),
        type: 'Opaque',
        data_wo: noted(
          "A file's last newline or byte order mark would make the Authorization header invalid.",
          object({ [recipes.TOKEN_KEY]: trim(token) }),
        ),
        data_wo_revision: SENT_REVISION,
      },
    },
    ...recordBlocks(token, replaceFlag('kubernetes_secret_v1.this[0]')),
    {
      comment: 'It holds no secret: it names the files that are mounted beside it.',
      header: ['resource', 'kubernetes_config_map_v1', 'kubeconfig'],
      body: {
        count: when(isMode(TokenMode.KUBECONFIG), 1, 0),
        ...metadata(volumeParts.configMap),
        data: object({ [recipes.KUBECONFIG_KEY]: recipes.kubeconfig(variable('server'), variable('namespace')) }),
      },
    },
    {
      comment: 'A failed check is a warning.',
      header: ['check', 'roll_pods'],
      body: {
        assert: conditions([
          { condition: or(local('writes_secret'), not(local('rolls'))), message: `roll_pods ${rules.NOT_ROLLED}` },
        ]),
      },
    },
  ],
  outputs: {
    volumes: {
      description: "For the pod's volumes. Whatever uses it is applied after the Secret.",
      value: [get(local('volumes'), mode)],
      dependsOn,
    },
    volume_mounts: {
      description: "For the container's volumeMounts: a read-only directory.",
      value: [recipes.tokenMount(local('volume_name'), local('mount_path'))],
    },
    env: {
      description: "For the container's env. Empty in the service-account mode.",
      value: get(local('env'), mode),
    },
    pod_annotations: {
      description: 'For the pod template. They roll the pods after a rotation or a new server. Leave them off a Job.',
      value: call(
        'merge',
        when(and(local('writes_secret'), local('rolls')), local('token_annotation'), object({})),
        when(isMode(TokenMode.KUBECONFIG), local('server_annotation'), object({})),
      ),
      dependsOn,
    },
  },
};
