import { revisionOf } from '../core/revision';
import { DATA_KEY, NO_DATA, SECRET_TOO_LARGE } from '../kubernetes/rules';
import { fitsInSecret } from '../kubernetes/secret-resource';
import { noted } from '../terraform/body';
import { call, loop, object, op, sum, template, type Expr } from '../terraform/expression';
import { DATA_FROM_CHECK, DATA_FROM_INPUTS, DATA_FROM_VARIABLES, dataFromBlocks, FIELDS } from './data-from';
import {
  GIVEN_REVISION,
  inFile,
  local,
  revisionVariable,
  types,
  validateEach,
  variable,
  type ModuleDefinition,
} from './definition';
import { allowEmptyVariable, AS_BASE64, asBase64, base64Checks, isFilled, sizeOf } from './secret-data';
import { secretModule } from './secret-module';
import { linesOf, shown, sourceLine, sourcesVariable, textLine, withSources } from './sources';

const dataFrom = variable('data_from');
const [plain, secrets, binary, keys] = ['plain_data', 'secret_data', 'secret_data_base64', 'secret_keys'].map(
  variable,
) as [Expr, Expr, Expr, Expr];

const givenKeys = call('concat', call('keys', secrets), call('keys', binary));

export const kubernetesSecret: ModuleDefinition = secretModule({
  name: 'kubernetes-secret',
  description:
    'A Kubernetes Secret of any type in one or more namespaces. The secret values are in neither plan nor state.',
  variables: {
    secret_keys: {
      description:
        'The keys of secret_data and secret_data_base64. Terraform cannot plan on the keys of an ephemeral map.',
      type: types.set(types.string),
      default: [],
      validations: [validateEach('a key of secret_keys', 'key', keys, DATA_KEY)],
    },
    secret_data: {
      description: 'Secret text, by key.',
      type: types.map(types.string),
      default: object({}),
      secret: true,
      validations: [
        isFilled('secret_data', secrets),
        {
          condition: op(call('sort', givenKeys), '==', call('sort', keys)),
          message: 'secret_data and secret_data_base64 must together have each of secret_keys once, and no other key.',
        },
      ],
    },
    secret_data_base64: {
      description: 'Secret bytes in base64, by key. Use it with filebase64 for a file that must arrive byte for byte.',
      type: types.map(types.string),
      default: object({}),
      secret: true,
      validations: base64Checks('secret_data_base64', binary),
    },
    plain_data: {
      description: 'Text that is no secret, such as a user name, by key. It is in saved plans.',
      type: types.map(types.string),
      default: object({}),
      validations: [
        {
          condition: op(sum(...[keys, plain, dataFrom].map((given) => call('length', given))), '>', 0),
          message: `data_from, secret_keys or plain_data ${NO_DATA}`,
        },
        validateEach('a key of plain_data', 'key', call('keys', plain), DATA_KEY),
        {
          condition: op(call('length', call('setintersection', call('keys', plain), keys)), '==', 0),
          message: 'plain_data must not have a key of secret_keys. Give each key once.',
        },
      ],
    },
    ...DATA_FROM_VARIABLES,
    sources: sourcesVariable('the names in secret_keys and data_from', call('setunion', keys, call('keys', dataFrom))),
    revision: revisionVariable('Change it to deliver changed secret values. Any other change is delivered by itself.'),
    type: { description: "The Secret's type, such as kubernetes.io/tls.", type: types.string, default: 'Opaque' },
    allow_empty: allowEmptyVariable,
  },
  blocks: [
    ...inFile('data_from.tf', dataFromBlocks(call('setunion', keys, call('keys', plain)))),
    {
      header: ['locals'],
      body: {
        text: call('merge', FIELDS, plain, secrets),
        data: noted(AS_BASE64, asBase64(local('text'), binary)),
        size: sizeOf(local('data')),
        revision: noted(
          'The provider rewrites the data only when this number changes, so it covers all that is written.',
          revisionOf(withSources([GIVEN_REVISION, keys, plain, variable('type')], DATA_FROM_INPUTS)),
        ),
        lines: call(
          'merge',
          loop('key', call('nonsensitive', keys), (key) => ({ key, value: sourceLine(key, 'secret_data') })),
          linesOf(plain, (_, text) => textLine(text)),
          linesOf(
            dataFrom,
            (name, from) => template(sourceLine(name, 'secret_documents'), ', fields chosen by ', textLine(from)),
            (name) => template('fields of ', name),
          ),
        ),
        descriptions: noted('What the plan says of each key.', shown(local('lines'))),
      },
    },
  ],
  checks: [DATA_FROM_CHECK, { condition: fitsInSecret(local('size')), message: `The data ${SECRET_TOO_LARGE}` }],
  content: (revision) => ({
    type: variable('type'),
    binary_data_wo: local('data'),
    binary_data_wo_revision: revision,
  }),
});
