import type { TerraformStack } from 'cdktf';
import type { SecretValue } from 'cdktf-secrets';
import type { Cluster } from '../../support/cluster';

export interface Context {
  cluster: Cluster;
  /** Exists, and belongs to this run. Scenarios share it, so each names its objects after itself. */
  namespace: string;
  /** 1, then 2 with another secret. */
  revision: number;
  /** What the variable `secret` holds: a marker among characters that are hard to carry. */
  secretText: string;
  /** What the variable `word` holds: a marker alone. */
  wordText: string;
}

export interface Sources {
  secret: SecretValue;
  word: SecretValue;
}

/** One job, written as constructs and as a module call. Every form must leave what `verify` expects. */
export interface Scenario {
  name: string;
  /** The kubernetes and helm providers are there already. */
  construct(stack: TerraformStack, context: Context & Sources): void;
  /** HCL that may use `var.secret` and `var.word`, with sources under ./modules. */
  module(context: Context): string;
  verify(context: Context): Promise<void>;
}

/** Bad input that a construct and its module refuse in the same words. */
export interface Refusal {
  name: string;
  /** Must throw, or fail the plan. The sources hold a marker, `empty` holds nothing and `newline` only that. */
  construct(stack: TerraformStack, sources: Sources & { empty: SecretValue; newline: SecretValue }): void;
  /** The body of a module block, source included. It may use `var.secret`, `var.word` and `var.empty`. */
  module: string;
  message: string;
}
