import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { environment } from '../test/support/process';

export type Row = [work: string, against: string, goal: string, measured: string];

export async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

export function median(values: number[]): number {
  return [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

/** Runs the contenders in turn, `rounds` times, so that a change in the machine's load hits them all alike. */
export async function inTurns<T>(rounds: number, contenders: (() => Promise<T>)[]): Promise<T[][]> {
  const results = contenders.map((): T[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [position, contender] of contenders.entries()) results[position]?.push(await contender());
  }
  return results;
}

export function compared(ours: number, theirs: number, unit: string): string {
  const shown = (value: number): string => `${Number(value.toPrecision(3))} ${unit}`;
  return `${(ours / theirs).toFixed(2)}x (${shown(ours)}, ${shown(theirs)})`;
}

export type Command = readonly [program: string, ...args: string[]];

export interface Cost {
  /** In seconds. */
  time: number;
  /** The peak resident set in MB. Only a command made by `node` reports it. */
  memory: number;
}

export function node(...args: string[]): Command {
  return [process.execPath, '--require', join(__dirname, 'workloads', 'peak-memory.js'), ...args];
}

/** The median cost of each command as a whole process. */
export async function race<const T extends readonly Command[]>(
  rounds: number,
  commands: T,
  cwd = __dirname,
): Promise<{ [K in keyof T]: Cost }> {
  // Settings such as NODE_EXTRA_CA_CERTS slow the start of every `node`, which would bring each ratio closer to 1.
  const env = environment();
  const runs = await inTurns(
    rounds,
    commands.map(([program, ...args]) => async (): Promise<Cost> => {
      const start = performance.now();
      // Output is discarded: CDKTF warns on every `Fn` call that joins text and a token.
      const { status, output } = spawnSync(program, args, { cwd, env, stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
      const time = (performance.now() - start) / 1000;
      if (status !== 0) throw new Error(`This failed in ${cwd}: ${program} ${args.join(' ')}`);
      return { time, memory: parseInt(String(output[3])) / 1024 };
    }),
  );
  return runs.map((costs) => ({
    time: median(costs.map(({ time }) => time)),
    memory: median(costs.map(({ memory }) => memory)),
  })) as { [K in keyof T]: Cost };
}
