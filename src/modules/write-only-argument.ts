import { attemptRecord } from '../core/confirmed-write';
import { EMPTY_SECRET } from '../core/delivery';
import { revisionOf } from '../core/revision';
import { ruleCondition } from '../terraform/conditions';
import { call, every, not, object, op, or, ref, template } from '../terraform/expression';
import { acceptedBody, argumentVersion } from '../write-only/recipe';
import { VALUE_RULES } from '../write-only/rules';
import { local, revisionVariable, types, validate, variable, type ModuleDefinition } from './definition';

const [attempt, written] = [ref('terraform_data.attempt'), ref('terraform_data.written')];
const value = variable('value');
const resource = variable('resource');

/** It also makes the record wait for the resource. */
const isWired = every('given', call('flatten', [variable('accepted_version')]), (given) =>
  op(call('tostring', given), '==', call('tostring', local('version'))),
);

const accepted = acceptedBody({
  attempt,
  subject: resource,
  flags: template("-replace='", variable('address'), ".terraform_data.attempt'"),
  id: variable('resource_id'),
  checks: () => [
    {
      condition: isWired,
      message: template(resource, ' must get argument_version, and accepted_version must be read from it.'),
    },
  ],
});

export const writeOnlyArgument: ModuleDefinition = {
  name: 'write-only-argument',
  description:
    "Guards a write-only argument of any resource, such as a database's password. Give the resource `argument` and " +
    '`argument_version`, and pass its version back as `accepted_version`. What takes `value` and `revision` from this ' +
    'module gets the secret only after the resource has accepted it, and every plan fails after an update that was ' +
    'refused. Do not put `depends_on` on the module: it both precedes and follows the resource.',
  providers: {},
  variables: {
    value: {
      description:
        'The secret. Leave it out where the resource takes a map or several values, and guard only the version.',
      type: types.string,
      default: null,
      secret: true,
      validations: [
        { condition: op(value, '!=', ''), message: `value ${EMPTY_SECRET}` },
        ...Object.entries(VALUE_RULES).flatMap(([type, rules]) =>
          rules.map((rule) => ({
            condition: or(not(call('strcontains', resource, `${type}.`)), ruleCondition(rule, value)),
            message: `value ${rule.message}`,
          })),
        ),
      ],
    },
    revision: revisionVariable('Change it to send a new value, or pass the `revision` of the module that makes it.'),
    resource: {
      description: 'The address of the resource as text, such as `"postgresql_role.app"`, for messages.',
      type: types.string,
    },
    address: {
      description: 'The address of this module, such as `"module.app_password"`, for the command that repairs a write.',
      type: types.string,
      validations: [
        validate('address', variable('address'), {
          pattern: /^module\.[^']+$/,
          message: 'must be the address of this module, such as "module.app_password".',
        }),
      ],
    },
    accepted_version: {
      description:
        'The version argument, read from the resource: `postgresql_role.app.password_wo_version`. A list for a ' +
        'resource with several instances.',
      type: types.any,
    },
    resource_id: {
      description: "The resource's `id`. With it, a creation that failed can be retried without the repair command.",
      type: types.string,
      default: 'none',
    },
    source_description: {
      description: 'Where the value comes from, for the plan. It must not be secret.',
      type: types.string,
      default: 'value',
    },
  },
  main: [
    {
      comment: 'Notes the plan that began the latest write.',
      header: ['resource', 'terraform_data', 'attempt'],
      body: attemptRecord(
        local('revision'),
        object({ value: template(variable('source_description'), ', revision ', variable('revision')) }),
      ),
    },
    {
      header: ['locals'],
      body: {
        revision: revisionOf([call('tostring', variable('revision'))]),
        version: argumentVersion(attempt, local('revision')),
      },
    },
    {
      comment:
        'Notes the plan that finished the write, which must be the same one. A provider may save the version of an ' +
        'update that failed, and then send nothing on the retry.',
      header: ['resource', 'terraform_data', 'written'],
      body: accepted,
    },
  ],
  outputs: {
    argument: { description: 'For the write-only argument.', value, sensitive: true, ephemeral: true },
    argument_version: { description: 'For its version argument.', value: local('version') },
    value: {
      description: 'The secret, once the resource has accepted it.',
      value,
      sensitive: true,
      ephemeral: true,
      dependsOn: [written],
    },
    revision: {
      description:
        'The `revision` for what takes `value`. Whatever uses it waits for the resource to accept the secret.',
      value: variable('revision'),
      dependsOn: [written],
    },
  },
};
