import type { ITerraformDependable, TerraformProvider } from 'cdktf';
import type { Names } from '../core/validator';

/** What every kind of Secret takes. */
export interface SecretOptions {
  /** The Secret's name. An immutable Secret gets its revision appended. */
  readonly name: string;
  /**
   * One Secret is written to each.
   *
   * @default ['default']
   */
  readonly namespaces?: string[];
  /**
   * The Secret's labels.
   *
   * @default - no labels
   */
  readonly labels?: Record<string, string>;
  /**
   * The Secret's annotations.
   *
   * @default - no annotations
   */
  readonly annotations?: Record<string, string>;
  /**
   * Makes each revision an immutable Secret with a name of its own, created before the one before it is deleted.
   * Terraform extends that order to all that the Secret depends on: see docs/kubernetes-secrets.md.
   *
   * @default false
   */
  readonly immutable?: boolean;
  /**
   * Change it to send the same data again, such as over someone's edit. A change of a source needs none.
   *
   * @default 1
   */
  readonly revision?: number | string;
  /**
   * Whether a plan warns when the Secret was changed in the cluster since it was written.
   *
   * @default true
   */
  readonly warnOnDrift?: boolean;
  /**
   * The address of the hand-written resource that holds this Secret now, such as `kubernetes_secret.db`, or several.
   * The plan takes the Secret over, and names the command that takes its old data out of state. Then remove this.
   *
   * @default - the Secret is new
   */
  readonly migrateFrom?: string | string[];
  /**
   * The kubernetes provider to use.
   *
   * @default - the stack's default kubernetes provider
   */
  readonly provider?: TerraformProvider;
  /**
   * What must be applied before the Secret, and destroyed after it.
   *
   * @default - no explicit dependencies
   */
  readonly dependsOn?: ITerraformDependable[];
}

/** @internal */
export const SECRET_OPTIONS: Names<SecretOptions> = {
  name: true,
  namespaces: true,
  labels: true,
  annotations: true,
  immutable: true,
  revision: true,
  warnOnDrift: true,
  migrateFrom: true,
  provider: true,
  dependsOn: true,
};
