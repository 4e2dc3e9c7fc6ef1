import type { Body } from '../../terraform/body';
import { call, get, knownText, object, op, template, type Expr, type Term } from '../../terraform/expression';
import { choose, declare, type Declarations, type Flag } from '../declarations';

export const DEFAULT_API_VERSION = '2025-07-01';
const JOB_ID = '/jobs/[^/]+$';

/** A JMESPath query, in pieces where it is long. */
export const query = (...pieces: string[]): Term => (pieces.length === 1 ? pieces.join('') : call('join', ' ', pieces));

const orEmpty = (path: string): string => `${path} || \`[]\``;

const RULE_KINDS = ['azureQueue', 'http', 'tcp'];

/** They select names only, because what a data source exports is stored in state. */
const SUMMARY = {
  secrets: orEmpty('properties.configuration.secrets[].name'),
  references: orEmpty("properties.configuration.secrets[?keyVaultUrl].{name: name, identity: identity || ''}"),
  containers: query(
    'properties.template.[containers, initContainers][].{',
    `name: name, env: ${orEmpty("env[].{name: name, secret: secretRef || ''}")}}`,
  ),
  init_containers: orEmpty('properties.template.initContainers[].name'),
  registries: query(
    'properties.configuration.registries[].{',
    orEmpty("server: server, secret: passwordSecretRef || '', identity: identity || ''}"),
  ),
  volumes: query(
    "properties.template.volumes[].{name: name, type: storageType || '',",
    orEmpty(`files: ${orEmpty("secrets[].{path: path || '', secret: secretRef}")}}`),
  ),
  scale_rules: query(
    'properties.[template.scale.rules, configuration.eventTriggerConfig.scale.rules][].{name: name,',
    `kind: ${RULE_KINDS.map((kind) => `${kind} && '${kind}'`).join(' || ')} || 'custom',`,
    `auth: ${orEmpty(['auth', ...[...RULE_KINDS, 'custom'].map((kind) => `${kind}.auth`)].join(' || '))}}`,
  ),
  identities: 'sort(keys(identity.userAssignedIdentities || `{}`))',
  system: "{principal_id: identity.principalId || '', tenant_id: identity.tenantId || ''}",
};

/** The app or job that is patched. */
export interface Target {
  readonly isJob: Flag;
  /** `type` and `resource_id`. */
  readonly arguments: Body & { readonly type: Expr };
  /** Its `type` in another API version. */
  typeAt(apiVersion: string): Expr;
  /** What the app has now, as the plan found it. */
  has(part: keyof typeof SUMMARY): Expr;
  readonly hasSystemIdentity: Expr;
  /** `type` and `resource_id` for an ephemeral read, which is put off while the app is still to be created. */
  readonly found: Body;
}

export function declareTarget(to: Declarations, appId: Expr, apiVersion: Term): Target {
  const known = knownText(appId);
  const isJob =
    known === undefined
      ? to.local('is_job', call('can', call('regex', JOB_ID, call('lower', appId))))
      : new RegExp(JOB_ID, 'i').test(known);
  const typeAt = (version: Term): Expr =>
    template('Microsoft.App/', choose(isJob, 'jobs', 'containerApps'), '@', version);
  const type = to.local('type', typeAt(apiVersion));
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
    typeAt,
    has: (part) => get(summary, part),
    hasSystemIdentity: op(get(summary, 'system', 'principal_id'), '!=', ''),
    found: { type, resource_id: get(app, 'id') },
  };
}
