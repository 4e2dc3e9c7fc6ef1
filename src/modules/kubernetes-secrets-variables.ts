import { REVISION } from '../core/revision';
import { DATA_KEY, LABEL_VALUE, METADATA_KEY, NAMESPACE, NO_DATA, OBJECT_NAME } from '../kubernetes/rules';
import type { Check } from '../terraform/body';
import { ruleCondition } from '../terraform/conditions';
import {
  and,
  call,
  every,
  get,
  loop,
  not,
  object,
  op,
  or,
  template,
  type Expr,
  type Term,
} from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import { addressVariable, revisionVariable, types, variable, type Variable } from './definition';
import { allowEmptyVariable } from './secret-data';
import { refuseStoredDataVariable } from './secret-records';

const { map, optional, set, string } = types;
const secrets = variable('secrets');

export const namespaceIn = (id: Term): Expr => get(call('split', '/', id), 0);
export const nameIn = (id: Term): Expr => get(call('split', '/', id), 1);

/** Holds for each of `secrets`, or names those for which it does not. */
function eachSecret(problem: string, test: (secret: Expr, id: Expr) => Term): Check {
  const offenders = loop('id, secret', secrets, (id, secret) => ({ value: id, filter: not(test(secret, id)) }));
  return {
    condition: every('id, secret', secrets, (id, secret) => test(secret, id)),
    message: template(call('nonsensitive', call('join', ', ', offenders)), `: ${problem}`),
  };
}

function eachText(place: string, rule: Rule, texts: (secret: Expr) => Term): Check {
  return eachSecret(`${place} ${rule.message}`, (secret) =>
    every('text', texts(secret), (text) => ruleCondition(rule, text)),
  );
}

const keysOf = (secret: Expr, field: string): Expr => call('keys', get(secret, field));
const namedKeys = (secret: Expr): Expr => call('coalesce', get(secret, 'secret_keys'), []);

const validations = [
  eachSecret(
    `a key of secrets must be NAMESPACE/NAME. The namespace ${NAMESPACE.message} The name ${OBJECT_NAME.message}`,
    (_, id) =>
      and(
        op(call('length', call('split', '/', id)), '==', 2),
        ruleCondition(NAMESPACE, namespaceIn(id)),
        call('try', ruleCondition(OBJECT_NAME, nameIn(id)), false),
      ),
  ),
  eachSecret(`revision ${REVISION.message}`, (secret) =>
    and(op(get(secret, 'revision'), '!=', null), ruleCondition(REVISION, get(secret, 'revision'))),
  ),
  eachText('a key of secret_keys or plain_data', DATA_KEY, (secret) =>
    call('setunion', namedKeys(secret), keysOf(secret, 'plain_data')),
  ),
  eachSecret(`secret_keys or plain_data ${NO_DATA}`, (secret) =>
    or(
      op(call('try', call('length', get(secret, 'secret_keys')), 1), '>', 0),
      op(call('length', get(secret, 'plain_data')), '>', 0),
    ),
  ),
  eachSecret('each of plain_data must be text, not null.', (secret) =>
    every('text', get(secret, 'plain_data'), (text) => op(text, '!=', null)),
  ),
  eachText('a key of labels or annotations', METADATA_KEY, (secret) =>
    call('concat', keysOf(secret, 'labels'), keysOf(secret, 'annotations')),
  ),
  eachText('each of labels', LABEL_VALUE, (secret) => get(secret, 'labels')),
];

function valuesVariable(name: string, description: string): Variable {
  const isKnown = (id: Expr): Expr => call('can', get(secrets, id));
  return {
    description: `${description}, by the key of its Secret in secrets and then by its own.`,
    type: map(map(string)),
    default: object({}),
    secret: true,
    validations: [
      {
        condition: every('id, values', variable(name), (id, values) => and(isKnown(id), op(values, '!=', null))),
        message: `${name} must have a map for keys of secrets, and nothing else. Check the names.`,
      },
    ],
  };
}

export const VARIABLES: Record<string, Variable> = {
  secrets: {
    description:
      'The Secrets, by `NAMESPACE/NAME`, which must be known at plan. Change the revision of one to deliver its ' +
      "changed values: give it the store's version. source says in the plan where they are from. secret_keys are the " +
      'keys that its values must have: without it, they may have any. The other fields are as in kubernetes-secret.',
    type: map(
      types.object({
        revision: string,
        source: optional(string, 'secret_data'),
        secret_keys: optional(set(string)),
        plain_data: optional(map(string), object({})),
        type: optional(string, 'Opaque'),
        labels: optional(map(string), object({})),
        annotations: optional(map(string), object({})),
        warn_on_drift: optional(types.bool, true),
      }),
    ),
    validations,
  },
  secret_data: valuesVariable('secret_data', 'Secret text'),
  secret_data_base64: valuesVariable('secret_data_base64', 'Secret bytes in base64'),
  revision: { ...revisionVariable('Change it to send all Secrets again.'), default: '1' },
  allow_empty: allowEmptyVariable,
  address: addressVariable,
  refuse_stored_data: refuseStoredDataVariable,
};
