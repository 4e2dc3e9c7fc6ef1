import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

// Every package but the npm package for CDKTF is built in a stage: a copy of the source, adapted to its flavour.

export const ROOT = join(__dirname, '..', '..');
export const DIST = join(ROOT, 'dist');
export const MANIFEST = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

/** Each CDK, with the lowest versions that it supports. A flavour is compiled against those. */
export const CDKS = {
  cdktf: { cdktf: MANIFEST.peerDependencies.cdktf, constructs: MANIFEST.peerDependencies.constructs },
  cdktn: { cdktn: '^0.24.0', constructs: '^10.6.0' },
} satisfies Record<string, Record<string, string>>;

export type Cdk = keyof typeof CDKS;

export interface Flavour {
  readonly cdk: Cdk;
  readonly language: 'typescript' | 'python';
}

/** Files by their path in the stage. */
export type Files = Record<string, string>;

/** The entry points besides the root, such as `kubernetes`. */
export const SUBMODULES = Object.keys(MANIFEST.exports).flatMap((path) => /^\.\/(\w+)$/.exec(path)?.[1] ?? []);

/** Imports, and messages that name a package or a command. Names that reach state, such as annotations, are kept. */
function adapt(source: string, { cdk, language }: Flavour): string {
  const code = source
    .replace(/(?<=from |import\(|require\()'cdktf'/g, `'${cdk}'`)
    .replace(/\bcdktf (get|deploy|synth)\b/g, `${cdk} $1`);
  const entry = new RegExp(`from 'cdktf-secrets/(${SUBMODULES.join('|')})'`, 'g');
  if (language === 'typescript') {
    return code.replaceAll('@cdktf/provider-', `@${cdk}/provider-`).replace(entry, `from '${cdk}-secrets/$1'`);
  }
  return code
    .replace(/npm install (@cdktf\/provider-\w+, then )new /g, 'pip install $1')
    .replaceAll('@cdktf/provider-', cdk === 'cdktf' ? 'cdktf-cdktf-provider-' : 'cdktn-provider-')
    .replace(entry, `from ${cdk}_secrets.$1`);
}

export function filesUnder(folder: string): Files {
  const paths = readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).sort();
  return Object.fromEntries(
    paths
      .map((path) => `${folder}/${path.replaceAll('\\', '/')}`)
      .filter((path) => statSync(join(ROOT, path)).isFile())
      .map((path) => [path, readFileSync(join(ROOT, path), 'utf8')]),
  );
}

/** src/ for a flavour. A file named `x.generic.ts` takes the place of `x.ts`. */
export function sourceOf(flavour: Flavour): Files {
  const files = filesUnder('src');
  return Object.fromEntries(
    Object.entries(files)
      .filter(([path]) => !path.endsWith('.generic.ts'))
      .map(([path, source]) => [path, adapt(files[path.replace(/\.ts$/, '.generic.ts')] ?? source, flavour)]),
  );
}

/** What the package.json of every flavour has. */
export function manifestOf({ cdk }: Flavour): object {
  const { version, description, keywords, license, type, engines } = MANIFEST;
  const lowest = Object.entries(CDKS[cdk]).map(([name, range]) => [name, range.slice(1)]);
  return {
    ...{ name: `${cdk}-secrets`, version, description, keywords, license, type, engines },
    peerDependencies: CDKS[cdk],
    devDependencies: Object.fromEntries(lowest),
  };
}

/** Runs a program, and shows what it printed only if it fails. */
export function execute(cwd: string, program: string, ...args: string[]): void {
  // Without the options of an `npm run` around it, which would point npm at the checkout.
  const env = Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache))/.test(name));
  try {
    execFileSync(program, args, { cwd, env: Object.fromEntries(env), stdio: 'pipe', maxBuffer: Infinity });
  } catch (cause) {
    const { stdout, stderr, message } = cause as Error & { stdout?: Buffer; stderr?: Buffer };
    throw new Error(`${[program, ...args].join(' ')} failed in ${cwd}:\n${stdout ?? ''}${stderr ?? message}`, {
      cause,
    });
  }
}

/** Runs the command of a development dependency. */
export function executeTool(cwd: string, name: string, ...args: string[]): void {
  execute(cwd, join(ROOT, 'node_modules', '.bin', name), ...args);
}

/** Calls `build` unless it has succeeded for the same `inputs`, as the file `stamp` records. */
export function unlessCurrent(stamp: string, inputs: unknown, build: () => void): void {
  const digest = createHash('sha256').update(JSON.stringify(inputs)).digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  rmSync(stamp, { force: true });
  build();
  writeFileSync(stamp, digest);
}

/** Writes a stage, installs its dependencies and calls `compile`, unless nothing has changed. Gives its folder. */
export function stage({ cdk, language }: Flavour, files: Files, compile: (folder: string) => void): string {
  const folder = join(DIST, 'stages', `${cdk}-${language}`);
  // With the checkout's lock, npm installs the versions that the tests ran with.
  const lock = readFileSync(join(ROOT, 'package-lock.json'), 'utf8');
  mkdirSync(folder, { recursive: true });
  unlessCurrent(join(folder, '.compiled'), [files, lock], () => {
    for (const name of readdirSync(folder)) {
      if (name !== 'node_modules') rmSync(join(folder, name), { recursive: true });
    }
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    cpSync(join(ROOT, 'LICENSE'), join(folder, 'LICENSE'));
    unlessCurrent(join(folder, 'node_modules', '.installed'), [files['package.json'], lock], () => {
      writeFileSync(join(folder, 'package-lock.json'), lock);
      execute(folder, 'npm', 'install', '--include=dev', '--ignore-scripts', '--prefer-offline', '--no-audit');
    });
    compile(folder);
  });
  return folder;
}
