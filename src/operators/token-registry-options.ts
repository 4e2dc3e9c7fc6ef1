import type { Names } from '../core/validator';
import type { SecretValue } from '../secret-value';

/** The long-lived key of an IAM user. */
export interface AwsAccessKey {
  /** The access key's ID. */
  readonly id: string | SecretValue;
  /** The secret access key. */
  readonly secret: SecretValue;
}

/** Options of `TokenRegistry.ecr`. Without `serviceAccount` and `accessKey`, the operator uses its own identity. */
export interface EcrRegistryOptions {
  /** Such as `123456789012.dkr.ecr.eu-west-1.amazonaws.com`. The token is for the region in it. */
  readonly server: string;
  /**
   * A ServiceAccount with an IAM role (IRSA). Each namespace must have one of this name.
   *
   * @default - not used
   */
  readonly serviceAccount?: string;
  /**
   * An access key for the operator to sign in with.
   *
   * @default - not used
   */
  readonly accessKey?: AwsAccessKey;
  /**
   * The ARN of a role to assume first.
   *
   * @default - none is assumed
   */
  readonly role?: string;
}

/** The credentials of an Entra application. */
export interface AzureServicePrincipal {
  /** The application's ID. */
  readonly clientId: string | SecretValue;
  /** The value of a client secret. */
  readonly clientSecret: SecretValue;
}

/** Options of `TokenRegistry.acr`. Without a way to sign in, the operator uses its own workload identity. */
export interface AcrRegistryOptions {
  /** The login server, such as `example.azurecr.io`. It decides the Azure cloud. */
  readonly server: string;
  /** The tenant of the identity that signs in. */
  readonly tenantId: string;
  /**
   * A ServiceAccount with a workload identity. Each namespace must have one of this name.
   *
   * @default - not used
   */
  readonly serviceAccount?: string;
  /**
   * A service principal for the operator to sign in as.
   *
   * @default - not used
   */
  readonly servicePrincipal?: AzureServicePrincipal;
  /**
   * A managed identity of the operator's node: its client ID or resource ID, or 'System'.
   *
   * @default - not used
   */
  readonly managedIdentity?: string;
}

/** A ServiceAccount of a GKE cluster. */
export interface GkeWorkloadIdentity {
  /** Each namespace must have one of this name. */
  readonly serviceAccount: string;
  /** The cluster's name. */
  readonly clusterName: string;
  /** The cluster's region or zone. */
  readonly clusterLocation: string;
}

/** Options of `TokenRegistry.google`. Give either `workloadIdentity` or `key`. */
export interface GoogleTokenRegistryOptions {
  /** Such as `europe-docker.pkg.dev` or `gcr.io`. */
  readonly server: string;
  /** The project of the cluster, or of the key. */
  readonly projectId: string;
  /**
   * A GKE workload identity for the operator to sign in with.
   *
   * @default - `key` is used
   */
  readonly workloadIdentity?: GkeWorkloadIdentity;
  /**
   * A service account's JSON key. The google provider gives it in base64: add `.base64Decoded()`.
   *
   * @default - `workloadIdentity` is used
   */
  readonly key?: SecretValue;
}

export const ACCESS_KEY_OPTIONS: Names<AwsAccessKey> = { id: true, secret: true };

export const ECR_OPTIONS: Names<EcrRegistryOptions> = {
  server: true,
  serviceAccount: true,
  accessKey: true,
  role: true,
};

export const SERVICE_PRINCIPAL_OPTIONS: Names<AzureServicePrincipal> = { clientId: true, clientSecret: true };

export const ACR_OPTIONS: Names<AcrRegistryOptions> = {
  server: true,
  tenantId: true,
  serviceAccount: true,
  servicePrincipal: true,
  managedIdentity: true,
};

export const WORKLOAD_IDENTITY_OPTIONS: Names<GkeWorkloadIdentity> = {
  serviceAccount: true,
  clusterName: true,
  clusterLocation: true,
};

export const GOOGLE_OPTIONS: Names<GoogleTokenRegistryOptions> = {
  server: true,
  projectId: true,
  workloadIdentity: true,
  key: true,
};
