import { join } from 'node:path';
import { execute, executeTool, filesUnder, MANIFEST, manifestOf, ROOT, sourceOf, stage, type Flavour } from './stage';
import { readFileSync } from 'node:fs';

const FLAVOUR: Flavour = { cdk: 'cdktn', language: 'typescript' };

/** Builds the npm package cdktn-secrets into `destination`, and gives the file's path. */
export function packageCdktn(destination: string): string {
  const { main, types, exports, typesVersions, bin, files, dependencies, version } = MANIFEST;
  const manifest = { ...manifestOf(FLAVOUR), main, types, exports, typesVersions, bin, files, dependencies };
  const tsconfig = {
    extends: join(ROOT, 'tsconfig.build.json'),
    compilerOptions: { rootDir: 'src', outDir: 'lib', paths: {} },
    include: ['src'],
    exclude: ['src/modules'],
  };
  const content = {
    ...sourceOf(FLAVOUR),
    ...filesUnder('charts'),
    ...filesUnder('modules'),
    ...filesUnder('docs'),
    'README.md': readFileSync(join(ROOT, 'README.md'), 'utf8'),
    'package.json': JSON.stringify(manifest, null, 2),
    'tsconfig.json': JSON.stringify(tsconfig, null, 2),
  };
  const folder = stage(FLAVOUR, content, (cwd) => executeTool(cwd, 'tsc'));
  execute(folder, 'npm', 'pack', '--pack-destination', destination);
  return join(destination, `cdktn-secrets-${version}.tgz`);
}
