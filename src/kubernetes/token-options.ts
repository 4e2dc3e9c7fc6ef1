import type { TokenMode } from './token-volume';

/** How a token reaches a container. */
export interface TokenPodOptions {
  /**
   * The form in which the container finds the token.
   *
   * @default TokenMode.FILE
   */
  readonly mode?: TokenMode;
  /**
   * The variable that gets the path of the token or of the kubeconfig. The file mode needs it.
   *
   * @default - KUBECONFIG in the kubeconfig mode, and none in the service-account mode
   */
  readonly env?: string;
  /**
   * The directory of the files. The service-account mode has a fixed one.
   *
   * @default - /var/run/secrets/token/NAME or /var/run/secrets/kubeconfig/NAME, with the Secret's name
   */
  readonly mountPath?: string;
  /**
   * Whether a new token restarts the pods, which a consumer needs that reads it only once.
   *
   * @default - true, except in the kubeconfig mode, for an existing Secret, and for a Job or CronJob
   */
  readonly rollPods?: boolean;
}

/** Options of `TokenFile.mount`. */
export interface TokenMountOptions extends TokenPodOptions {
  /** The name of a container or an init container. */
  readonly container: string;
}

/** An entry of a container's `volumeMounts`. */
export interface TokenVolumeMount {
  /** The volume's name. */
  readonly name: string;
  /** The directory in the container. */
  readonly mountPath: string;
  /** Whether the container cannot write there. */
  readonly readOnly: boolean;
}

/** An entry of a container's `env`. */
export interface TokenEnvVar {
  /** The variable's name. */
  readonly name: string;
  /** The path that the container reads, never the token. */
  readonly value: string;
}

/** What a pod needs for a token, in the shape of Kubernetes' API, which is the one that charts take. */
export interface TokenPodEntries {
  /** For the pod's `volumes`. */
  readonly volumes: Record<string, unknown>[];
  /** For the container's `volumeMounts`. */
  readonly volumeMounts: TokenVolumeMount[];
  /** For the container's `env`. Empty in the service-account mode. */
  readonly env: TokenEnvVar[];
  /** For the pod template's annotations. They roll the pods. */
  readonly podAnnotations: Record<string, string>;
}
