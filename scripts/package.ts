import { mkdirSync } from 'node:fs';
import { relative } from 'node:path';
import { compileAssembly } from './packaging/assembly';
import { packageCdktn } from './packaging/cdktn';
import { DIST } from './packaging/stage';
import { packageWheel } from './packaging/wheel';

const PACKAGES: Record<string, (() => string)[]> = {
  cdktn: [() => packageCdktn(DIST)],
  assemblies: [() => compileAssembly('cdktf'), () => compileAssembly('cdktn')],
  python: [() => packageWheel('cdktf', DIST), () => packageWheel('cdktn', DIST)],
};

try {
  const builds = PACKAGES[process.argv[2] ?? ''];
  if (!builds) throw new Error(`Choose from: ${Object.keys(PACKAGES).join(', ')}.`);
  mkdirSync(DIST, { recursive: true });
  for (const build of builds) console.log(relative(process.cwd(), build()));
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
