import { join } from 'node:path';
import { scratch } from '../test/support/process';
import { compared, node, race, type Command, type Row } from './measure';

export async function benchSynth(): Promise<Row[]> {
  const synth = (way: string, count: number): Command =>
    node(join(__dirname, 'workloads', 'synth.js'), way, String(count), scratch());
  const [ours, byHand, large, small] = await race(5, [
    synth('ours', 3000),
    synth('by-hand', 3000),
    synth('ours', 10_000),
    synth('ours', 1000),
  ]);
  const against = "the provider docs' recipe with `Fn` calls";
  return [
    ['synth of 3,000 pull secrets, time', against, '0.5x', compared(ours.time, byHand.time, 's')],
    ['synth of 3,000 pull secrets, memory', against, '1x', compared(ours.memory, byHand.memory, 'MB')],
    ['synth of 10,000', 'synth of 1,000', '11x', compared(large.time, small.time, 's')],
  ];
}

/** Each entry point, with the deep import that a hand-written stack for the same job needs. */
const ENTRY_POINTS = {
  'cdktf-secrets': undefined,
  'cdktf-secrets/stores': undefined,
  'cdktf-secrets/kubernetes': '@cdktf/provider-kubernetes/lib/secret-v1',
  'cdktf-secrets/azure': '@cdktf/provider-azurerm/lib/container-app',
  'cdktf-secrets/helm': '@cdktf/provider-helm/lib/release',
  'cdktf-secrets/operators': '@cdktf/provider-helm/lib/release',
};

export async function benchImports(): Promise<Row[]> {
  const load = (name: string): Command => node('-e', `require('cdktf'); require('${name}')`);
  const rows: Row[] = [];
  for (const [entry, deep] of Object.entries(ENTRY_POINTS)) {
    const [ours, theirs] = await race(21, [load(entry), load(deep ?? 'cdktf')]);
    const against = deep ? `\`cdktf\` and \`${deep}\`` : '`cdktf`';
    rows.push([`importing \`${entry}\``, against, '1.2x', compared(ours.time, theirs.time, 's')]);
  }
  return rows;
}
