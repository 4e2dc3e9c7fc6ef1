export { ImagePullSecret, type ImagePullSecretProps } from './image-pull-secret';
export { KubernetesSecret, type KubernetesSecretProps } from './kubernetes-secret';
export type { DefaultServiceAccountOptions, IPullSecret, SecretReference } from './pull-secret';
export { Registry, type GoogleRegistryOptions, type RegistryCredentials, type RegistryUser } from './registry';
export { SecretBase } from './secret-base';
export type { SecretOptions } from './secret-options';
export type {
  SecretEnvFrom,
  SecretEnvSource,
  SecretEnvVar,
  SecretKeySelector,
  SecretVolume,
  SecretVolumeSource,
} from './secret-uses';
export {
  BasicAuthSecret,
  SshAuthSecret,
  TlsSecret,
  type BasicAuthSecretProps,
  type SshAuthSecretProps,
  type TlsSecretProps,
} from './typed-secrets';
export { TokenFile, type TokenFileProps } from './token-file';
export type {
  TokenEnvVar,
  TokenMountOptions,
  TokenPodEntries,
  TokenPodOptions,
  TokenVolumeMount,
} from './token-options';
export { TokenMode } from './token-volume';
