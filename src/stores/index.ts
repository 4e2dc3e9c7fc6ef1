export type { KubernetesDestinationOptions } from '../kubernetes/destination';
export { GeneratedSecret, type GeneratedSecretProps } from '../writers/generated-secret';
export { Generator, KeyAlgorithm, type PasswordOptions } from '../writers/generator';
export { PushSecret, type PushSecretProps } from '../writers/push-secret';
export { SecretDestination } from '../writers/secret-destination';
export {
  SecretWriter,
  type SecretWriterProps,
  type WrittenKeyVaultSecret,
  type WrittenKubernetesSecret,
} from '../writers/secret-writer';
export type { AwsDestinationOptions } from './aws';
export { AwsReadPolicy, type AwsPolicyStatement, type AwsReadPolicyOptions } from './aws-read-policy';
export type { AwsSecretsManagerDestinationOptions } from './aws-secrets-manager/destination';
export type { InfisicalDestinationOptions } from './infisical/destination';
export type { KeyVaultDestinationOptions } from './key-vault/destination';
export type { VaultDestinationOptions } from './vault/destination';
