import type { Names } from '../core/validator';
import type { AzapiEndpoint, AzapiProviderProps } from './azapi-provider-props';
import { ITEMS, VALUES, type Path } from './input-rules';
import type {
  ContainerAppVolume,
  ContainerAppWiring,
  KeyVaultAccess,
  KeyVaultSelector,
  NewIdentity,
  RegistryLogin,
} from './props';

export const WIRING_PROPS: Names<ContainerAppWiring> = {
  secrets: true,
  identity: true,
  newIdentity: true,
  env: true,
  envFrom: true,
  followVersions: true,
  registries: true,
  volumes: true,
  scaleRules: true,
  access: true,
  checkExistence: true,
  vaultId: true,
  azurermProvider: true,
  dependsOn: true,
};

const ACCESS: Names<KeyVaultAccess> = { grant: true, waitSeconds: true, except: true, removeAtOnce: true };
const IDENTITY: Names<NewIdentity> = { name: true, resourceGroupName: true, location: true, tags: true };
const LOGIN: Names<RegistryLogin> = { username: true, passwordSecret: true };
const VOLUME: Names<ContainerAppVolume> = { mounts: true, files: true };
const SELECTOR: Names<KeyVaultSelector> = { prefix: true, tags: true, except: true };

export const NESTED_PROPS: readonly (readonly [Path, Readonly<Record<string, true>>])[] = [
  [['access'], ACCESS],
  [['newIdentity'], IDENTITY],
  [['registries', VALUES], LOGIN],
  [['volumes', VALUES], VOLUME],
  [['envFrom', VALUES, ITEMS], SELECTOR],
];

export const ENDPOINT_PROPS: Names<AzapiEndpoint> = {
  activeDirectoryAuthorityHost: true,
  resourceManagerEndpoint: true,
  resourceManagerAudience: true,
};

export const AZAPI_PROPS: Names<AzapiProviderProps> = {
  alias: true,
  version: true,
  subscriptionId: true,
  tenantId: true,
  auxiliaryTenantIds: true,
  environment: true,
  endpoint: true,
  clientId: true,
  clientIdFilePath: true,
  clientSecret: true,
  clientSecretFilePath: true,
  clientCertificate: true,
  clientCertificatePath: true,
  clientCertificatePassword: true,
  useOidc: true,
  oidcToken: true,
  oidcTokenFilePath: true,
  oidcRequestUrl: true,
  oidcRequestToken: true,
  oidcAzureServiceConnectionId: true,
  useAksWorkloadIdentity: true,
  useMsi: true,
  useCli: true,
  disableInstanceDiscovery: true,
  skipProviderRegistration: true,
  partnerId: true,
  disableTerraformPartnerId: true,
  customCorrelationRequestId: true,
  disableCorrelationRequestId: true,
  defaultLocation: true,
  defaultName: true,
  defaultTags: true,
  disableDefaultOutput: true,
  enablePreflight: true,
  ignoreNoOpChanges: true,
  alwaysAcquirePolicyToken: true,
  preserveResourceIdCasing: true,
};
