import { LABEL_VALUE, METADATA_KEY, NAMESPACE, NO_NAMESPACE, OBJECT_NAME } from '../kubernetes/rules';
import { ANNOTATION_PREFIX, MAX_ANNOTATION_NAME } from '../kubernetes/secret-resource';
import { call, object, op, template, when, type Expr } from '../terraform/expression';
import { types, validate, validateEach, variable, type Variable } from './definition';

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

/** The key of the annotation that rolls pods: the Secret's name, or a hash of it where that is too long. */
export function annotationKey(secretName: Expr): Expr {
  const fits = op(call('length', secretName), '<=', MAX_ANNOTATION_NAME);
  return template(ANNOTATION_PREFIX, when(fits, secretName, call('substr', call('sha256', secretName), 0, 12)));
}
