import { containerAppSecrets } from './container-app-secrets';
import { containerAppSecretsPatch } from './container-app-secrets-patch';
import type { ModuleDefinition } from './definition';
import { generatedKeyPair } from './generated-key-pair';
import { generatedSecret } from './generated-secret';
import { helmRelease } from './helm-release';
import { imagePullSecret } from './image-pull-secret';
import { keyVaultVersions } from './key-vault-versions';
import { kubernetesSecret } from './kubernetes-secret';
import { kubernetesSecrets } from './kubernetes-secrets';
import { secretManifest } from './secret-manifest';
import { tokenFile } from './token-file';
import { writeOnlyArgument } from './write-only-argument';

export const MODULES: readonly ModuleDefinition[] = [
  generatedSecret,
  generatedKeyPair,
  containerAppSecrets,
  containerAppSecretsPatch,
  keyVaultVersions,
  helmRelease,
  imagePullSecret,
  kubernetesSecret,
  kubernetesSecrets,
  secretManifest,
  tokenFile,
  writeOnlyArgument,
];

export const MODULES_AND_SUBMODULES = MODULES.flatMap((module) => [module, ...Object.values(module.submodules ?? {})]);
