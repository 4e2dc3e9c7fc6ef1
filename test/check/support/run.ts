import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { Readable } from 'node:stream';
import { type CheckOptions, check } from '../../../src/check/check';
import { run } from '../../../src/cli/program';

export type Files = Record<string, string | Buffer>;

/** Stands for a secret in every case. No output may hold it. */
export const SECRET = 'zq8-s3cr3t-v4lue';

export const base64 = (text: string) => Buffer.from(text).toString('base64');

const scratch = mkdtempSync(join(tmpdir(), 'cdktf-secrets-check-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** A new folder with these files. A string is main.tf. */
export function folderWith(input: Files | string) {
  const folder = mkdtempSync(join(scratch, 'case-'));
  for (const [name, content] of Object.entries(typeof input === 'string' ? { 'main.tf': input } : input)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Checks a folder with these files, or only the named ones, and makes sure that the secret is not shown. */
export async function checked(
  input: Files | string,
  { named = ['.'], ...options }: CheckOptions & { named?: string[] } = {},
) {
  const folder = folderWith(input);
  const result = await check(
    named.map((name) => join(folder, name)),
    options,
  );
  for (const form of [SECRET, base64(SECRET)]) expect(JSON.stringify(result)).not.toContain(form);
  const place = ({ file, line }) => `${relative(folder, file)}:${line}`;
  return {
    ...result,
    rules: result.findings.map(({ rule }) => rule),
    places: result.findings.map((finding) => `${place(finding)} ${finding.rule}`),
    uncheckedPlaces: result.unchecked.map(place),
  };
}

/** Runs the command line in this process. */
export async function cli(args: string[], { stdin = '' as string | Buffer, isTTY = false, env = {} } = {}) {
  const output = { stdout: '', stderr: '' };
  const terminal = {
    stdin: Readable.from([Buffer.from(stdin)]),
    stdout: { isTTY, write: (text: string) => (output.stdout += text) },
    stderr: { write: (text: string) => (output.stderr += text) },
    env,
    exitCode: undefined,
  };
  await run(args, terminal);
  return { ...output, code: terminal.exitCode };
}
