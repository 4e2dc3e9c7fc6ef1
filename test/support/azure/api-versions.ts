const CONTAINERS = ['containers', 'initContainers'].map((list) => `properties.template.${list}`);

/**
 * What Microsoft.App 2025-10-02-preview has and 2025-07-01 lacks, by a comparison of the two in Azure's published
 * specs. `PATH=VALUE` is a value of an enum.
 */
export const PREVIEW_ONLY = [
  'extendedLocation',
  'properties.configuration.activeRevisionsMode=Labels',
  'properties.configuration.ingress.targetPortHttpScheme',
  'properties.configuration.revisionTransitionThreshold',
  'properties.configuration.runtime.dotnet',
  'properties.configuration.runtime.java.javaAgent',
  'properties.configuration.targetLabel',
  'properties.patchingConfiguration',
  ...CONTAINERS.flatMap((list) => [`${list}.imageType`, `${list}.resources.gpu`]),
  'properties.template.serviceBinds.clientType',
  'properties.template.serviceBinds.customizedKeys',
  'properties.template.volumes.storageType=Smb',
];

/** Each object that has, or would have, the last part of `path`. */
function owners(document: any, path: string): [owner: any, name: string][] {
  const steps = path.split('.');
  const name = steps.pop()!;
  const found = steps.reduce((parents, step) => parents.flatMap((parent) => parent[step] ?? []), [document]);
  return found.map((owner) => [owner, name]);
}

/** A request or a response without what its API version does not know. Azure drops that without a word. */
export function inVersion(document: any, query: URLSearchParams): any {
  if (query.get('api-version')!.endsWith('-preview')) return document;
  const copy = JSON.parse(JSON.stringify(document));
  for (const [path, value] of PREVIEW_ONLY.map((entry) => entry.split('='))) {
    for (const [owner, name] of owners(copy, path!)) {
      if (value === undefined || owner[name] === value) Reflect.deleteProperty(owner, name);
    }
  }
  return copy;
}

const NULLS = [
  ...['secrets', 'registries', 'ingress', 'dapr', 'runtime'].map((name) => `properties.configuration.${name}`),
  ...['initContainers', 'volumes', 'serviceBinds', 'scale.rules'].map((name) => `properties.template.${name}`),
  'properties.configuration.revisionTransitionThreshold',
  'properties.template.scale.rules.azureQueue',
];

const UNASKED: [path: string, value: unknown][] = [
  ...NULLS.map((path): [string, null] => [path, null]),
  ...['identity', 'username', 'passwordSecretRef'].map((name): [string, string] => [
    `properties.configuration.registries.${name}`,
    '',
  ]),
  ['properties.configuration.targetLabel', ''],
  ...CONTAINERS.map((list): [string, string] => [`${list}.imageType`, 'ContainerImage']),
];

/** Adds the nulls, empty strings and defaults that Azure gives for what was never set. */
export function asAzureGives(view: any): any {
  const suffix: typeof UNASKED = view.id.includes('/jobs/') ? [] : [['properties.template.revisionSuffix', '']];
  for (const [path, value] of [...UNASKED, ...suffix]) {
    for (const [owner, name] of owners(view, path)) owner[name] ??= value;
  }
  return view;
}

/** Azure does not store a default that it is sent back. */
export function withoutDefaults(document: any): any {
  for (const [path, value] of UNASKED) {
    for (const [owner, name] of owners(document, path)) if (owner[name] === value) Reflect.deleteProperty(owner, name);
  }
  return document;
}
