import { assignmentsOf, firstProblem, positionsOf, problemsOf, statementsOf } from '../core/dotenv';
import {
  EMPTY_FIELDS,
  fieldsWhere,
  isJsonObject,
  membersAsText,
  missingFrom,
  NO_FIELDS,
  NULL_FIELDS,
} from '../core/fields';
import { listed, spelled } from '../core/offenders';
import { DATA_KEY } from '../kubernetes/rules';
import { noted, type Block, type Check } from '../terraform/body';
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
  type Turn,
} from '../terraform/expression';
import { local, types, variable, type Variable } from './definition';

// The modules' form of SecretFields. What is done to the names is plain, so that the revision can cover it.

const [dataFrom, documents] = [variable('data_from'), variable('secret_documents')];
const { optional, set, string } = types;

export const DATA_FROM_VARIABLES: Record<string, Variable> = {
  data_from: {
    description:
      'A key for each field of secret_documents, by the name of the document. format is json or dotenv. only and ' +
      'except choose fields, rename gives some of them new names, and prefix then goes before each name.',
    type: types.map(
      types.object({
        format: optional(string, 'json'),
        only: optional(set(string)),
        except: optional(set(string), []),
        rename: optional(types.map(string), object({})),
        prefix: optional(string, ''),
      }),
    ),
    default: object({}),
    validations: [
      {
        condition: every('from', dataFrom, (from) => call('contains', ['json', 'dotenv'], get(from, 'format'))),
        message: 'each format of data_from must be json or dotenv.',
      },
    ],
  },
  secret_documents: {
    description: 'The text of each document of data_from: a JSON object, such as a Vault entry, or a .env file.',
    type: types.map(string),
    default: object({}),
    secret: true,
    validations: [
      {
        condition: and(
          op(call('sort', call('keys', documents)), '==', call('sort', call('keys', dataFrom))),
          every('text', documents, (text) => op(text, '!=', null)),
        ),
        message: 'secret_documents must have text for each name of data_from, and no other.',
      },
    ],
  },
};

function eachDocument(turn: (name: Expr, from: Expr) => Turn): Expr {
  return loop('name, from', dataFrom, turn);
}

/** A list for the revision. It is empty without `data_from`, which leaves the revisions in state as they are. */
export const DATA_FROM_INPUTS = eachDocument((name, from) => ({ value: [name, from] }));

/** All fields as one object of text. It needs `dataFromBlocks`. */
export const FIELDS = local('fields');

const [statements, positions] = [local('dotenv_statements'), local('dotenv_positions')];
const [chosen, fieldKeys, fieldValues] = [local('chosen_fields'), local('field_keys'), local('field_values')];

function eachDotenv(value: (list: Expr, name: Expr) => Term): Expr {
  return loop('name, statements', statements, (name, list) => ({
    key: name,
    value: value(list, name),
  }));
}

function isIn(format: string, from: Expr): Expr {
  return op(get(from, 'format'), '==', format);
}

function documentsWhere(test: (name: Expr, from: Expr) => Term): Expr {
  return listed(eachDocument((name, from) => ({ value: name, filter: test(name, from) })));
}

function keysWhere(test: (key: Expr, position: Expr) => Term): Expr {
  const keys = loop('position, key', fieldKeys, (position, key) => ({ value: key, filter: test(key, position) }));
  return listed(call('distinct', keys));
}

/** In the order in which one mistake leads to the next. `taken` are the Secret's other keys. */
function faults(taken: Term): [found: Term, message: string][] {
  const lines = loop('name, problem', local('dotenv_first_problem'), (name, problem) => ({
    value: template("'", name, "' as .env, but ", problem),
    filter: op(problem, '!=', ''),
  }));
  const missing = eachDocument((name, from) => {
    const named = call('setunion', call('coalesce', get(from, 'only'), []), call('keys', get(from, 'rename')));
    return { value: missingFrom(get(chosen, name), call('setsubtract', named, get(from, 'except'))) };
  });
  const isClash = (key: Expr, position: Expr): Expr =>
    or(op(get(local('field_positions'), key), '!=', position), call('contains', taken, key));
  return [
    [
      documentsWhere((name, from) => and(isIn('json', from), not(isJsonObject(get(documents, name))))),
      'needs a JSON object, which %s is not.',
    ],
    [call('try', get(lines, 0), ''), 'reads %s'],
    [listed(call('flatten', missing)), 'needs %s, but its document has no such field.'],
    [documentsWhere((name) => op(call('length', get(chosen, name)), '==', 0)), `has no field from %s. ${NO_FIELDS}`],
    [keysWhere((key) => not(ruleCondition(DATA_KEY, key))), `has %s, but a key ${DATA_KEY.message}`],
    [keysWhere(isClash), 'has %s, and so has another part of the Secret. Use except, prefix or rename.'],
    [keysWhere((_, position) => op(get(fieldValues, position), '==', null)), `has %s, which ${NULL_FIELDS}`],
    [
      keysWhere((_, position) => and(op(get(fieldValues, position), '==', ''), not(variable('allow_empty')))),
      `has %s, which ${EMPTY_FIELDS} allow_empty.`,
    ],
  ];
}

