import type { SecretReference } from './pull-secret';

// How a pod names a Secret.

/** Names one key of a Secret. */
export interface SecretKeySelector {
  readonly name: string;
  readonly key: string;
}

/** The `valueFrom` of an environment variable. */
export interface SecretEnvSource {
  readonly secretKeyRef: SecretKeySelector;
}

/** An entry of a container's `env`, for the kubernetes provider and for chart values alike. */
export interface SecretEnvVar {
  readonly name: string;
  readonly valueFrom: SecretEnvSource;
}

/** An entry of a container's `envFrom`, for the kubernetes provider and for chart values alike. */
export interface SecretEnvFrom {
  readonly secretRef: SecretReference;
  /** @default - no prefix */
  readonly prefix?: string;
}

/** The `secret` of a volume. */
export interface SecretVolumeSource {
  readonly secretName: string;
}

/** An entry of a pod's volumes, for the kubernetes provider and for chart values alike. */
export interface SecretVolume {
  readonly name: string;
  readonly secret: SecretVolumeSource;
}
