import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Cluster } from '../support/cluster';
import { output, scratch } from '../support/process';
import { tool } from '../support/tools';

/** A chart that writes its values into a Secret. The value `configMap` names one more object, which can be refused. */
export const ECHO = join(__dirname, 'fixtures', 'echo');

export function copyOfEcho(to = join(scratch(), 'chart')): string {
  cpSync(ECHO, to, { recursive: true });
  return to;
}

export function edit(path: string, from: string, to: string) {
  const text = readFileSync(path, 'utf8');
  if (!text.includes(from)) throw new Error(`${path} does not hold ${from}.`);
  writeFileSync(path, text.replaceAll(from, to));
}

/** The values that the deployed chart got. */
export async function echoed(cluster: Cluster, release: string, namespace?: string): Promise<any> {
  return JSON.parse((await cluster.secretData(release, namespace)).values!);
}

export function helm(cluster: Cluster | undefined, ...args: string[]): Promise<string> {
  return output(tool('helm'), args, { env: cluster?.env });
}
