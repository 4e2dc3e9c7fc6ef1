import type { TerraformResource } from 'cdktf';
import type { Identity } from './own-app';

// The parts of azurerm's ContainerApp and ContainerAppJob that hold or use secrets. Describing them here keeps the
// azurerm package out of the code and the type declarations of those who only patch.

export const APP_TYPES = ['azurerm_container_app', 'azurerm_container_app_job'];

/** A list of blocks, or a token in its place. */
export type Blocks<T> = T[] | object | undefined;

export interface Named {
  readonly name: string;
}

export interface Container extends Named {
  readonly env?: Blocks<Named & { secretName?: string }>;
  readonly volumeMounts?: Blocks<Named & { path: string }>;
}

export interface ScaleRule extends Named {
  readonly authentication?: Blocks<{ secretName: string; triggerParameter?: string }>;
}

export interface Registry {
  readonly server: string;
  readonly username?: string;
  readonly passwordSecretName?: string;
}

export const CONTAINER_LISTS = ['container', 'initContainer'] as const;
export const RULE_LISTS = ['azureQueueScaleRule', 'customScaleRule', 'httpScaleRule', 'tcpScaleRule'] as const;

export type Template = Partial<
  Record<(typeof CONTAINER_LISTS)[number], Blocks<Container>> &
    Record<(typeof RULE_LISTS)[number], Blocks<ScaleRule>> &
    Record<'volume', Blocks<Named & { storageType?: string }>>
>;

export interface EventTrigger {
  readonly scale?: Blocks<{ rules?: Blocks<ScaleRule> }>;
}

export interface App extends TerraformResource {
  readonly secretInput: Blocks<Named & { value?: string }>;
  readonly registryInput: Blocks<Registry>;
  readonly identityInput?: Identity;
  readonly templateInput: Template;
  readonly eventTriggerConfigInput?: EventTrigger;
  putSecret(secrets: Blocks<Named>): void;
  putRegistry(registries: Blocks<Registry>): void;
  putIdentity(identity: Identity): void;
  putTemplate(template: Template): void;
  putEventTriggerConfig(trigger: EventTrigger): void;
}

/** The blocks that can be seen at synth. */
export function visible<T>(blocks: Blocks<T>): T[] {
  return Array.isArray(blocks) ? blocks.filter((block) => typeof block === 'object') : [];
}

export const hasRevisions = (app: App): boolean => !app.terraformResourceType.endsWith('_job');

export function containersOf(app: App): Container[] {
  return CONTAINER_LISTS.flatMap((list) => visible(app.templateInput[list]));
}

export function scaleRulesOf(app: App): ScaleRule[] {
  return [
    ...RULE_LISTS.flatMap((list) => visible(app.templateInput[list])),
    ...visible(app.eventTriggerConfigInput?.scale).flatMap((scale) => visible(scale.rules)),
  ];
}
