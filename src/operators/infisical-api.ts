/** The operator's API version, which decides the objects that are written. */
export enum InfisicalApi {
  /** `InfisicalPushSecret`, and a `ClusterGenerator` for each generator. */
  V1ALPHA1 = 'v1alpha1',
  /** `InfisicalStaticSecretPush`, `InfisicalAuth` and `InfisicalConnection`. It needs operator 0.11.17 or later. */
  V1BETA1 = 'v1beta1',
}
