import { call, expr, object, template, type Expr, type Term } from '../terraform/expression';

// Recipes that TokenFile and its module share. Entries are in the shape of Kubernetes' API, which charts take.

/** How a container gets its token. */
export enum TokenMode {
  /** A file whose path is in an environment variable. The service account stays mounted. */
  FILE = 'file',
  /** A kubeconfig that names the file, for clients that read the token again by themselves. */
  KUBECONFIG = 'kubeconfig',
  /** In place of the service account's token, for controllers that cannot be configured. */
  SERVICE_ACCOUNT = 'service-account',
}

export const TOKEN_KEY = 'token';
export const KUBECONFIG_KEY = 'kubeconfig';
export const KUBECONFIG_VARIABLE = 'KUBECONFIG';
export const IN_CLUSTER_SERVER = 'https://kubernetes.default.svc';
export const SERVICE_ACCOUNT_PATH = '/var/run/secrets/kubernetes.io/serviceaccount';

/** The files belong to root, so a container of any other user needs the bit for others. */
export const FILE_MODE = 0o444;

const CA_KEY = 'ca.crt';

/** Kubernetes keeps a ConfigMap of this name in every namespace. */
const CA_CONFIG_MAP = 'kube-root-ca.crt';

/**
 * `id` is a hash. The provider hides any volume with `<service account>-token-<five characters>` in its name, and
 * then plans to add it forever, so the Secret's own name must stay out.
 */
export function volumeName(mode: Term, id: Term): Expr {
  return template(mode, '-', id);
}

export function defaultMountPath(mode: TokenMode, secretName: Term): Expr {
  if (mode === TokenMode.SERVICE_ACCOUNT) return expr(SERVICE_ACCOUNT_PATH);
  return template(`/var/run/secrets/${mode === TokenMode.FILE ? 'token' : 'kubeconfig'}/`, secretName);
}

export function kubeconfigName(secretName: Term): Expr {
  return template(secretName, '-kubeconfig');
}

/** Its paths start at its own directory, so it is right wherever it is mounted. */
export function kubeconfig(server: Term, namespace: Term): Expr {
  const name = 'token-file';
  const config = object({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [object({ name, cluster: object({ server, 'certificate-authority': CA_KEY }) })],
    users: [object({ name, user: object({ tokenFile: TOKEN_KEY }) })],
    contexts: [object({ name, context: object({ cluster: name, user: name, namespace }) })],
    'current-context': name,
  });
  return call('jsonencode', config);
}

export interface VolumeParts {
  readonly name: Term;
  readonly secret: Term;
  readonly key: Term;
  /** The name of the kubeconfig's ConfigMap. */
  readonly configMap: Term;
}

export function tokenVolume(mode: TokenMode, { name, secret, key, configMap }: VolumeParts): Expr {
  const items = (from: Term, path: Term): Term => [object({ key: from, path })];
  const fromConfigMap = (map: Term, file: string): Expr =>
    object({ configMap: object({ name: map, items: items(file, file) }) });

  if (mode === TokenMode.FILE) {
    return object({
      name,
      secret: object({ secretName: secret, items: items(key, TOKEN_KEY), defaultMode: FILE_MODE }),
    });
  }
  const namespace = object({ path: 'namespace', fieldRef: object({ fieldPath: 'metadata.namespace' }) });
  const sources = [
    object({ secret: object({ name: secret, items: items(key, TOKEN_KEY) }) }),
    fromConfigMap(CA_CONFIG_MAP, CA_KEY),
    mode === TokenMode.KUBECONFIG
      ? fromConfigMap(configMap, KUBECONFIG_KEY)
      : object({ downwardAPI: object({ items: [namespace] }) }),
  ];
  return object({ name, projected: object({ sources, defaultMode: FILE_MODE }) });
}

/** A whole directory: the kubelet never refreshes a `subPath`. */
export function tokenMount(name: Term, mountPath: Term): Expr {
  return object({ name, mountPath, readOnly: true });
}

/** The entries of the container's `env`. */
export function tokenEnv(mode: TokenMode, variable: Term, mountPath: Term): Expr {
  if (mode === TokenMode.SERVICE_ACCOUNT) return expr([]);
  const file = mode === TokenMode.FILE ? TOKEN_KEY : KUBECONFIG_KEY;
  return expr([object({ name: variable, value: template(mountPath, '/', file) })]);
}
