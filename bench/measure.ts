export interface Row {
  work: string;
  against: string;
  goal: string;
  ratio: string;
}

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
