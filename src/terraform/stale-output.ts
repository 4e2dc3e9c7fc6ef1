import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { TerraformStack, type ISynthesisSession } from 'cdktf';
import type { Construct } from 'constructs';

/** The hook through which CDKTF lets a construct act on the output folder. It exports no function to set it. */
const CUSTOM_SYNTHESIS = Symbol.for('cdktf/customSynthesis');

/**
 * After a switch to or from `--hcl`, CDKTF leaves the other format's file, and Terraform would read both. This removes
 * them just before the stack writes the one that is wanted.
 */
export function removeStaleOutput(host: Construct): void {
  const onSynthesize = ({ outdir, manifest }: ISynthesisSession): void => {
    const { workingDirectory } = manifest.forStack(TerraformStack.of(host));
    for (const file of ['cdk.tf', 'cdk.tf.json']) rmSync(join(outdir, workingDirectory, file), { force: true });
  };
  Object.defineProperty(host, CUSTOM_SYNTHESIS, { value: { onSynthesize } });
}
