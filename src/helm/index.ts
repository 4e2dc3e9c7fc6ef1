export { HelmRelease } from './helm-release';
export type { HelmReleaseProps } from './helm-release-props';
export type { HelmPostrender, HelmSet, HelmSetList, HelmTimeouts } from './nested-props';
export { ReleaseBase, type ReleaseOptions } from './release-base';
export { SecretManifest, type SecretManifestProps } from './secret-manifest';
