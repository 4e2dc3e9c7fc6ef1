import { EMPTY_SECRET } from '../core/delivery';
import { JSON_TEXT_PATTERN } from '../helm/leaves';
import { PLACEHOLDER_END } from '../helm/manifest-chart';
import { RELEASE_NAME, STORABLE_TEXT } from '../helm/rules';
import { NAMESPACE } from '../kubernetes/rules';
import type { Check } from '../terraform/body';
import { ruleCondition } from '../terraform/conditions';
import { and, call, every, op, or, type Expr, type Term } from '../terraform/expression';
import { addressVariable, revisionVariable, types, validate, variable, type Variable } from './definition';
import { sourcesVariable } from './sources';

// The variables of the modules that install a Helm release.

export const OPENER = '{{secret:';
export const OPENER_PATTERN = OPENER.replaceAll('{', '\\{');
export const PLACEHOLDER_PATTERN = `${OPENER_PATTERN}([\\w.-]+)${PLACEHOLDER_END.replaceAll('}', '\\}')}`;

const secrets = variable('secrets');

export const placeVariables: Record<string, Variable> = {
  name: {
    description: 'The name of the Helm release.',
    type: types.string,
    validations: [validate('name', variable('name'), RELEASE_NAME)],
  },
  namespace: {
    description: 'The namespace of the release.',
    type: types.string,
    default: 'default',
    validations: [validate('namespace', variable('namespace'), NAMESPACE)],
  },
  create_namespace: { description: 'Whether to create the namespace.', type: types.bool, default: false },
};

/** For the variable that holds the placeholders. */
export function placeholderChecks(name: string): Check[] {
  const json = call('jsonencode', variable(name));
  const count = (pattern: string): Expr => call('length', call('regexall', pattern, json));
  const inKey = { pattern: new RegExp(`${OPENER_PATTERN}${JSON_TEXT_PATTERN}":`), forbidden: true, message: '' };
  return [
    {
      condition: op(count(OPENER_PATTERN), '==', count(PLACEHOLDER_PATTERN)),
      message: `${name} has a broken placeholder. Write ${OPENER}NAME}}, with letters, digits, '_', '.' and '-' in NAME.`,
    },
    { condition: ruleCondition(inKey, json), message: `${name} has a placeholder in a key. Move it to a value.` },
    validate(name, json, STORABLE_TEXT),
  ];
}

/** The names of the placeholders in a JSON text. */
export function placeholdersIn(json: Term): Expr {
  return call('flatten', call('regexall', PLACEHOLDER_PATTERN, json));
}

/** `holder` is the variable with the placeholders. */
export function secretVariables(holder: string, fallback?: Term): Record<string, Variable> {
  const used = placeholdersIn(call('jsonencode', variable(holder)));
  const hasValue = (value: Expr): Expr => and(op(value, '!=', null), or(op(value, '!=', ''), variable('allow_empty')));
  const isAmong = (some: Term, all: Term): Expr => every('name', some, (name) => call('contains', all, name));
  return {
    secrets: {
      description: `Secret text, by name. Each takes the place of \`${OPENER}NAME}}\` in ${holder}.`,
      type: types.map(types.string),
      default: fallback,
      secret: true,
      validations: [
        { condition: every('value', secrets, hasValue), message: `each of secrets ${EMPTY_SECRET}` },
        {
          condition: isAmong(used, call('keys', secrets)),
          message: `secrets must have an entry for each placeholder in ${holder}. Check the names.`,
        },
        {
          condition: isAmong(call('keys', secrets), used),
          message: `each of secrets must have a placeholder in ${holder}, or it would go nowhere. Check the names.`,
        },
      ],
    },
    sources: sourcesVariable('the names in secrets', used),
    revision: revisionVariable(
      'Change it to deliver changed secrets, or after a change outside Terraform. Any other change is delivered by itself.',
    ),
    allow_empty: {
      description: 'Whether a secret may be empty, as an unset variable in CI is.',
      type: types.bool,
      default: false,
    },
    allow_large_values: {
      description: 'Whether to try values that would fill more than the Secret in which Helm keeps the release.',
      type: types.bool,
      default: false,
    },
    address: addressVariable,
    always_resend: {
      description:
        'Upgrades with every apply, which undoes outside changes instead of refusing to plan. The plan is never empty.',
      type: types.bool,
      default: false,
    },
  };
}
