import { cpus, totalmem } from 'node:os';
import { installTools, NO_INSTALLER } from '../scripts/install-tools';
import { markdownTable } from '../scripts/reports/markdown';
import { cleanUp } from '../test/support/process';
import { benchCheck } from './check';
import { benchDeploy, benchStoreReads } from './deploy';
import { benchEstate } from './estate';
import { benchFields } from './fields';
import { benchFix } from './fix';
import { benchPythonImports } from './imports-python';
import type { Row } from './measure';
import { benchImports, benchSynth } from './synth';

const BENCHMARKS: Record<string, () => Promise<Row[]>> = {
  synth: benchSynth,
  imports: benchImports,
  python: benchPythonImports,
  deploy: benchDeploy,
  estate: benchEstate,
  reads: benchStoreReads,
  fields: benchFields,
  check: benchCheck,
  fix: benchFix,
};

async function main(chosen: string[]): Promise<void> {
  if (chosen.some((name) => !(name in BENCHMARKS)))
    throw new Error(`Choose from: ${Object.keys(BENCHMARKS).join(', ')}.`);
  if (!installTools()) throw new Error(NO_INSTALLER);
  const rows: Row[] = [];
  for (const [name, benchmark] of Object.entries(BENCHMARKS)) {
    if (chosen.length > 0 && !chosen.includes(name)) continue;
    console.error(`Measuring ${name}`);
    rows.push(...(await benchmark().finally(cleanUp)));
  }
  console.log(markdownTable([['Work', 'Against', 'Goal, at most', 'Measured'], ...rows]));
  console.log(
    `\n${cpus().length} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`,
  );
}

main(process.argv.slice(2)).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
