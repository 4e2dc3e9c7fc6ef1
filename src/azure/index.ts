export { AzapiProvider } from './azapi-provider';
export type { AzapiEndpoint, AzapiProviderProps } from './azapi-provider-props';
export { ContainerAppSecrets, type ContainerAppSecretsProps } from './container-app-secrets';
export { ContainerAppSecretsPatch, type ContainerAppSecretsPatchProps } from './container-app-secrets-patch';
export {
  KeyVaultReference,
  type KeyVaultAttributes,
  type KeyVaultReferenceOptions,
  type KeyVaultSecretOptions,
} from '../stores/key-vault/key-vault-reference';
export {
  KeyVaultGrant,
  type ContainerAppWiring,
  type KeyVaultAccess,
  type KeyVaultSelector,
  type NewIdentity,
  type RegistryLogin,
  type ContainerAppVolume,
} from './props';
