import './provider-package';
import { Release, type ReleaseConfig } from '@cdktf/provider-helm/lib/release';
import type { TerraformMetaArguments } from 'cdktf';
import type { Construct } from 'constructs';

// The one use of a provider package. The packages for cdktn and Python are built with binding.generic.ts instead.

export type { Release };

/** A `helm_release`. `attributes` has the names that the provider's package gives them. */
export function createRelease(scope: Construct, id: string, attributes: object, meta: TerraformMetaArguments): Release {
  return new Release(scope, id, { ...(attributes as ReleaseConfig), ...meta });
}
