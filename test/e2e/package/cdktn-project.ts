import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { CdktfProject } from '../../support/cdktf-project';
import { output } from '../../support/process';
import { FLAVOURS_BIN } from '../../support/tools';
import { Consumer, NPM_ENV } from './consumer';

const NODE_22 = { PATH: [FLAVOURS_BIN, process.env.PATH].join(delimiter) };
const NPM = {
  // cdktn takes each variable that starts with CDKTF_ for an option.
  ...Object.fromEntries(Object.entries(NPM_ENV).filter(([name]) => !name.startsWith('CDKTF_'))),
  ...NODE_22,
  DISABLE_VERSION_CHECK: '1',
  CHECKPOINT_DISABLE: '1',
  npm_config_offline: 'false',
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
};

/** Installs the command of cdktn apart from any app, and gives its path. */
export async function installCdktnCli(): Promise<string> {
  const { dir } = new Consumer();
  await output('npm', ['install', 'cdktn-cli@0.24.0'], { cwd: dir, env: NPM });
  return join(dir, 'node_modules', '.bin', 'cdktn');
}

/** What a user changes in a program to move it to cdktn, with generated bindings. `root` leads to the app's folder. */
export function forCdktn(program: string, root = '.'): string {
  return program
    .replace(/from 'cdktf(-secrets[/\w]*)?'/g, "from 'cdktn$1'")
    .replace(/from '@cdktf\/provider-(\w+)\/lib\//g, `from '${root}/.gen/providers/$1/`);
}

/** A project that the real `cdktn` command deploys, on the Node that it needs. */
export class CdktnProject extends CdktfProject {
  constructor(cli: string, env: Record<string, string>) {
    super({ ...env, ...NODE_22, npm_config_offline: 'true' });
    this.cli = cli;
  }

  /** Fills the folder from cdktn's template for TypeScript. */
  async init(): Promise<void> {
    const answers = ['--project-name=app', '--project-description=app', '--enable-crash-reporting=false'];
    await this.command(['init', '--template=typescript', '--local', ...answers], NPM);
  }

  npm(...args: string[]): Promise<string> {
    return output('npm', args, { cwd: this.dir, env: NPM });
  }

  write(path: string, text: string): void {
    mkdirSync(dirname(join(this.dir, path)), { recursive: true });
    writeFileSync(join(this.dir, path), text);
  }
}
