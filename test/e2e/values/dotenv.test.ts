import { parse } from 'dotenv';
import fc from 'fast-check';
import { assignmentsOf, firstProblem, positionsOf, problemsOf, statementsOf } from '../../../src/core/dotenv';
import { call, get, loop, object, ref } from '../../../src/terraform/expression';
import { hclFile } from '../../../src/terraform/hcl-file';
import { hardText, samples } from '../../support/arbitraries';
import { suite } from '../../support/tools';
import { Workspace } from '../../support/workspace';

/** What Terraform makes of each file. test/e2e/values/fields.test.ts takes the same recipes to a Secret. */
async function read(files: string[]): Promise<{ fields: Record<string, string>; problem: string }[]> {
  const parsed = loop('text', call('jsondecode', call('file', 'files.json')), (text) => ({
    value: statementsOf(text),
  }));
  const positioned = loop('list', ref('local.parsed'), (list) => ({ value: [list, positionsOf(list)] }));
  const value = loop('file', ref('local.positioned'), (file) => ({
    value: object({
      fields: assignmentsOf(get(file, 0), get(file, 1)),
      problem: firstProblem(get(file, 0), problemsOf(get(file, 0), get(file, 1))),
    }),
  }));
  const main = hclFile([
    { header: ['locals'], body: { parsed, positioned } },
    { header: ['output', 'read'], body: { value: call('base64encode', call('jsonencode', value)) } },
  ]);
  const workspace = new Workspace().write('files.json', JSON.stringify(files)).write('main.tf', main);
  await workspace.succeed('apply', '-auto-approve');
  return JSON.parse(Buffer.from(workspace.state().outputs.read.value, 'base64').toString());
}

const ACCEPTED: [string, Record<string, string>][] = [
  ['', {}],
  ['# a comment\n\n  \t\n  # another\nA=1', { A: '1' }],
  ['export A=1\nexport\tB=2\nexport=3\n', { A: '1', B: '2', export: '3' }],
  ['  A = a b \t\nB=x=y==\nb.c-d=\nE= # none', { A: 'a b', B: 'x=y==', 'b.c-d': '', E: '' }],
  ['\uFEFFA=1\r\nB="x\r\ny"\r\nC=3\rD=4', { A: '1', B: 'x\ny', C: '3', D: '4' }],
  [`A='a #b $c \\n "d"' # it's a comment\nB=" it's\\n\\r#"`, { A: 'a #b $c \\n "d"', B: " it's\n\r#" }],
  ['A={"a": "it\'s"}\nB=C:\\dir\\\nC=a\\nb\nD=5$ $1', { A: '{"a": "it\'s"}', B: 'C:\\dir\\', C: 'a\\nb', D: '5$ $1' }],
  [
    `A=${'f'.repeat(64)}\nTOKEN=\nB='${'f'.repeat(64)}'\nSSL=`,
    { A: 'f'.repeat(64), TOKEN: '', B: 'f'.repeat(64), SSL: '' },
  ],
  ["KEY='-----BEGIN-----\nA=\n\n# b\n-----END-----\n'", { KEY: '-----BEGIN-----\nA=\n\n# b\n-----END-----\n' }],
];

const UNCLEAR = [
  'a#b',
  '#a',
  '$HOME',
  '"${a}"',
  '$(id)',
  'a$$1',
  '"a\\"b"',
  '"a\\tb"',
  "'a\\'",
  "'a'b",
  '"a',
  '`a`',
  'a\u00a0',
  'a \\',
];
const REFUSED: [string, string][] = [
  ...UNCLEAR.map((value): [string, string] => [`A=1\n\nB=${value}\nC=3`, 'line 3 has a value that parsers read']),
  ...['A', 'A: 1', '=1', 'A B=1', 'export A', '[section]', '// A=1', 'É=1'].map((line): [string, string] => [
    `X="1\r\n2"\r\n${line}\r\n${line}`,
    'line 3 is not NAME=value',
  ]),
  ...[
    [60, 'Zm8='],
    [64, 'Zm9vYg=='],
    [76, 'Zm+vYmE='],
  ].map(([width, rest]): [string, string] => [
    `A=1\r\nKEY=${'Q'.repeat(width as number)}\r\n${rest}\r\nB=2`,
    'line 2 has base64 that seems to go on',
  ]),
  ['# c\nA=1\nB=2\nA=1', 'line 2 sets a name that a later line sets again'],
];

const space = fc.constantFrom('', '', ' ', '\t ');
const value = fc.oneof(hardText, fc.constantFrom('', 'word', 'a b', 'x=y', 'p@ss/w0rd+', '\u00a0', '`', '$a', ' #c'));
const assignment = fc
  .tuple(
    space,
    fc.constantFrom('', 'export '),
    space,
    space,
    fc.constantFrom('', "'", '"'),
    value,
    fc.constantFrom('', ' ', ' # c'),
  )
  .map(
    ([lead, word, before, after, quote, text, end]) =>
      `${lead}${word}NAME${before}=${after}${quote}${text}${quote}${end}`,
  );
const file = fc
  .tuple(
    fc.constantFrom('', '\uFEFF'),
    fc.array(fc.oneof({ arbitrary: assignment, weight: 4 }, fc.constantFrom('', ' ', "# it's A=1")), { maxLength: 4 }),
    fc.constantFrom('\n', '\r\n'),
  )
  .map(([mark, lines, end]) => mark + lines.map((line, position) => line.replace('NAME', `K${position}`)).join(end));

suite('.env', ['tools'], () => {
  test('is read as people write it, and what is ambiguous is refused by its line', async () => {
    expect(await read(ACCEPTED.map(([text]) => text))).toEqual(ACCEPTED.map(([, fields]) => ({ fields, problem: '' })));
    const problems = (await read(REFUSED.map(([text]) => text))).map(({ problem }) => problem);
    expect(problems).toEqual(REFUSED.map(([, problem]) => expect.stringContaining(problem)));
  });

  test('an arbitrary file is refused, or read as the dotenv package reads it', async () => {
    const files = [...ACCEPTED.map(([text]) => text), ...samples(file, 1000, 14)];
    const accepted = (await read(files)).flatMap(({ fields, problem }, position) =>
      problem === '' ? [{ text: files[position]!, fields }] : [],
    );
    expect(accepted.filter(({ fields }) => Object.keys(fields).length > 0).length).toBeGreaterThan(300);
    expect(accepted).toEqual(accepted.map(({ text }) => ({ text, fields: parse(text) })));
  });
});
