import './provider-package';

export { HelmRelease } from './helm-release';
export type { HelmReleaseProps } from './helm-release-props';
export { ReleaseBase, type ReleaseOptions } from './release-base';
export { SecretManifest, type SecretManifestProps } from './secret-manifest';
