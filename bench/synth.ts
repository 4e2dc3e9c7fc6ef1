import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { scratch } from '../test/support/process';
import { compared, inTurns, median, seconds, type Row } from './measure';

/** Standard error is discarded: CDKTF warns there on every `Fn` call that joins text and a token. */
function node(...args: string[]): string {
  return execFileSync(process.execPath, args, {
    cwd: __dirname,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'ignore'],
  });
}

export async function benchSynth(): Promise<Row[]> {
  const outdir = scratch();
  const synth = (way: string, count: number) => async (): Promise<{ time: number; memory: number }> => {
    let memory = NaN;
    const workload = join(__dirname, 'workloads', 'synth.js');
    const time = await seconds(async () => (memory = Number(node(workload, way, String(count), outdir)) / 1024));
    return { time, memory };
  };
  const runs = await inTurns(5, [
    synth('ours', 3000),
    synth('by-hand', 3000),
    synth('ours', 10_000),
    synth('ours', 1000),
  ]);
  const [ours = NaN, byHand = NaN, large = NaN, small = NaN] = runs.map((list) => median(list.map(({ time }) => time)));
  const [oursPeak = NaN, byHandPeak = NaN] = runs.map((list) => median(list.map(({ memory }) => memory)));
  const against = "the provider docs' recipe with `Fn` calls";
  return [
    { work: 'synth of 3,000 pull secrets, time', against, goal: '0.5x', ratio: compared(ours, byHand, 's') },
    { work: 'synth of 3,000 pull secrets, memory', against, goal: '1x', ratio: compared(oursPeak, byHandPeak, 'MB') },
    { work: 'synth of 10,000', against: 'synth of 1,000', goal: '11x', ratio: compared(large, small, 's') },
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
  const load = (name: string) => (): Promise<number> =>
    seconds(async () => node('-e', `require('cdktf'); require('${name}')`));
  const rows: Row[] = [];
  for (const [entry, deep] of Object.entries(ENTRY_POINTS)) {
    const [ours = [], theirs = []] = await inTurns(15, [load(entry), load(deep ?? 'cdktf')]);
    const against = deep ? `\`cdktf\` and \`${deep}\`` : '`cdktf`';
    rows.push({
      work: `importing \`${entry}\``,
      against,
      goal: '1.2x',
      ratio: compared(median(ours), median(theirs), 's'),
    });
  }
  return rows;
}
