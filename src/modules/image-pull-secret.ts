import { EMPTY_SECRET } from '../core/delivery';
import { revisionOf } from '../core/revision';
import {
  authEntry,
  DOCKER_CONFIG_KEY,
  DOCKER_CONFIG_TYPE,
  dockerConfig,
  isEncodable,
  NOT_ENCODABLE,
} from '../kubernetes/docker-config';
import {
  LASTING_LOGIN,
  MATCHABLE_SERVER,
  NO_DATA,
  NO_TRAILING_NEWLINE,
  SECRET_TOO_LARGE,
  SERVER,
  USERNAME,
} from '../kubernetes/rules';
import { byteLength, fitsInSecret } from '../kubernetes/secret-resource';
import { conditions, noted, type Check } from '../terraform/body';
import { call, every, get, loop, object, op, or, template } from '../terraform/expression';
import {
  GIVEN_REVISION,
  local,
  revisionVariable,
  types,
  validateEach,
  variable,
  type ModuleDefinition,
} from './definition';
import { secretModule } from './secret-module';
import { linesOf, shown, sourceLine, sourcesVariable, textLine, withSources } from './sources';

const registries = variable('registries');
const passwords = variable('passwords');
const servers = call('keys', registries);

const entries = loop('server, registry', registries, (server, registry) => ({
  value: authEntry({
    server,
    username: get(registry, 'username'),
    password: get(passwords, server),
    email: get(registry, 'email'),
  }),
}));

function unless(flag: string, { condition, message }: Check, fix: string): Check {
  return {
    condition: or(variable(flag), condition),
    message: template(message, ` ${fix}, or set ${flag} if it is meant.`),
  };
}

export const imagePullSecret: ModuleDefinition = secretModule({
  name: 'image-pull-secret',
  description:
    'An image pull secret in one or more namespaces. With one registry it is byte for byte what ' +
    '`kubectl create secret docker-registry` writes. The passwords are in neither plan nor state.',
  variables: {
    registries: {
      description: "The user of each registry, by its server as for kubectl's --docker-server.",
      type: types.map(types.object({ username: types.string, email: types.optional(types.string, '') })),
      validations: [
        { condition: op(call('length', registries), '>', 0), message: `registries ${NO_DATA}` },
        validateEach('a server of registries', 'server', servers, SERVER),
        validateEach('a username of registries', 'registry', registries, USERNAME, (entry) => get(entry, 'username')),
      ],
    },
    passwords: {
      description: 'The password or token for each server of registries. It is written as it is, never trimmed.',
      type: types.map(types.string),
      secret: true,
      validations: [
        {
          condition: op(call('toset', call('keys', passwords)), '==', call('toset', servers)),
          message: 'passwords must have the same keys as registries: one password for each server.',
        },
        {
          condition: every('password', passwords, (password) => call('can', call('coalesce', password))),
          message: `each of passwords ${EMPTY_SECRET}`,
        },
      ],
    },
    sources: sourcesVariable('the servers of registries', servers),
    revision: revisionVariable('Change it to deliver changed passwords. Any other change is delivered by itself.'),
    allow_trailing_newline: {
      description: 'Whether a password may end in a newline without a warning.',
      type: types.bool,
      default: false,
    },
    allow_expiring_token: {
      description:
        'Whether a user name that goes with a short-lived token, such as AWS, may be used without a warning.',
      type: types.bool,
      default: false,
    },
  },
  blocks: [
    {
      header: ['locals'],
      body: {
        entries: noted('Each field is encoded alone: jsonencode of an object sorts it, and kubectl does not.', entries),
        docker_config: call('sensitive', dockerConfig(local('entries'))),
        revision: noted(
          'The provider rewrites the data only when this number changes, so it covers all that is written.',
          revisionOf(withSources([GIVEN_REVISION, registries])),
        ),
        lines: call(
          'merge',
          linesOf(
            registries,
            (_, user) => textLine(user),
            (server) => template(server, ' user'),
          ),
          linesOf(
            registries,
            (server) => sourceLine(server, 'passwords'),
            (server) => template(server, ' password'),
          ),
        ),
        descriptions: noted('What the plan says of each registry.', shown(local('lines'))),
      },
    },
    {
      comment: 'A failed check is a warning.',
      header: ['check', 'servers'],
      body: {
        assert: conditions(
          MATCHABLE_SERVER.map((rule) => validateEach('a server of registries', 'server', servers, rule)),
        ),
      },
    },
    {
      header: ['check', 'logins'],
      body: {
        assert: conditions([
          unless(
            'allow_trailing_newline',
            validateEach('one of passwords', 'password', passwords, NO_TRAILING_NEWLINE),
            'Use chomp()',
          ),
          unless(
            'allow_expiring_token',
            validateEach('a username of registries', 'registry', registries, LASTING_LOGIN, (entry) =>
              get(entry, 'username'),
            ),
            'Use a lasting login',
          ),
        ]),
      },
    },
  ],
  checks: [
    { condition: isEncodable(local('docker_config')), message: `registries ${NOT_ENCODABLE}` },
    { condition: fitsInSecret(byteLength(local('docker_config'))), message: `registries ${SECRET_TOO_LARGE}` },
  ],
  content: (revision) => ({
    type: DOCKER_CONFIG_TYPE,
    data_wo: object({ [DOCKER_CONFIG_KEY]: local('docker_config') }),
    data_wo_revision: revision,
  }),
  outputs: (name) => ({
    image_pull_secrets: { description: 'For the chart value imagePullSecrets.', value: [object({ name })] },
  }),
});
