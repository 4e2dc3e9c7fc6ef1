import { spawnSync } from 'node:child_process';
import { installTools, NO_INSTALLER } from './install-tools';

const installed = installTools();
if (!installed && process.env.CI === 'true') {
  console.error(NO_INSTALLER);
  process.exit(1);
}

// The suites mostly wait for one tool at a time, and some for a provider's pause, so three workers keep two cores busy.
const jest = [require.resolve('jest/bin/jest'), '--maxWorkers=3', ...process.argv.slice(2)];
// The tools are short-lived Go programs, which save a sixth of their time by collecting garbage less often.
const env = { GOGC: '400', ...process.env };
const { status } = spawnSync(process.execPath, jest, { stdio: 'inherit', env });
if (!installed) {
  console.error(`\nThe suites marked SKIPPED above did not run. ${NO_INSTALLER} Install one and run npm test again.`);
}
process.exit(status ?? 1);
