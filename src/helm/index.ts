import './provider-package';

export { ReleaseBase, type ReleaseOptions } from './release-base';
export { SecretManifest, type SecretManifestProps } from './secret-manifest';
