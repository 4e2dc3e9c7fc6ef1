import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../../support/process';
import { ROOT } from '../../support/tools';

/** The first release, and state format 1. */
export const RELEASE = 'da778a873d7f03b6932f12783de1ed94d4dc8ee9';

/** Every entry point of the package in `folder`, as one object. */
export function libraryIn(folder: string): any {
  const entryPoints = ['', 'kubernetes', 'azure', 'helm', 'stores', 'operators'];
  return Object.assign({}, ...entryPoints.map((name) => jest.requireActual(join(folder, 'src', name, 'index.ts'))));
}

/** Unpacks the release from git's history, which a shallow clone lacks: `git fetch --unshallow` gets it. */
export function unpackRelease(): string {
  const folder = scratch();
  const archive = execFileSync('git', ['archive', RELEASE, 'src', 'modules', 'charts'], {
    cwd: ROOT,
    maxBuffer: Infinity,
  });
  execFileSync('tar', ['-x', '-C', folder], { input: archive });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  return folder;
}
