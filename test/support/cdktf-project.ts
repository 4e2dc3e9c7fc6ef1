import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesIn, placesWith } from './leaks';
import { output, scratch, type RunOptions } from './process';
import { ROOT, tool } from './tools';
import { cliConfiguration } from './toolsets';

/** A project that the real `cdktf` command deploys, with the settings of this repository's cdktf.json. */
export class CdktfProject {
  readonly dir = scratch();
  /** The command of CDKTF, or of cdktn. */
  cli = join(ROOT, 'node_modules/.bin/cdktf');
  private readonly logs: [string, string][] = [];

  /** `args` follow `tsx` to run the app. Without them, cdktf.json is left to the caller. */
  constructor(
    private readonly env: RunOptions['env'],
    ...args: string[]
  ) {
    if (args.length === 0) return;
    const words = [join(ROOT, 'node_modules/.bin/tsx'), '--tsconfig', join(ROOT, 'tsconfig.json'), ...args];
    this.configure({ app: words.map((word) => JSON.stringify(word)).join(' ') });
  }

  /** Changes settings of cdktf.json, which starts as a copy of this repository's. */
  configure(changes: object): void {
    const path = join(this.dir, 'cdktf.json');
    const settings = JSON.parse(readFileSync(existsSync(path) ? path : join(ROOT, 'cdktf.json'), 'utf8'));
    writeFileSync(path, JSON.stringify({ ...settings, ...changes }));
  }

  /** Gives what the command printed. */
  command(args: string[], extra: RunOptions['env'] = {}): Promise<string> {
    const env = {
      DISABLE_VERSION_CHECK: '1',
      TERRAFORM_BINARY_NAME: tool('terraform'),
      TF_CLI_CONFIG_FILE: cliConfiguration('current').path,
      ...this.env,
      ...extra,
    };
    return output(this.cli, args, { cwd: this.dir, env });
  }

  async deploy(extra: RunOptions['env'] = {}, ...args: string[]): Promise<string> {
    const log = await this.command(['deploy', ...args, '--auto-approve', '--skip-provider-lock', '--no-color'], extra);
    this.logs.push(['the log', log], ...filesIn(this.dir));
    return log;
  }

  /** Where a marker has been after any deployment: the synth output, the state or the log, which holds the plan. */
  leaks(...markers: string[]): string[] {
    return [...new Set(markers.flatMap((marker) => placesWith(marker, this.logs)))];
  }
}
