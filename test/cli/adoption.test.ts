import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SECRET, cli, folderWith } from '../check/support/run';
import { SENSITIVE, block } from '../check/support/sources';

const database = (name: string) => block(`resource "aws_db_instance" "${name}"`, `password = "${SECRET}"`);
const STUCK = block('resource "azurerm_storage_account" "a"');

describe('a baseline', () => {
  async function accepted(files: Parameters<typeof folderWith>[0]) {
    const folder = folderWith(files);
    const file = join(folder, 'baseline.json');
    const run = (...flags: string[]) => cli(['check', folder, '--strict', '--baseline', file, ...flags]);
    expect((await run('--update-baseline')).code).toBe(0);
    return { folder, file, run, edit: (text: string) => writeFileSync(join(folder, 'main.tf'), text) };
  }

  test("accepts today's findings wherever their lines move, and fails on a new one", async () => {
    const { run, edit, file } = await accepted(database('old'));
    expect(readFileSync(file, 'utf8')).not.toContain(SECRET);
    edit(`\n\n${database('old')}`);
    expect(await run()).toMatchObject({ code: 0, stdout: expect.stringContaining('1 accepted by the baseline') });
    edit(database('new') + database('old'));
    const { code, stdout } = await run();
    expect([code, stdout.match(/aws_db_instance\.\w+/g)]).toEqual([1, ['aws_db_instance.new']]);
  });

  test('fails on a second secret in an accepted argument', async () => {
    const secret = (...keys: string[]) =>
      SENSITIVE +
      block('resource "kubernetes_secret_v1" "s"', 'data = {', ...keys.map((key) => `${key} = var.pw`), '}');
    const { run, edit } = await accepted(secret('a'));
    edit(secret('a', 'b'));
    expect((await run()).code).toBe(1);
  });

  test('an update drops what is fixed, and keeps the files that the run left out', async () => {
    const { folder, file, edit } = await accepted({ 'main.tf': database('a'), 'other/main.tf': database('b') });
    edit('locals {}');
    await cli(['check', join(folder, 'main.tf'), '--strict', '--baseline', file, '--update-baseline']);
    expect(JSON.parse(readFileSync(file, 'utf8')).accepted).toEqual([
      { file: 'other/main.tf', address: 'aws_db_instance.b', rule: 'value-kept-in-state', attribute: 'password' },
    ]);
  });

  test('never accepts a file that cannot be read', async () => {
    const { run, edit } = await accepted(database('a'));
    edit('=');
    expect([(await run('--update-baseline')).code, (await run()).code]).toEqual([1, 1]);
  });

  test.each([
    [['--update-baseline'], 'needs --baseline'],
    [['--baseline', 'none.json'], 'ENOENT'],
    [['--baseline', 'other.json', '--update-baseline'], 'is not a baseline'],
    [['--schema', 'other.json'], 'describes no provider'],
  ])('%j cannot run, and writes nothing', async (flags, reason) => {
    const folder = folderWith({ 'main.tf': '', 'other.json': '{}' });
    const result = await cli([
      'check',
      folder,
      ...flags.map((flag) => (/json/.test(flag) ? join(folder, flag) : flag)),
    ]);
    expect(result).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(reason) });
    expect(readFileSync(join(folder, 'other.json'), 'utf8')).toBe('{}');
  });
});

test('what has no way out stands apart, and --fixable-only gates on the rest', async () => {
  const run = (stdin: string, ...flags: string[]) => cli(['check', '-', '--strict', ...flags], { stdin });
  expect((await run(STUCK + database('a'))).stdout).toMatch(
    /^With no way out today:\n.*azurerm_storage_account.*\n\n.*aws_db_instance.*\n\n2 secrets in state; 1 can leave it today\n/,
  );
  expect((await run(STUCK)).code).toBe(1);
  expect((await run(STUCK, '--fixable-only')).code).toBe(0);
  expect((await run(STUCK + database('a'), '--fixable-only')).code).toBe(1);
});

test('--schema teaches another provider: what it makes, and its write-only arguments', async () => {
  const text = { type: 'string', optional: true };
  const attributes = {
    shop_box: { pin: { ...text, sensitive: true, optional: undefined, computed: true } },
    shop_user: { code: { ...text, sensitive: true }, code_wo: { ...text, write_only: true }, code_wo_version: text },
    shop_api_token: { name: text },
  };
  const resource_schemas = Object.fromEntries(
    Object.entries(attributes).map(([type, own]) => [type, { block: { attributes: own } }]),
  );
  const folder = folderWith({
    'main.tf': Object.keys(attributes)
      .map((type) => block(`resource "${type}" "a"`, type === 'shop_user' ? 'code = var.x' : ''))
      .join(''),
    'schema.json': JSON.stringify({ provider_schemas: { 'example.com/a/shop': { resource_schemas } } }),
  });
  const messages = async (...flags: string[]) =>
    JSON.parse((await cli(['check', folder, '--strict', '--format', 'json', ...flags])).stdout).findings.map(
      ({ message }) => message,
    );
  expect(await messages()).toEqual([expect.stringMatching(/^shop_api_token/)]);
  expect(await messages('--schema', join(folder, 'schema.json'))).toEqual([
    expect.stringMatching(/^shop_box\.a: pin is a secret/),
    expect.stringMatching(/^shop_user\.a: .* Use code_wo and code_wo_version\.$/),
  ]);
});
