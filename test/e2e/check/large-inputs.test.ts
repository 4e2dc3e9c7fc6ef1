import { spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { node } from '../../../bench/measure';
import { LARGE_INPUTS } from '../../support/large-inputs';
import { scratch } from '../../support/process';
import { ROOT } from '../../support/tools';

// The cap on processor time only stops a runaway, also on a slow machine. The benchmark has the times.
test.each(Object.entries(LARGE_INPUTS))('%s gets a report within 1 GB', (_, { file, text, isRefused }) => {
  const cwd = scratch();
  writeFileSync(join(cwd, file), text());
  const command = node('--max-old-space-size=1000', join(ROOT, 'lib/cli/main.js'), 'check', '.', '--format', 'json');
  const { status, output } = spawnSync('sh', ['-c', 'ulimit -t 30 && exec "$@"', 'sh', ...command], {
    cwd,
    encoding: 'utf8',
    maxBuffer: Infinity,
    stdio: ['ignore', 'pipe', 'inherit', 'pipe'],
  });
  rmSync(join(cwd, file));
  expect(status).toBe(isRefused ? 1 : 0);
  const { findings, summary } = JSON.parse(output[1]!);
  expect(findings.some(({ rule }) => rule === 'input-limit')).toBe(isRefused);
  if (!isRefused) expect(summary.files).toBe(1);
  expect(parseInt(output[3]!) * 1024).toBeLessThan(1e9);
});
