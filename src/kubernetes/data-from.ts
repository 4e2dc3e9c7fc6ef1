import type { TerraformResource } from 'cdktf';
import type { Construct } from 'constructs';
import { Checks } from '../core/checks';
import { call, get, op, or, template, type Expr } from '../terraform/expression';

/** A pod that names a key which its Secret lacks does not start, so the plan fails instead. */
export function demandKey(secret: Construct & { resources: TerraformResource[] }, fields: Expr, key: string): void {
  const checks = new Checks(secret);
  // Without any field, the source has failed and says why.
  const isThere = or(call('can', get(fields, key)), op(call('length', fields), '==', 0));
  checks.require('dataFrom', isThere, template("has no key '", key, "', which env or envValue names."));
  checks.enforce(secret.resources);
}
