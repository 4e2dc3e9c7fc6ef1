import type { TerraformResource } from 'cdktf';
import type { Construct } from 'constructs';
import type { Expr } from '../../terraform/expression';

/** What one construct writes. */
export interface SecretWrite {
  readonly owner: Construct;
  /** A hash of all that is written. */
  readonly revision: Expr;
  /** An object with the plan's line for each key. */
  readonly descriptions: Expr;
  /** It is replaced, never updated, and Terraform retries that by itself. */
  readonly immutable: boolean;
  readonly warnOnDrift: boolean;
  /** Complete by the time of synth. */
  readonly resources: readonly TerraformResource[];
}

/**
 * Adds the records that show a write in the plan, confirm it and notice later edits. Gives the number for
 * `data_wo_revision`.
 */
export type Layout = (write: SecretWrite) => Expr;
