export {
  InfisicalAuth,
  type InfisicalAzureAuth,
  type InfisicalGcpIamAuth,
  type InfisicalIdentity,
  type InfisicalKubernetesAuth,
  type InfisicalLdapAuth,
  type InfisicalUniversalAuth,
} from './infisical-auth';
export { InfisicalGenerator, type InfisicalPasswordOptions } from './infisical-generator';
export { InfisicalApi } from './infisical-api';
export {
  InfisicalDeletionPolicy,
  InfisicalUpdatePolicy,
  type InfisicalPushSecretProps,
  type InfisicalTemplate,
  type ISourceSecret,
} from './infisical-props';
export { InfisicalPushSecret } from './infisical-push-secret';
export { RefreshedPullSecret, type RefreshedPullSecretProps } from './refreshed-pull-secret';
export { TokenRegistry } from './token-registry';
export type {
  AcrRegistryOptions,
  AwsAccessKey,
  AzureServicePrincipal,
  EcrRegistryOptions,
  GkeWorkloadIdentity,
  GoogleTokenRegistryOptions,
} from './token-registry-options';
