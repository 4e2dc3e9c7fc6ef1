import type { SecretValue } from '../secret-value';

/** The addresses of a cloud. */
export interface AzapiEndpoint {
  /**
   * Where to sign in.
   * @default - the cloud's
   */
  readonly activeDirectoryAuthorityHost?: string;
  /**
   * The URL of Resource Manager, without a trailing slash.
   * @default - the cloud's
   */
  readonly resourceManagerEndpoint?: string;
  /**
   * The audience of its tokens.
   * @default - the cloud's
   */
  readonly resourceManagerAudience?: string;
}

/** The settings of the azapi provider. Most default to an environment variable. */
export interface AzapiProviderProps {
  /**
   * Tells this provider from others of its kind.
   * @default - the default provider
   */
  readonly alias?: string;
  /**
   * The version constraint.
   * @default '>= 2.10.0, < 3.0.0'
   */
  readonly version?: string;
  /**
   * The subscription to work in.
   * @default - `ARM_SUBSCRIPTION_ID`
   */
  readonly subscriptionId?: string;
  /**
   * The tenant to sign in to.
   * @default - `ARM_TENANT_ID`
   */
  readonly tenantId?: string;
  /**
   * Further tenants, for requests that span several.
   * @default - `ARM_AUXILIARY_TENANT_IDS`
   */
  readonly auxiliaryTenantIds?: string[];
  /**
   * The cloud: `public`, `usgovernment`, `china` or `custom`.
   * @default - `ARM_ENVIRONMENT`, or else `public`
   */
  readonly environment?: string;
  /**
   * One entry that replaces the cloud's addresses.
   * @default - those of `environment`
   */
  readonly endpoint?: AzapiEndpoint[];
  /**
   * The application to sign in as.
   * @default - `ARM_CLIENT_ID`
   */
  readonly clientId?: string;
  /**
   * A file that holds the client ID.
   * @default - `ARM_CLIENT_ID_FILE_PATH`
   */
  readonly clientIdFilePath?: string;
  /**
   * The application's password.
   * @default - `ARM_CLIENT_SECRET`
   */
  readonly clientSecret?: SecretValue;
  /**
   * A file that holds the password.
   * @default - `ARM_CLIENT_SECRET_FILE_PATH`
   */
  readonly clientSecretFilePath?: string;
  /**
   * The application's PKCS#12 bundle, as base64.
   * @default - `ARM_CLIENT_CERTIFICATE`
   */
  readonly clientCertificate?: SecretValue;
  /**
   * A file that holds the bundle.
   * @default - `ARM_CLIENT_CERTIFICATE_PATH`
   */
  readonly clientCertificatePath?: string;
  /**
   * What unlocks the bundle.
   * @default - `ARM_CLIENT_CERTIFICATE_PASSWORD`
   */
  readonly clientCertificatePassword?: SecretValue;
  /**
   * Signs in with an OpenID Connect token.
   * @default - `ARM_USE_OIDC`, or else false
   */
  readonly useOidc?: boolean;
  /**
   * That token.
   * @default - `ARM_OIDC_TOKEN`
   */
  readonly oidcToken?: SecretValue;
  /**
   * A file that holds that token.
   * @default - `ARM_OIDC_TOKEN_FILE_PATH`
   */
  readonly oidcTokenFilePath?: string;
  /**
   * Where to ask for that token.
   * @default - `ARM_OIDC_REQUEST_URL`
   */
  readonly oidcRequestUrl?: string;
  /**
   * What authorises that request.
   * @default - `ARM_OIDC_REQUEST_TOKEN`
   */
  readonly oidcRequestToken?: SecretValue;
  /**
   * The service connection, in Azure Pipelines.
   * @default - `ARM_OIDC_AZURE_SERVICE_CONNECTION_ID`
   */
  readonly oidcAzureServiceConnectionId?: string;
  /**
   * Signs in as the pod's workload identity.
   * @default - `ARM_USE_AKS_WORKLOAD_IDENTITY`, or else false
   */
  readonly useAksWorkloadIdentity?: boolean;
  /**
   * Signs in as the machine's managed identity.
   * @default - `ARM_USE_MSI`, or else false
   */
  readonly useMsi?: boolean;
  /**
   * Signs in through the Azure CLI.
   * @default - `ARM_USE_CLI`, or else true
   */
  readonly useCli?: boolean;
  /**
   * Trusts the authority host without asking Microsoft about it.
   * @default - `ARM_DISABLE_INSTANCE_DISCOVERY`, or else false
   */
  readonly disableInstanceDiscovery?: boolean;
  /**
   * Leaves the subscription's resource providers as they are.
   * @default - `ARM_SKIP_PROVIDER_REGISTRATION`, or else false
   */
  readonly skipProviderRegistration?: boolean;
  /**
   * The partner that usage is credited to.
   * @default - `ARM_PARTNER_ID`
   */
  readonly partnerId?: string;
  /**
   * Credits no partner when none is named.
   * @default false
   */
  readonly disableTerraformPartnerId?: boolean;
  /**
   * The correlation ID of every request.
   * @default - a random one
   */
  readonly customCorrelationRequestId?: string;
  /**
   * Sends no correlation ID.
   * @default false
   */
  readonly disableCorrelationRequestId?: boolean;
  /**
   * The region of an `azapi_resource` that names none.
   * @default - none
   */
  readonly defaultLocation?: string;
  /**
   * The name of an `azapi_resource` that has none.
   * @default - none
   */
  readonly defaultName?: string;
  /**
   * The tags of an `azapi_resource` that has none.
   * @default - none
   */
  readonly defaultTags?: Record<string, string>;
  /**
   * Exports nothing of a response unless asked to.
   * @default false
   */
  readonly disableDefaultOutput?: boolean;
  /**
   * Has Azure validate an `azapi_resource` at plan.
   * @default false
   */
  readonly enablePreflight?: boolean;
  /**
   * Plans no change for a body that the resource matches already.
   * @default true
   */
  readonly ignoreNoOpChanges?: boolean;
  /**
   * Gets a policy token before every write. Needs azapi 2.12.
   * @default false
   */
  readonly alwaysAcquirePolicyToken?: boolean;
  /**
   * Keeps the case of an ID in state. Needs azapi 2.12.
   * @default false
   */
  readonly preserveResourceIdCasing?: boolean;
}
