export { Renamed } from './core/renamed';
export type {
  EphemeralBlockOptions,
  IEphemeralBlock,
  ISecretSource,
  ISourceContext,
  SourceCondition,
  SourceReading,
} from './core/custom-source';
export type { EncodeOptions } from './core/encoders';
export type { RevisionOptions } from './core/revision';
export { Sealed } from './core/sealed';
export { SecretFields } from './secret-fields';
export { SecretValue, type FromTokenOptions } from './secret-value';
export type { AwsOptions } from './stores/aws';
export type { AwsSecretsManagerOptions } from './stores/aws-secrets-manager/source';
export type { AwsSsmFollowedOptions, AwsSsmLatestOptions, AwsSsmPinnedOptions } from './stores/aws-ssm/source';
export type { GcpSecretManagerOptions } from './stores/gcp-secret-manager/source';
export type { GcpOptions } from './stores/gcp-secret-manager/store';
export type { InfisicalOptions } from './stores/infisical/source';
export type { InfisicalLocation } from './stores/infisical/store';
export type { KeyVaultFollowedOptions, KeyVaultLatestOptions, KeyVaultPinnedOptions } from './stores/key-vault/source';
export type { KeyVaultLocation } from './stores/key-vault/store';
export type { ParseOptions } from './stores/references/reference';
export { SopsFormat } from './stores/sops/format';
export type { SopsFileOptions, SopsOptions } from './stores/sops/source';
export type { StoreOptions } from './stores/store';
export type { VaultEntryOptions, VaultOptions } from './stores/vault/source';
export type { VaultLocation } from './stores/vault/store';
export { WriteOnlyArgument, type WriteOnlyArgumentProps } from './write-only/write-only-argument';
