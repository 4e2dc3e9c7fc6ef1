import { writeFileSync } from 'node:fs';
import { interfaceReport } from './reports/interface-report';
import { breaks, lockedLines, lockPath, type Lock } from './reports/locks';
import { publicApi } from './reports/public-api';
import { stateReport } from './reports/state-report';

const reports: [Lock, string[]][] = [
  ['interface', interfaceReport(publicApi())],
  ['state', stateReport()],
];

for (const [lock, lines] of reports) {
  const broken = breaks(lock, lockedLines(lock), lines);
  if (broken.length === 0) {
    writeFileSync(lockPath(lock), `${[...lines].sort().join('\n')}\n`);
  } else {
    console.error(`locks/${lock}.txt can only grow. See CONTRIBUTING.md.\n  ${broken.join('\n  ')}`);
    process.exitCode = 1;
  }
}
