import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Cdk } from '../../scripts/packaging/stage';
import { packageWheel } from '../../scripts/packaging/wheel';
import { output, run, scratch, type RunOptions } from './process';
import { FLAVOURS_BIN, ROOT } from './tools';

const { devDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

/** A prebuilt provider package for CDKTF, at the version that the TypeScript tests use. */
export const cdktfProvider = (name: string) =>
  `cdktf-cdktf-provider-${name}==${devDependencies[`@cdktf/provider-${name}`]}`;

export const CDKTN_KUBERNETES = 'cdktn-provider-kubernetes==17.1.0';

/** A fresh virtual environment outside the checkout. */
export class VirtualEnvironment {
  /** One with the wheel for `cdk`, and with `packages`. */
  static async withWheel(cdk: Cdk, ...packages: string[]): Promise<VirtualEnvironment> {
    const [python, venv] = [join(FLAVOURS_BIN, 'python'), new VirtualEnvironment()];
    await output(python, ['-m', 'venv', '--without-pip', venv.dir]);
    await venv.install(packageWheel(cdk, scratch(), python), ...packages);
    return venv;
  }

  readonly dir = scratch();
  readonly python = join(this.dir, 'bin', 'python');

  private constructor() {}

  /** Compiling the provider packages would take longer than all else. Python compiles what it imports. */
  async install(...packages: string[]): Promise<void> {
    await this.pip('install', '--no-compile', ...packages);
  }

  async installed(): Promise<string[]> {
    return JSON.parse(await this.pip('list', '--format=json')).map(({ name }: { name: string }) => name);
  }

  run(args: string[], options?: RunOptions) {
    return run(this.python, args, options);
  }

  /** pip keeps the developer's index settings and cache. */
  private pip(...args: string[]): Promise<string> {
    return output(join(FLAVOURS_BIN, 'python'), ['-m', 'pip', '--python', this.python, ...args], { env: process.env });
  }
}
