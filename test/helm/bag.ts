/** A custom resource whose spec may hold anything. */
export const BAG_DEFINITION = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'bags.example.com' },
  spec: {
    group: 'example.com',
    scope: 'Namespaced',
    names: { kind: 'Bag', plural: 'bags' },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
      },
    ],
  },
};

export const bag = (name: string, spec: unknown) => ({
  apiVersion: 'example.com/v1',
  kind: 'Bag',
  metadata: { name },
  spec,
});
