import { attemptBody, FIRST, sentRevision, writtenBody } from '../kubernetes/confirmation';
import { IMMUTABLE_NAME, LABEL_VALUE, METADATA_KEY, NAMESPACE, NO_NAMESPACE, OBJECT_NAME } from '../kubernetes/rules';
import { ANNOTATION_PREFIX, immutableName, MAX_ANNOTATION_NAME } from '../kubernetes/secret-resource';
import { nested, noted, type Block, type Body } from '../terraform/body';
import { call, entries, not, object, op, or, ref, template, when, type Expr } from '../terraform/expression';
import { local, types, validate, validateEach, variable, type Output, type Variable } from './definition';

// What the modules that write a kubernetes_secret_v1 to several namespaces share.

export const KUBERNETES_PROVIDER = { kubernetes: { source: 'hashicorp/kubernetes', version: '>= 2.38.0, < 4.0.0' } };

const name = variable('name');
const namespaces = variable('namespaces');
const immutable = variable('immutable');

export const placeVariables: Record<string, Variable> = {
  name: {
    description: "The Secret's name. An immutable Secret gets its revision appended.",
    type: types.string,
    validations: [
      validate('name', name, OBJECT_NAME),
      {
        condition: or(not(immutable), op(call('length', name), '<=', IMMUTABLE_NAME.maxLength as number)),
        message: `name ${IMMUTABLE_NAME.message}`,
      },
    ],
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

export const immutableVariable: Variable = {
  description: 'Makes each revision an immutable Secret with a name of its own, created before the one before it goes.',
  type: types.bool,
  default: false,
};

/** Needs `local.revision`. */
export const nameLocals: Body = {
  name: noted(
    'An immutable Secret cannot be rewritten, so each revision is a Secret of its own.',
    when(immutable, immutableName(name, local('revision')), name),
  ),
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
        'sending anything. Three memos catch that. This one notes the first plan: a creation is safe to retry.',
      header: header('first'),
      body: FIRST,
    },
    {
      comment: 'Notes the plan that began the latest write.',
      header: header('attempt'),
      body: attemptBody(local('revision')),
    },
    {
      comment: 'Notes the plan that finished it, which must be the same one.',
      header: header('written'),
      body: { ...written, depends_on: [secret] },
    },
  ];
}

/** `content` gives the type and the write-only arguments for a revision. */
export function secretResources(content: (revision: Expr) => Body): Block[] {
  const metadata = nested({
    name: local('name'),
    namespace: ref('each.key'),
    labels: variable('labels'),
    annotations: variable('annotations'),
  });
  return [
    {
      header: ['resource', 'kubernetes_secret_v1', 'this'],
      body: { for_each: when(immutable, [], namespaces), metadata, ...content(SENT_REVISION) },
    },
    {
      comment: 'A resource of its own, because create_before_destroy cannot depend on a variable.',
      header: ['resource', 'kubernetes_secret_v1', 'immutable'],
      body: {
        for_each: when(immutable, namespaces, []),
        metadata,
        immutable: true,
        ...content(local('revision')),
        lifecycle: nested({ create_before_destroy: true }),
      },
    },
    ...confirmationBlocks(ref('kubernetes_secret_v1.this')),
  ];
}

/** The key of the annotation that rolls pods: the Secret's name, or a hash of it where that is too long. */
export function annotationKey(secretName: Expr): Expr {
  const fits = op(call('length', secretName), '<=', MAX_ANNOTATION_NAME);
  return template(ANNOTATION_PREFIX, when(fits, secretName, call('substr', call('sha256', secretName), 0, 12)));
}

const dependsOn = [ref('kubernetes_secret_v1.this'), ref('kubernetes_secret_v1.immutable')];

export const secretOutputs: Record<string, Output> = {
  name: {
    description: 'The name in the cluster. Whatever uses it is applied after the Secrets.',
    value: local('name'),
    dependsOn,
  },
  pod_annotations: {
    description: 'Annotations for a pod template. They change with the Secret, which rolls the pods after a rotation.',
    value: entries([[annotationKey(name), call('tostring', local('revision'))]]),
    dependsOn,
  },
};
