import type { SecretReference } from './pull-secret';

// How a pod names a Secret.

/** Names one key of a Secret. */
export interface SecretKeySelector {
  /** The Secret's name. */
  readonly name: string;
  /** The key that holds the value. */
  readonly key: string;
}

/** The `valueFrom` of an environment variable. */
export interface SecretEnvSource {
  /** The key that the variable is read from. */
  readonly secretKeyRef: SecretKeySelector;
}

/** An entry of a container's `env`, for the kubernetes provider and for chart values alike. */
export interface SecretEnvVar {
  /** The variable's name. */
  readonly name: string;
  /** Where its value comes from. */
  readonly valueFrom: SecretEnvSource;
}

/** An entry of a container's `envFrom`, for the kubernetes provider and for chart values alike. */
export interface SecretEnvFrom {
  /** The Secret whose keys become variables. */
  readonly secretRef: SecretReference;
  /**
   * What stands before each variable's name.
   *
   * @default - no prefix
   */
  readonly prefix?: string;
}

/** The `secret` of a volume. */
export interface SecretVolumeSource {
  /** The Secret whose keys become files. */
  readonly secretName: string;
}

/** An entry of a pod's volumes, for the kubernetes provider and for chart values alike. */
export interface SecretVolume {
  /** The name that a volume mount refers to. */
  readonly name: string;
  /** What the volume holds. */
  readonly secret: SecretVolumeSource;
}
