import { call, get, knownText, object, op, template, type Expr } from '../../terraform/expression';
import type { Body } from '../../terraform/body';
import { declare, choose, type Declarations, type Flag } from '../declarations';

const API_VERSION = '2025-07-01';
const JOB_ID = '/jobs/[^/]+$';

const orEmpty = (query: string): string => `${query} || \`[]\``;

const RULE_KINDS = ['azureQueue', 'http', 'tcp'];

/** JMESPath queries. They select names only, because what a data source exports is stored in state. */
const SUMMARY = {
  secrets: orEmpty('properties.configuration.secrets[].name'),
  references: orEmpty("properties.configuration.secrets[?keyVaultUrl].{name: name, identity: identity || ''}"),
  containers:
    'properties.template.[containers, initContainers][]' +
    `.{name: name, env: ${orEmpty("env[].{name: name, secret: secretRef || ''}")}}`,
  init_containers: orEmpty('properties.template.initContainers[].name'),
  registries: orEmpty("properties.configuration.registries[].{server: server, secret: passwordSecretRef || ''}"),
  volumes: orEmpty(
    `properties.template.volumes[].{name: name, type: storageType || '', files: ${orEmpty("secrets[].{path: path || '', secret: secretRef}")}}`,
  ),
  scale_rules:
    'properties.[template.scale.rules, configuration.eventTriggerConfig.scale.rules][].{name: name, ' +
    `kind: ${RULE_KINDS.map((kind) => `${kind} && '${kind}'`).join(' || ')} || 'custom', ` +
    `auth: ${orEmpty(['auth', ...[...RULE_KINDS, 'custom'].map((kind) => `${kind}.auth`)].join(' || '))}}`,
  identities: 'sort(keys(identity.userAssignedIdentities || `{}`))',
  system: "{principal_id: identity.principalId || '', tenant_id: identity.tenantId || ''}",
};

/** The app or job that is patched. */
export interface Target {
  readonly isJob: Flag;
  /** `type` and `resource_id`. */
  readonly arguments: Body & { readonly type: Expr };
  /** What the app has now, as the plan found it. */
  has(part: keyof typeof SUMMARY): Expr;
  readonly hasSystemIdentity: Expr;
  /** `type` and `resource_id` for an ephemeral read, which is put off while the app is still to be created. */
  readonly found: Body;
}

export function declareTarget(to: Declarations, appId: Expr): Target {
  const known = knownText(appId);
  const isJob =
    known === undefined
      ? to.local('is_job', call('can', call('regex', JOB_ID, call('lower', appId))))
      : new RegExp(JOB_ID, 'i').test(known);
  const type = to.local('type', template('Microsoft.App/', choose(isJob, 'jobs', 'containerApps'), `@${API_VERSION}`));
  const target = { type, resource_id: appId };
  const app = declare(to, {
    mode: 'data',
    type: 'azapi_resource',
    name: 'app',
    comment: 'Names only: what a data source exports is stored in state.',
    body: { ...target, response_export_values: object(SUMMARY) },
  }).value;
  const summary = to.local('app', get(app, 'output'));
  return {
    isJob,
    arguments: target,
    has: (part) => get(summary, part),
    hasSystemIdentity: op(get(summary, 'system', 'principal_id'), '!=', ''),
    found: { type, resource_id: get(app, 'id') },
  };
}
