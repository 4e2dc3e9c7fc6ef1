import type { IResolvable, TerraformResource } from 'cdktf';

// What a TokenFile uses of the kubernetes provider's workload classes, whether they are prebuilt or generated.

type List<T> = T[] | IResolvable;

export interface Volume {
  readonly name?: string;
}

export interface Container {
  readonly name: string;
  readonly env?: List<{ readonly name: string }>;
  readonly volumeMount?: List<{ readonly name: string; readonly mountPath: string }>;
}

export interface PodTemplate {
  readonly metadata: { annotations: Record<string, string>; readonly annotationsInput?: Record<string, string> };
  readonly spec: {
    readonly automountServiceAccountTokenInput?: boolean | IResolvable;
    readonly containerInput?: List<Container>;
    readonly initContainerInput?: List<Container>;
    readonly volumeInput?: List<Volume>;
    putContainer(containers: Container[]): void;
    putInitContainer(containers: Container[]): void;
    putVolume(volumes: Volume[]): void;
  };
}

export interface WorkloadBinding extends TerraformResource {
  readonly metadata: { readonly namespaceInput?: string };
  /** A CronJob has `jobTemplate`, every other workload `template`. */
  readonly spec: {
    readonly template: PodTemplate;
    readonly jobTemplate: { readonly spec: { readonly template: PodTemplate } };
  };
}
