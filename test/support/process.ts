import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Result {
  code: number;
  stdout: string;
  /** Standard output and standard error together. */
  output: string;
}

export interface RunOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  input?: string;
  /** The ID of the user and the group to run as. */
  user?: number;
  /** What ends a server. */
  stopSignal?: NodeJS.Signals;
}

const folders: string[] = [];
const servers: (() => Promise<void>)[] = [];

/** A folder that is removed when the test file ends. */
export function scratch(): string {
  folders.push(mkdtempSync(join(tmpdir(), 'cdktf-secrets-')));
  return folders.at(-1)!;
}

let home: string | undefined;

/** Tools get none of the developer's settings, so they cannot find a real cluster, cloud or proxy. */
export function environment(extra?: RunOptions['env']) {
  home ??= scratch();
  const quiet = { CHECKPOINT_DISABLE: '1', AWS_EC2_METADATA_DISABLED: 'true', NO_COLOR: '1' };
  return { PATH: process.env.PATH, HOME: home, GOGC: process.env.GOGC, ...quiet, ...extra };
}

function launch(command: string, args: string[], { cwd, env, input, user }: RunOptions) {
  const child = spawn(command, args, { cwd, env: environment(env), uid: user, gid: user });
  const result: Result = { code: -1, stdout: '', output: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => {
    result.stdout += text;
    result.output += text;
  });
  child.stderr.setEncoding('utf8').on('data', (text) => (result.output += text));
  child.stdin.on('error', () => undefined).end(input);
  const done = new Promise<Result>((resolve, reject) => {
    child.on('error', reject).on('close', (code) => resolve({ ...result, code: code ?? -1 }));
  });
  return { child, result, done };
}

export function run(command: string, args: string[], options: RunOptions = {}): Promise<Result> {
  return launch(command, args, options).done;
}

/** Runs a command that must succeed, and gives its standard output. */
export async function output(command: string, args: string[], options: RunOptions = {}): Promise<string> {
  const result = await run(command, args, options);
  if (result.code !== 0) throw new Error(`${command} ${args.join(' ')} exited with ${result.code}:\n${result.output}`);
  return result.stdout;
}

export async function freePort(): Promise<number> {
  const server = createServer();
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Starts a server and waits until `ready` gives true. It is stopped when the test file ends. */
export async function serve(command: string, args: string[], ready: () => Promise<boolean>, options: RunOptions = {}) {
  const { child, result, done } = launch(command, args, options);
  let ended = false;
  const closed = done.catch(() => undefined).then(() => void (ended = true));
  servers.push(async () => {
    child.kill(options.stopSignal ?? 'SIGKILL');
    await closed;
  });
  for (const deadline = Date.now() + 300_000; !(await ready().catch(() => false)); await sleep(200)) {
    if (ended || Date.now() > deadline) throw new Error(`${command} did not start:\n${result.output.slice(-4000)}`);
  }
  return result;
}

/** Stops every server and removes every folder made here. */
export async function cleanUp() {
  for (const stop of servers.splice(0).reverse()) await stop();
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
  home = undefined;
}
