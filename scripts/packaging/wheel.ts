import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isClassOrInterfaceType, loadAssemblyFromPath, type Type } from '@jsii/spec';
import { compileAssembly } from './assembly';
import { execute, executeTool, filesUnder, ROOT, SUBMODULES, unlessCurrent, type Cdk } from './stage';

/** What python/_arguments.py needs to know of the API. */
function signatures(types: Type[]): object {
  return Object.fromEntries(
    types.filter(isClassOrInterfaceType).map(({ fqn, methods = [], properties = [] }) => {
      const members = [
        ...methods.map(({ name, parameters = [] }) => [name, parameters.map(({ name, type }) => ({ name, type }))]),
        ...properties.map(({ name, type, optional }) => [name, { type, required: !optional }]),
      ];
      return [fqn, Object.fromEntries(members)];
    }),
  );
}

/** The end of the generated module, which puts the files of python/ to work. */
function epilogue(cdk: Cdk, types: Type[]): string {
  const opaque = types
    .filter(isClassOrInterfaceType)
    .filter(({ methods }) => methods?.some(({ name, overrides }) => name === 'toString' && !overrides));
  return [
    '',
    `from ${cdk} import Token as _Token`,
    'from ._calls import converting_jsii as _converting_jsii',
    'from ._formatting import refuse_formatting as _refuse_formatting',
    'if not typing.TYPE_CHECKING:',
    '    jsii = _converting_jsii(_Token.null_value)',
    ...opaque.map(({ name }) => `_refuse_formatting(${name}, _Token.as_string)`),
    '',
  ].join('\n');
}

/** The module for an entry point, such as `kubernetes`. */
function submodule(entry: string): string {
  const source = readFileSync(join(ROOT, 'src', entry, 'index.ts'), 'utf8');
  const lists = [...source.matchAll(/^export (?:type )?\{([^}]*)\}/gm)].map(([, list]) => list);
  const names = (lists.join().match(/\b[A-Z]\w*/g) ?? []).sort();
  return `from . import ${names.join(', ')}\n\n__all__ = ${JSON.stringify(names)}\n`;
}

/** Builds the wheel for a CDK and its reference into `destination`, and gives the wheel's path. `python` must have pip. */
export function packageWheel(cdk: Cdk, destination: string, python = 'python3'): string {
  const folder = compileAssembly(cdk);
  const project = join(folder, 'generated', 'python');
  const wheels = join(folder, 'generated', 'wheel');
  unlessCurrent(join(folder, '.wheel'), filesUnder('scripts/packaging'), () => {
    rmSync(join(folder, 'generated'), { recursive: true, force: true });
    executeTool(folder, 'jsii-pacmak', '--code-only', '--no-npmignore');

    const module = join(project, 'src', `${cdk}_secrets`);
    const types = Object.values(loadAssemblyFromPath(folder).types ?? {});
    cpSync(join(__dirname, 'python'), module, { recursive: true });
    writeFileSync(join(module, '_signatures.json'), JSON.stringify(signatures(types)));
    appendFileSync(join(module, '__init__.py'), epilogue(cdk, types));
    for (const entry of SUBMODULES) writeFileSync(join(module, `${entry}.py`), submodule(entry));
    const setup = join(project, 'setup.py');
    writeFileSync(setup, readFileSync(setup, 'utf8').replace('"py.typed"', '"py.typed", "_signatures.json"'));
    execute(project, python, '-m', 'pip', 'wheel', '--no-deps', '--wheel-dir', wheels, '.');
    executeTool(folder, 'jsii-docgen', '--language=python', `--output=${join(wheels, `${cdk}_secrets.md`)}`);
  });
  cpSync(wheels, destination, { recursive: true });
  return join(destination, readdirSync(wheels).find((name) => name.endsWith('.whl')) as string);
}
