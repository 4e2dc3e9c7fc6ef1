import { shortHash } from '../terraform/stack-support';
import type { KeyReference } from './credentials';
import type { PushContent } from './infisical-content';
import { InfisicalApi } from './infisical-api';
import { type InfisicalPushSecretProps } from './infisical-props';

/** The checked parts of a push, beside its props. */
export interface PushParts extends PushContent {
  readonly namespace: string;
  readonly folder: string;
  readonly auth: object;
  readonly ca?: KeyReference;
  readonly annotations: Record<string, string>;
}

export interface PushObjects {
  readonly push: object;
  /** What the push refers to. It must outlast the push, which signs in to delete its keys. */
  readonly support: object[];
}

function infisicalObject(api: InfisicalApi, kind: string, metadata: object, spec: object): object {
  return { apiVersion: `secrets.infisical.com/${api}`, kind, metadata, spec };
}

export function v1alpha1Objects(props: InfisicalPushSecretProps, parts: PushParts): PushObjects {
  const api = InfisicalApi.V1ALPHA1;
  const { name, projectId, projectSlug, updatePolicy, deletionPolicy, resyncInterval } = props;
  const { namespace, source, template, ca, annotations } = parts;
  // A ClusterGenerator has no namespace, and a key may hold what a name may not.
  const generators = parts.generators.map((generator) => ({
    ...generator,
    name: `${namespace}.${name}.${shortHash(generator.key)}`,
  }));
  const references = generators.map((generator) => ({
    destinationSecretName: generator.key,
    generatorRef: { kind: generator.spec.kind, name: generator.name },
  }));
  const spec = {
    hostAPI: props.address,
    tls: ca && { caRef: { secretName: ca.name, secretNamespace: namespace, key: ca.key } },
    authentication: parts.auth,
    destination: { projectId, projectSlug, environmentSlug: props.environment, secretsPath: parts.folder },
    updatePolicy,
    deletionPolicy,
    resyncInterval,
    push: {
      secret: source && {
        secretName: source.name,
        secretNamespace: source.namespace,
        template: template && { data: template.data, includeAllSecrets: template.includeAllKeys },
      },
      generators: references.length > 0 ? references : undefined,
    },
  };
  return {
    push: infisicalObject(api, 'InfisicalPushSecret', { name, annotations }, spec),
    support: generators.map((generator) =>
      infisicalObject(api, 'ClusterGenerator', { name: generator.name }, generator.spec),
    ),
  };
}

export function v1beta1Objects(props: InfisicalPushSecretProps, parts: PushParts): PushObjects {
  const api = InfisicalApi.V1BETA1;
  const { name, projectId, projectSlug, updatePolicy, deletionPolicy, address } = props;
  const { namespace, template, ca, annotations } = parts;
  const target = {
    projectId,
    projectSlug,
    environmentSlug: props.environment,
    secretPath: parts.folder,
    template: template && { engineVersion: 'v1', data: template.data },
  };
  const spec = {
    infisicalAuthRef: { name, namespace },
    sources: { secrets: [parts.source] },
    targets: [target],
    syncOptions: { updatePolicy, deletionPolicy, refreshInterval: props.resyncInterval },
  };
  return {
    push: infisicalObject(api, 'InfisicalStaticSecretPush', { name, annotations }, spec),
    support: [
      infisicalObject(
        api,
        'InfisicalConnection',
        { name },
        { address, tls: ca && { caCertificate: { ...ca, namespace } } },
      ),
      infisicalObject(api, 'InfisicalAuth', { name }, { ...parts.auth, infisicalConnectionRef: { name, namespace } }),
    ],
  };
}
