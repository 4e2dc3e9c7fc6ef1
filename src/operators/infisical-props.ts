import type { ITerraformDependable, TerraformProvider } from 'cdktf';
import type { SecretValue } from '../secret-value';
import type { InfisicalApi } from './infisical-api';
import type { InfisicalAuth } from './infisical-auth';
import type { InfisicalGenerator } from './infisical-generator';

/** What happens to a key that Infisical has already. */
export enum InfisicalUpdatePolicy {
  /** It is overwritten and taken over. */
  REPLACE = 'Replace',
  /** It is left alone. In v1beta1 that goes for the keys that this push created too, so a rotation does not arrive. */
  NONE = 'None',
}

/** What happens to the pushed keys when the push is destroyed. */
export enum InfisicalDeletionPolicy {
  /** They are deleted, and so is a key that is no longer pushed. */
  DELETE = 'Delete',
  /** They stay. In v1alpha1, a key that is no longer pushed is deleted all the same. */
  NONE = 'None',
}

/** The Secret that is pushed: a `KubernetesSecret`, a `GeneratedSecret`'s `kubernetesSecret`, or `{ name }`. */
export interface ISourceSecret {
  /** The name in the cluster. */
  readonly name: string;
  /**
   * The namespace of a Secret that is in one.
   *
   * @default - the namespace of the push
   */
  readonly namespace?: string;
  /**
   * The namespaces of a Secret that is in several.
   *
   * @default - the Secret is taken to be in the namespace of the push
   */
  readonly namespaces?: string[];
  /**
   * All of its keys. They let synth check templates, generators and other writers.
   *
   * @default - not known
   */
  readonly keys?: string[];
}

/** Shapes what is pushed. */
export interface InfisicalTemplate {
  /**
   * A Go template for each key in Infisical. It reads the source as `{{ .KEY.Value }}` or
   * `{{ (index . "my-key").Value }}`. When such a key is missing or empty, nothing is pushed.
   */
  readonly data: Record<string, string>;
  /** Whether the source's own keys are pushed too. Without them, the operator deletes those that it pushed before. */
  readonly includeAllKeys: boolean;
}

/** Props of `InfisicalPushSecret`. */
export interface InfisicalPushSecretProps {
  /** The name of the push object, at most 40 characters. The other objects are named after it. */
  readonly name: string;
  /**
   * The namespace of the push object.
   *
   * @default - the source's namespace, or else 'default'
   */
  readonly namespace?: string;
  /**
   * The version of the operator's API to write.
   *
   * @default InfisicalApi.V1BETA1
   */
  readonly api?: InfisicalApi;
  /**
   * The Secret to push.
   *
   * @default - only generators are pushed
   */
  readonly source?: ISourceSecret;
  /**
   * Shapes the keys and values that are pushed.
   *
   * @default - every key of the source is pushed as it is
   */
  readonly template?: InfisicalTemplate;
  /**
   * The ID of the project in Infisical.
   *
   * @default - the project is named by `projectSlug`
   */
  readonly projectId?: string;
  /**
   * The slug of the project in Infisical.
   *
   * @default - the project is named by `projectId`
   */
  readonly projectSlug?: string;
  /** The environment's slug, such as `prod`. */
  readonly environment: string;
  /**
   * The path of the folder that gets the keys.
   *
   * @default '/'
   */
  readonly folder?: string;
  /** How the operator signs in. */
  readonly auth: InfisicalAuth;
  /** It has no default, because the two API versions have opposite ones. */
  readonly updatePolicy: InfisicalUpdatePolicy;
  /** It has no default, because the two API versions have opposite ones. */
  readonly deletionPolicy: InfisicalDeletionPolicy;
  /**
   * How often to push again: one whole number and one unit, such as `90m`.
   *
   * @default - when the source or the push changes
   */
  readonly resyncInterval?: string;
  /**
   * The URL of a self-hosted or regional Infisical.
   *
   * @default - the operator's own setting
   */
  readonly address?: string;
  /**
   * The certificate of a private CA, in PEM form.
   *
   * @default - the operator's own setting
   */
  readonly caCertificate?: string | SecretValue;
  /**
   * Values that the operator makes, by their key in Infisical. For v1alpha1, with `rotateAtEveryReconcile`.
   *
   * @default - no generators
   */
  readonly generators?: Record<string, InfisicalGenerator>;
  /**
   * Acknowledges that `generators` make and push new values at every resync, change and restart of the operator.
   *
   * @default false
   */
  readonly rotateAtEveryReconcile?: boolean;
  /**
   * The helm provider to use.
   *
   * @default - the stack's default helm provider
   */
  readonly provider?: TerraformProvider;
  /**
   * Name the operator's release here when the same apply installs it.
   *
   * @default - no explicit dependencies
   */
  readonly dependsOn?: ITerraformDependable[];
}
