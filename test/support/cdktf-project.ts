import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesIn, placesWith } from './leaks';
import { output, scratch } from './process';
import { ROOT, tool } from './tools';
import { cliConfiguration } from './toolsets';

/** A project that the real `cdktf` command deploys, with the settings of this repository's cdktf.json. */
export class CdktfProject {
  readonly dir = scratch();
  private readonly logs: [string, string][] = [];

  /** `args` follow `tsx` to run the app. */
  constructor(
    private readonly env: Record<string, string>,
    ...args: string[]
  ) {
    const words = [join(ROOT, 'node_modules/.bin/tsx'), '--tsconfig', join(ROOT, 'tsconfig.json'), ...args];
    const settings = JSON.parse(readFileSync(join(ROOT, 'cdktf.json'), 'utf8'));
    const app = words.map((word) => JSON.stringify(word)).join(' ');
    writeFileSync(join(this.dir, 'cdktf.json'), JSON.stringify({ ...settings, app }));
  }

  /** Gives what the command printed. */
  async deploy(extra: Record<string, string> = {}): Promise<string> {
    const env = {
      DISABLE_VERSION_CHECK: '1',
      TERRAFORM_BINARY_NAME: tool('terraform'),
      TF_CLI_CONFIG_FILE: cliConfiguration('current').path,
      ...this.env,
      ...extra,
    };
    const args = ['deploy', '--auto-approve', '--skip-provider-lock', '--no-color'];
    const log = await output(join(ROOT, 'node_modules/.bin/cdktf'), args, { cwd: this.dir, env });
    this.logs.push(['the log', log], ...filesIn(this.dir));
    return log;
  }

  /** Where a marker has been after any deployment: the synth output, the state or the log, which holds the plan. */
  leaks(...markers: string[]): string[] {
    return [...new Set(markers.flatMap((marker) => placesWith(marker, this.logs)))];
  }
}
