import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { onSynthesis } from './cdktf-internals';

/**
 * After a switch to or from `--hcl`, CDKTF leaves the other format's file, and Terraform would read both. This removes
 * them just before the stack writes the one that is wanted.
 */
export function removeStaleOutput(host: Construct): void {
  onSynthesis(host, ({ outdir, manifest }) => {
    const { workingDirectory } = manifest.forStack(TerraformStack.of(host));
    for (const file of ['cdk.tf', 'cdk.tf.json']) rmSync(join(outdir, workingDirectory, file), { force: true });
  });
}
