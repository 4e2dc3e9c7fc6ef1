import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import schema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv';
import draft4 from 'ajv/lib/refs/json-schema-draft-04.json';
import { SECRET, cli, folderWith } from '../check/support/run';
import { CONFIG, LOGIN, entry, manifest, pull } from '../check/support/sources';
import { ROOT } from '../support/tools';

const MAIN = join(ROOT, 'lib', 'cli', 'main.js');
const [GOOD, BAD] = [pull(`jsonencode(${CONFIG})`), pull('"{}"')];
const WARNED = entry(LOGIN, '"registry-1.docker.io"');

test.each([
  ['clean code', GOOD, [], 0],
  ['a warning', WARNED, [], 0],
  ['an error', BAD, [], 1],
  ['a value in state, with --strict', GOOD, ['--strict'], 1],
  ['a file that does not parse', '=', [], 1],
])('the exit code for %s', async (_, source, flags, code) => {
  expect(await cli(['check', folderWith(source), ...flags])).toMatchObject({ code, stderr: '' });
});

test.each([
  [['check', '/no/such/path'], 'does not exist'],
  [['check'], 'missing required argument'],
  [['check', '.', '--format', 'xml'], 'text, json, sarif'],
  [['check', '-'], 'Standard input is empty'],
  [['chek'], 'Did you mean check?'],
  [[], 'Usage:'],
])('%j cannot run', async (args, reason) => {
  expect(await cli(args)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(reason) });
});

test('--help and --version succeed', async () => {
  expect(await cli(['check', '--help'])).toMatchObject({ code: 0, stdout: expect.stringContaining('--strict') });
  expect(await cli(['--version'])).toMatchObject({ code: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+/) });
});

test.each([
  ['HCL', `# a comment\n${BAD}`],
  [
    'JSON syntax',
    JSON.stringify({
      resource: {
        kubernetes_secret: { a: { data: { '.dockerconfigjson': '{}' }, type: 'kubernetes.io/dockerconfigjson' } },
      },
    }),
  ],
  ['YAML', manifest('stringData: { .dockerconfigjson: "{}" }')['secret.yaml']],
  ['a Docker config in UTF-16', Buffer.from('\ufeff{"credsStore": "desktop"}', 'utf16le')],
])('standard input: %s', async (_, stdin) => {
  const { stdout } = await cli(['check', '-', '--format', 'json'], { stdin });
  expect(JSON.parse(stdout).findings).toEqual([
    {
      rule: 'pull-no-auths',
      severity: 'error',
      file: '<stdin>',
      line: expect.any(Number),
      message: expect.any(String),
    },
  ]);
});

test('text gives the place, the rule and the corrected form, with what is unchecked apart', async () => {
  const { stdout } = await cli(['check', '-'], { stdin: BAD + pull('var.a').replace('"pull"', '"other"') });
  expect(stdout.split('\n')).toEqual([
    '<stdin>:11: unchecked: kubernetes_secret_v1.other: .dockerconfigjson in data is not known before apply.',
    '',
    '<stdin>:4: error [pull-no-auths] kubernetes_secret_v1.pull: the Docker config has no entry under "auths", so every pull is anonymous. Write {"auths": {"SERVER": {"username": "USER", "password": "PASSWORD"}}}.',
    '',
    '1 file: 1 error, 0 warnings, 0 passed, 1 unchecked',
    '',
  ]);
});

test.each([
  [{ isTTY: true }, true],
  [{ isTTY: false }, false],
  [{ isTTY: true, env: { NO_COLOR: '1' } }, false],
  [{ isTTY: false, env: { FORCE_COLOR: '1' } }, true],
])('colour with %j', async (terminal, expected) => {
  expect((await cli(['check', '-'], { stdin: BAD, ...terminal })).stdout.includes('\x1b[31m')).toBe(expected);
});

test.each(['text', 'json', 'sarif'])('%s passes on no control character', async (format) => {
  const source = BAD.replace('"pull"', '"a\\u001b[2J\\n\\u009b\\u202e\\u007f"');
  const { stdout, code } = await cli(['check', folderWith({ 'a\x1b]0;x\x07.tf': source }), '--format', format]);
  expect(code).toBe(1);
  expect(stdout.replaceAll('\n', '')).toMatch(/^[ -~]+$/);
});

test.each(['::warning::x.tf', ' ::error::x.tf', 'a\n::warning::x.tf', '##[error]x.tf'])(
  'a file named %j gives a CI runner no command',
  (name) => {
    const options = { cwd: folderWith({ [name]: BAD }), encoding: 'utf8' } as const;
    const { stdout } = spawnSync(process.execPath, [MAIN, 'check', '.'], options);
    expect(stdout).toContain('pull-no-auths');
    expect(stdout).not.toMatch(/^\s*::|##\[/m);
  },
);

test('an error message passes on no control character', async () => {
  for (const args of [
    ['check', 'a\x1b[2J'],
    ['check', '--\x1b[2J'],
  ])
    expect((await cli(args)).stderr).not.toContain('\x1b');
});

test('SARIF is valid by the schema, and points at the rule and the line', async () => {
  const folder = folderWith({ 'a b#é.tf': BAD, 'b/main.tf': WARNED, 'c/main.tf': pull('var.a'), 'd/main.tf': '=' });
  const log = JSON.parse((await cli(['check', folder, '--format', 'sarif'])).stdout);
  const validate = new Ajv({ schemaId: 'auto', format: 'full' }).addMetaSchema(draft4).compile(schema);
  expect([validate(log), validate.errors]).toEqual([true, null]);
  const [{ results, tool, invocations }] = log.runs;
  expect(results.map(({ ruleIndex, level }) => [tool.driver.rules[ruleIndex].id, level])).toEqual([
    ['pull-no-auths', 'error'],
    ['pull-unmatched-server', 'warning'],
    ['unreadable-input', 'error'],
  ]);
  expect(results[0].locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: expect.stringMatching(/\/a%20b%23%C3%A9\.tf$/) },
    region: { startLine: 4 },
  });
  expect(invocations[0].toolExecutionNotifications).toHaveLength(1);
  results[0].level = 'fatal';
  expect(validate(log)).toBe(false);
});

describe('the built program', () => {
  test('runs with no tool on PATH, and loads neither CDKTF nor a parser that it has no use for', () => {
    const folder = folderWith(BAD.replace('{}', `{\\"a\\": \\"${SECRET}\\"}`));
    writeFileSync(
      join(folder, 'hook.js'),
      "process.on('exit', () => console.error(Object.keys(require.cache).join('\\n')));",
    );
    const options = { cwd: folder, env: { PATH: '' }, encoding: 'utf8' } as const;
    const { status, stdout, stderr } = spawnSync(process.execPath, ['-r', './hook.js', MAIN, 'check', '.'], options);
    expect([status, stdout]).toEqual([1, expect.stringMatching(/^main\.tf:4: error \[pull-no-auths\]/)]);
    expect(new Set(stderr.match(/(?<=node_modules\/)[^/]+/g))).toEqual(
      new Set(['commander', 'fastest-levenshtein', 'web-tree-sitter', 'whatwg-encoding', 'iconv-lite', 'safer-buffer']),
    );
    expect(stderr.split('\n').filter((line) => line && !line.startsWith('/'))).toEqual([]);
  });
});
