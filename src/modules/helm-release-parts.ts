import { EMPTY_SECRET } from '../core/delivery';
import {
  clockBody,
  deliveryBody,
  EVERY_PLAN,
  receiptBody,
  risingRevision,
  storesNoManifest,
  upgradeBody,
} from '../helm/guard';
import { PLACEHOLDER_END } from '../helm/manifest-chart';
import { RELEASE_NAME, STORABLE_TEXT } from '../helm/rules';
import { NAMESPACE } from '../kubernetes/rules';
import { noted, type Block, type Body, type Check } from '../terraform/body';
import { ruleCondition } from '../terraform/conditions';
import {
  and,
  call,
  every,
  get,
  object,
  op,
  or,
  ref,
  template,
  when,
  type Expr,
  type Term,
} from '../terraform/expression';
import { local, revisionVariable, types, validate, variable, type Output, type Variable } from './definition';

// What the modules that install a Helm release share.

export const HELM_PROVIDER = { helm: { source: 'hashicorp/helm', version: '>= 3.1.1, < 4.0.0' } };

export const OPENER = '{{secret:';
export const OPENER_PATTERN = OPENER.replaceAll('{', '\\{');
export const PLACEHOLDER_PATTERN = `${OPENER_PATTERN}([\\w.-]+)${PLACEHOLDER_END.replaceAll('}', '\\}')}`;
/** The inside of a string in JSON. */
export const JSON_TEXT_PATTERN = '(?:[^"\\\\]|\\\\.)*';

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

/** `holder` is the variable with the placeholders. */
export function secretVariables(holder: string, fallback?: Term): Record<string, Variable> {
  const used = call('flatten', call('regexall', PLACEHOLDER_PATTERN, call('jsonencode', variable(holder))));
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
    revision: revisionVariable(
      'Raise it to deliver changed secrets, or after a change outside Terraform. Any other change is delivered by itself.',
    ),
    allow_empty: {
      description: 'Whether a secret may be empty, as an unset variable in CI is.',
      type: types.bool,
      default: false,
    },
    always_resend: {
      description:
        'Upgrades with every apply, which undoes outside changes instead of refusing to plan. The plan is never empty.',
      type: types.bool,
      default: false,
    },
  };
}

const release = ref('helm_release.this');

/**
 * The release and its guards. `stored` are the arguments that state holds, `unseen` is what else must start an
 * upgrade, and `written` is the rest of the resource.
 */
export function releaseBlocks(stored: Record<string, Term>, unseen: readonly Term[], written: Body): Block[] {
  const all = {
    name: variable('name'),
    namespace: variable('namespace'),
    create_namespace: variable('create_namespace'),
    ...stored,
  };
  const inputs = [variable('revision'), object(all), ...unseen, when(variable('always_resend'), EVERY_PLAN, null)];
  const wording = {
    subject: template('The release ', variable('name')),
    clock: 'module.NAME.terraform_data.revision',
  };
  const record = (name: string, comment: string, body: Body): Block => ({
    comment,
    header: ['resource', 'terraform_data', name],
    body,
  });
  return [
    record(
      'revision',
      'The provider sends set_wo only when set_wo_revision rises, and any other upgrade drops the secrets. So the ' +
        'revision is the time of the last plan in which an input of the release had changed.',
      clockBody(inputs),
    ),
    {
      header: ['resource', 'helm_release', 'this'],
      body: { ...all, set_wo_revision: risingRevision(ref('terraform_data.revision')), ...written },
    },
    record('upgrade', 'The time of the last plan that upgraded the release.', upgradeBody(release)),
    record(
      'delivery',
      'The time of the last plan that raised the revision. A plan that upgrades without raising it fails here.',
      deliveryBody(release, ref('terraform_data.revision'), ref('terraform_data.upgrade'), wording),
    ),
    {
      header: ['locals'],
      body: {
        keeps_no_manifest: noted('A failed condition prints the values that it refers to.', storesNoManifest(release)),
      },
    },
    record(
      'receipt',
      "Which of Helm's revisions Terraform made. While another one is the latest, every plan fails here.",
      receiptBody(release, local('keeps_no_manifest'), wording),
    ),
  ];
}

export const releaseOutputs: Record<string, Output> = {
  name: {
    description: 'The name of the release. Whatever uses it is applied after the release.',
    value: get(release, 'name'),
  },
  namespace: { description: 'The namespace of the release.', value: get(release, 'namespace') },
};
