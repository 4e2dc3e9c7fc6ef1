import fs from 'node:fs';
import { join } from 'node:path';
import { SECRET, cli, folderWith } from '../check/support/run';
import { VARIABLE, bytesIn, entry, fixed, release, secret } from './support';

const UNRELATED = '\n// Ünrelated,  and oddly   laid out.\nlocals {\n\tb    =   2\n\ta = 1 /* first */\n}\n';
const CODE = `# Für den Test.\n${VARIABLE}${secret()}${UNRELATED}`;

test('without --write it prints the diff and the command, and changes nothing', async () => {
  const folder = folderWith(CODE);
  const before = bytesIn(folder);
  const { stdout, code } = await cli(['fix', folder]);
  expect(code).toBe(0);
  expect(bytesIn(folder)).toEqual(before);
  expect(stdout).toMatch(/^\+ +ephemeral = true$/m);
  expect(stdout).toMatch(/^terraform apply -replace='kubernetes_secret_v1.db'$/m);
  expect(stdout).toMatch(
    /These Secrets must be replaced[^]*To be fixed:[^]*Earlier states still hold[^]*rotate[^]*again\.\n$/,
  );
});

test('other lines stay as they are', async () => {
  const { after } = await fixed(CODE);
  const text = after['main.tf']!.toString();
  expect(text.startsWith('# Für den Test.\nvariable "password" {\n  type      = string\n')).toBe(true);
  expect(text.endsWith(UNRELATED)).toBe(true);
});

test('a long comment moves nothing, and is hidden too', async () => {
  const comment = `# ${SECRET}\n`.repeat(30);
  const [short, long] = [await fixed(CODE), await fixed(comment + CODE.replace('variable', `${comment}variable`))];
  expect(long.after['main.tf']!.toString().replaceAll(comment, '')).toBe(short.after['main.tf']!.toString());
});

test('new lines take the indentation of the file', async () => {
  const { after } = await fixed(
    (VARIABLE + secret()).replace(/^( {2})+/gm, (spaces) => '\t'.repeat(spaces.length / 2)),
  );
  expect(after['main.tf']!.toString()).toContain('\n\tephemeral = true\n');
  expect(after['main.tf']!.toString()).not.toMatch(/^\t* +\S/m);
});

test.each<[string, (text: string) => Buffer]>([
  ['CRLF', (text) => Buffer.from(text.replaceAll('\n', '\r\n'))],
  ['a byte order mark', (text) => Buffer.from(`\ufeff${text}`)],
  ['UTF-16 with CRLF', (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['UTF-16, big-endian', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ['no last newline', (text) => Buffer.from(text.trimEnd())],
])('a file with %s gets the same edits, and stays so', async (_, saved) => {
  const [clean, odd] = [await fixed(CODE), await fixed({ 'main.tf': saved(CODE) })];
  expect(odd.after['main.tf']).toEqual(saved(clean.after['main.tf']!.toString()));
});

test('a file keeps its mode', async () => {
  const folder = folderWith(CODE);
  fs.chmodSync(join(folder, 'main.tf'), 0o600);
  await cli(['fix', folder, '--write']);
  expect(fs.statSync(join(folder, 'main.tf')).mode & 0o777).toBe(0o600);
});

test.each([
  ['a default', `variable "password" {\n  default   = "${SECRET}"\n  sensitive = true\n}\n${secret()}`],
  ['a comment', `variable "password" {\n  sensitive = true # was ${SECRET}\n}\n${secret()}`],
  ['a description', `variable "password" {\n  description = "Such as ${SECRET}"\n  sensitive = true\n}\n${secret()}`],
  ['the data', secret(`"${SECRET}"`)],
  ['a heredoc', secret(`<<-END\n    ${SECRET}\n  END\n`)],
  ['a URL', VARIABLE + secret(`var.password, host = "postgres://app:${SECRET}@db"`)],
  ['a test', VARIABLE + entry('var.password', `  count = var.mode == "${SECRET}" ? 1 : 0\n`)],
  ['a list of variables', VARIABLE + entry('var.password', `  env = ["PASSWORD=${SECRET}"]\n`)],
  ['a setting', release(`set_sensitive = [{ name = "password", value = "${SECRET}" }]`)],
  [
    'the block before',
    `provider "vault" {\n  token = "${SECRET}"\n}\nvariable "password" { sensitive = true }\n${secret()}`,
  ],
])('the diff hides a secret in %s', async (_, code) => {
  const { printed, after } = await fixed(code);
  expect(printed).toContain('***');
  expect(after['main.tf']!.toString()).toContain(SECRET);
});

describe('a run that fails leaves every file as it was', () => {
  const FILES = { 'a.tf': VARIABLE, 'z.tf': secret() };
  afterEach(() => jest.restoreAllMocks());

  async function expectUntouched(folder: string, reason: string) {
    const before = bytesIn(folder);
    expect(await cli(['fix', folder, '--write'])).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(reason),
    });
    expect(bytesIn(folder)).toEqual(before);
  }

  test('a file does not parse', () =>
    expectUntouched(folderWith({ ...FILES, 'other/b.tf': `a = "${SECRET}` }), 'b.tf:1 is not valid HCL'));

  test('a file is not in UTF-8', () =>
    expectUntouched(folderWith({ 'main.tf': Buffer.from(CODE, 'latin1') }), 'not text in UTF-8'));

  test('a file is in the way of the modules', () =>
    expectUntouched(folderWith({ ...FILES, 'cdktf-secrets': '' }), 'cannot be written'));

  test('the last file cannot be put in its place', async () => {
    const { renameSync } = fs;
    jest.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
      if (String(to).endsWith('z.tf')) throw Object.assign(new Error(), { code: 'EBUSY', path: to });
      renameSync(from, to);
    });
    const folder = folderWith(FILES);
    await expectUntouched(folder, 'z.tf cannot be written (EBUSY)');
    expect(fs.readdirSync(folder)).toEqual(['a.tf', 'z.tf']);
  });
});

test.each([
  ['/no/such/path', 'does not exist'],
  [folderWith({ 'notes.txt': '' }), 'no Terraform code'],
])('%#: a path without code cannot be fixed', async (path, reason) => {
  expect(await cli(['fix', path])).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(reason) });
});

test('a file stands for its folder, since a flow leads through several', async () => {
  const folder = folderWith({ 'a.tf': VARIABLE, 'z.tf': secret() });
  expect(await cli(['fix', join(folder, 'z.tf')])).toEqual(await cli(['fix', folder]));
});
