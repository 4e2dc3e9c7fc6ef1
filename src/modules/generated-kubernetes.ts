import { kubernetesDestination } from '../kubernetes/destination';
import { DATA_KEY, NAMESPACE, OBJECT_NAME } from '../kubernetes/rules';
import { call, entries } from '../terraform/expression';
import { variable } from './definition';
import type { GeneratedStore } from './generated';
import { annotationKey, metadataVariables } from './secret-resource';

/** A Kubernetes Secret as a store for the generated-secret module. */
export const KUBERNETES_STORE: GeneratedStore = {
  folder: 'kubernetes',
  title: 'a Kubernetes Secret, which Terraform cannot read back',
  inputs: {
    name: { description: "The Secret's name.", rules: [OBJECT_NAME] },
    key: { description: 'The key of a single value.', rules: [DATA_KEY] },
    namespace: { description: "The Secret's namespace.", rules: [NAMESPACE], default: 'default' },
  },
  variables: metadataVariables,
  destination: (input) =>
    kubernetesDestination({
      name: input('name'),
      namespace: input('namespace'),
      key: input('key'),
      labels: input('labels'),
      annotations: input('annotations'),
    }),
  outputs: ({ version }) => ({
    name: { description: "The Secret's name. Whatever uses it is applied after the Secret.", value: variable('name') },
    pod_annotations: {
      description: 'Annotations for a pod template. They change with the value, which rolls the pods.',
      value: entries([[annotationKey(variable('name')), call('tostring', version)]]),
    },
  }),
};
