import { attemptRecord, firstRecord } from '../core/confirmed-write';
import { sentRevision, writtenBody } from '../kubernetes/confirmation';
import { LABEL_VALUE, METADATA_KEY, NAMESPACE, NO_NAMESPACE, OBJECT_NAME } from '../kubernetes/rules';
import { ANNOTATION_PREFIX, MAX_ANNOTATION_NAME } from '../kubernetes/secret-resource';
import type { Block } from '../terraform/body';
import { call, object, op, ref, template, when, type Expr } from '../terraform/expression';
import { local, types, validate, validateEach, variable, type Variable } from './definition';

// What the modules that write a kubernetes_secret_v1 share.

export const KUBERNETES_PROVIDER = { kubernetes: { source: 'hashicorp/kubernetes', version: '>= 2.38.0, < 4.0.0' } };

const name = variable('name');
const namespaces = variable('namespaces');

export const placeVariables: Record<string, Variable> = {
  name: {
    description: "The Secret's name.",
    type: types.string,
    validations: [validate('name', name, OBJECT_NAME)],
  },
  namespaces: {
    description: 'One Secret is written to each. They must be known at plan.',
    type: types.set(types.string),
    default: ['default'],
    validations: [
      { condition: op(call('length', namespaces), '>', 0), message: `namespaces ${NO_NAMESPACE}` },
      validateEach('each of namespaces', 'namespace', namespaces, NAMESPACE),
    ],
  },
};

export const metadataVariables: Record<string, Variable> = {
  labels: {
    description: 'Labels of the Secret.',
    type: types.map(types.string),
    default: object({}),
    validations: [
      validateEach('a key of labels', 'key', call('keys', variable('labels')), METADATA_KEY),
      validateEach('each of labels', 'value', variable('labels'), LABEL_VALUE),
    ],
  },
  annotations: {
    description: 'Annotations of the Secret.',
    type: types.map(types.string),
    default: object({}),
    validations: [validateEach('a key of annotations', 'key', call('keys', variable('annotations')), METADATA_KEY)],
  },
};

const attempt = ref('terraform_data.attempt');

/** The revision for a Secret that is updated in place. Needs `local.revision` and `confirmationBlocks`. */
export const SENT_REVISION = sentRevision(local('revision'), attempt);

/** See kubernetes/confirmation.ts. `secret` is the resource that takes SENT_REVISION. */
export function confirmationBlocks(secret: Expr): Block[] {
  const header = (name: string): Block['header'] => ['resource', 'terraform_data', name];
  const written = writtenBody(ref('terraform_data.first'), attempt, 'The Secret', 'Raise revision to send it again.');
  return [
    {
      comment:
        'When an update fails, the provider still saves the new revision, and the next apply would succeed without ' +
        'sending anything. Three records catch that. This one notes the first plan: a creation is safe to retry.',
      header: header('first'),
      body: firstRecord(),
    },
    {
      comment: 'Notes the plan that began the latest write.',
      header: header('attempt'),
      body: attemptRecord(local('revision')),
    },
    {
      comment: 'Notes the plan that finished it, which must be the same one.',
      header: header('written'),
      body: { ...written, depends_on: [secret] },
    },
  ];
}

/** The key of the annotation that rolls pods: the Secret's name, or a hash of it where that is too long. */
export function annotationKey(secretName: Expr): Expr {
  const fits = op(call('length', secretName), '<=', MAX_ANNOTATION_NAME);
  return template(ANNOTATION_PREFIX, when(fits, secretName, call('substr', call('sha256', secretName), 0, 12)));
}
