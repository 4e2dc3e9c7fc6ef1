import type { ModuleDefinition } from './definition';
import { imagePullSecret } from './image-pull-secret';
import { kubernetesSecret } from './kubernetes-secret';

export const MODULES: readonly ModuleDefinition[] = [imagePullSecret, kubernetesSecret];