/** Reports the first fault alone. */
export const DATA_FROM_CHECK: Check = {
  condition: op(local('fault'), '==', ''),
  message: template('data_from ', call('replace', local('fault_message'), '%s', local('fault_shown'))),
};

export function dataFromBlocks(taken: Term): Block[] {
  const isChosen = (from: Expr, key: Expr): Expr =>
    and(
      call('contains', call('coalesce', get(from, 'only'), [key]), key),
      not(call('contains', get(from, 'except'), key)),
    );
  const newName = (from: Expr, key: Expr): Expr =>
    template(get(from, 'prefix'), call('lookup', get(from, 'rename'), key, key));
  const flat = (value: (name: Expr, from: Expr) => Term): Expr =>
    call(
      'flatten',
      eachDocument((name, from) => ({ value: value(name, from) })),
    );
  const messages = loop('fault', local('faults'), (fault) => ({
    value: get(fault, 'message'),
    filter: call('can', call('regex', '.', get(fault, 'found'))),
  }));
  const fields = {
    dotenv_statements: noted(
      'One match for each comment, assignment or other line of a .env file.',
      eachDocument((name, from) => ({
        key: name,
        value: statementsOf(get(documents, name)),
        filter: isIn('dotenv', from),
      })),
    ),
    dotenv_positions: noted('For each name, the last statement that sets it.', eachDotenv(positionsOf)),
    document_fields: call(
      'merge',
      eachDocument((name, from) => ({
        key: name,
        value: membersAsText(get(documents, name)),
        filter: isIn('json', from),
      })),
      eachDotenv((list, name) => assignmentsOf(list, get(positions, name))),
    ),
    chosen_fields: eachDocument((name, from) => ({
      key: name,
      value: fieldsWhere(get(local('document_fields'), name), (key) => isChosen(from, key)),
    })),
    field_keys: flat((name, from) =>
      loop('key', call('keys', get(chosen, name)), (key) => ({ value: newName(from, key) })),
    ),
    field_values: flat((name) => call('values', get(chosen, name))),
    field_positions: call(
      'zipmap',
      fieldKeys,
      loop('position, key', fieldKeys, (position) => ({ value: position })),
    ),
    fields: fieldsWhere(call('zipmap', fieldKeys, fieldValues), (_, value) => op(value, '!=', null)),
  };
  const checks = {
    dotenv_problems: eachDotenv((list, name) => problemsOf(list, get(positions, name))),
    dotenv_first_problem: eachDotenv((list, name) => firstProblem(list, get(local('dotenv_problems'), name))),
    faults: noted(
      'One mistake leads to the next, so only the first is reported.',
      faults(taken).map(([found, message]) => object({ found, message })),
    ),
    fault: call(
      'try',
      get(
        call(
          'compact',
          loop('fault', local('faults'), (fault) => ({ value: get(fault, 'found') })),
        ),
        0,
      ),
      '',
    ),
    fault_message: call('try', get(messages, 0), ''),
    fault_shown: noted(
      'Names of fields are ephemeral, which an error message may not be. The result of can is not, so it spells them.',
      spelled(local('fault')),
    ),
  };
  return [
    { comment: 'The fields of data_from.', header: ['locals'], body: fields },
    {
      comment: 'What may be wrong with them. It holds names and line numbers, never a value.',
      header: ['locals'],
      body: checks,
    },
  ];
}
