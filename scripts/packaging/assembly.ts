import { join } from 'node:path';
import { loadAssemblyFromPath } from '@jsii/spec';
import { silentLosses } from './silent-losses';
import { executeTool, filesUnder, MANIFEST, manifestOf, ROOT, sourceOf, stage, SUBMODULES } from './stage';
import type { Cdk, Flavour } from './stage';

/** A wheel carries the packages that the constructs import. It has no checker, which needs the rest. */
function bundled(source: Record<string, string>): Record<string, string> {
  const library = Object.entries(source).filter(([path]) => !/^src\/(check|cli|modules)\//.test(path));
  const isImported = ([name]: [string, string]): boolean =>
    library.some(([, code]) => code.includes(`from '${name}'`) || code.includes(`require('${name}')`));
  return Object.fromEntries(Object.entries<string>(MANIFEST.dependencies).filter(isImported));
}

/** Compiles the constructs with jsii, which refuses an API that other languages cannot have. Gives the folder. */
export function compileAssembly(cdk: Cdk): string {
  const flavour: Flavour = { cdk, language: 'python' };
  const source = sourceOf(flavour);
  const dependencies = bundled(source);
  const manifest = {
    ...manifestOf(flavour),
    // jsii demands both. The project has no public address.
    author: { name: 'The cdktf-secrets contributors' },
    repository: { type: 'git', url: 'https://cdktf-secrets.invalid' },
    stability: 'stable',
    main: 'lib/assembly.js',
    types: 'lib/assembly.d.ts',
    files: ['lib/**/*.js', 'charts', '.jsii'],
    dependencies,
    bundleDependencies: Object.keys(dependencies),
    jsii: {
      outdir: 'generated',
      tsconfig: 'tsconfig.json',
      validateTsconfig: 'minimal',
      targets: { python: { distName: `${cdk}-secrets`, module: `${cdk}_secrets` } },
    },
  };
  const tsconfig = {
    extends: join(ROOT, 'tsconfig.build.json'),
    compilerOptions: { rootDir: 'src', outDir: 'lib', stripInternal: false, noEmitOnError: true, paths: {} },
    include: ['src/assembly.ts'],
  };
  // One namespace, since a submodule of jsii must export all that its files do. The wheel adds the submodules.
  const root = ['index', ...SUBMODULES].map((name) => `export * from './${name}';`);
  const files = {
    ...source,
    ...filesUnder('charts'),
    'src/assembly.ts': root.join('\n'),
    'README.md': `# ${cdk}-secrets\n\n${MANIFEST.description}.\n`,
    'package.json': JSON.stringify(manifest, null, 2),
    'tsconfig.json': JSON.stringify(tsconfig, null, 2),
  };
  return stage(flavour, files, (folder) => {
    executeTool(folder, 'jsii', '--no-fix-peer-dependencies', '--silence-warnings=reserved-word', '--fail-on-warnings');
    const losses = silentLosses(Object.values(loadAssemblyFromPath(folder).types ?? {}));
    if (losses.length > 0) throw new Error(losses.join('\n'));
  });
}
