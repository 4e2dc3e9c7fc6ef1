import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { App, TerraformStack } from 'cdktf';
import { scratch } from '../support/process';

/** A stack named `test` with the helm provider. */
export function helmStack(outdir = scratch()): TerraformStack {
  const stack = new TerraformStack(new App({ outdir }), 'test');
  new HelmProvider(stack, 'helm');
  return stack;
}

export function valuesFile(content: string | Buffer): string {
  const path = join(scratch(), 'values.yaml');
  writeFileSync(path, content);
  return path;
}
