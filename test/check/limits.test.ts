import { truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { check } from '../../src/check/check';
import { LIMITS } from '../../src/check/limits';
import { checked, folderWith } from './support/run';
import { app, block, pull } from './support/sources';

const BROKEN = pull('"{}"').replace('"pull"', '"other"');
const times = (count: number, line: (n: number) => string) => Array.from({ length: count }, (_, n) => line(n));
const chain = (count: number, next: (previous: string) => string, first = '"x"') =>
  block('locals', `l0 = ${first}`, ...times(count, (n) => `l${n + 1} = ${next(`local.l${n}`)}`)) +
  pull(`local.l${count}`);
const nested = (open: string, close: string, count = 5000) => `${open.repeat(count)}1${close.repeat(count)}`;
const TEN = '[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]';
const callTwice = (source: string) =>
  ['a', 'b'].map((name) => block(`module "${name}"`, `source = "${source}"`)).join('');

test.each<[string, string | Record<string, string>]>([
  ['text that doubles', chain(60, (x) => `"\${${x}}\${${x}}"`)],
  ['a list that doubles', chain(60, (x) => `[${x}, ${x}]`)],
  ['concat that doubles', chain(60, (x) => `concat(${x}, ${x})`, '[1]')],
  ['replace that multiplies', chain(20, (x) => `replace(${x}, "x", ${x})`, '"xxxx"')],
  ['encoding again and again', chain(150, (x) => `jsonencode(${x})`)],
  ['a long chain of locals', chain(5000, (x) => x)],
  ['loops in loops', pull(`length(${`[for a in ${TEN} : length(`.repeat(12)}[]${')]'.repeat(12)})`)],
  ['a huge count', pull('"{}"', { extra: 'count = 1000000000' })],
  ['nested brackets', pull(nested('[', ']'))],
  ['nested calls', pull(nested('f(', ')'))],
  ['a long sum', pull(nested('1 + ', ''))],
  ['nested blocks', app(`${'a {\n'.repeat(2000)}${'}\n'.repeat(2000)}`)],
  ['a template that includes itself', { 'main.tf': pull('templatefile("t", {})'), t: '${templatefile("t", {})}' }],
  ['a module that calls itself', callTwice('./') + pull('var.a')],
  [
    'modules that double',
    Object.fromEntries(
      times(25, String).map((n) => [`m${n}/main.tf`, n === '24' ? pull('var.a') : callTwice(`../m${+n + 1}`)]),
    ),
  ],
  ['nested JSON', { 'a.tfstate': nested('[', ']', 100_000) }],
  ['nested JSON in a Secret', pull(`"${nested('[', ']', 20_000)}"`)],
  ['nested YAML', { 'a.yaml': `kind: Secret\ndata: ${nested('[', ']')}` }],
  [
    'YAML aliases that multiply',
    {
      'a.yaml': `kind: Secret\na0: &a0 [x]\n${times(30, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`).join('\n')}`,
    },
  ],
  ['a YAML alias that holds itself', { 'a.yaml': 'kind: Secret\ndata: &a { b: *a }' }],
])('refuses %s, and checks the rest', async (name, input) => {
  const files = { ...(typeof input === 'string' ? { 'main.tf': input } : input), 'z/main.tf': BROKEN };
  const { rules } = await checked(files, { named: [name === 'modules that double' ? 'm0' : '.', 'z'] });
  expect([...new Set(rules)]).toEqual(['input-limit', 'pull-no-auths']);
});

test.each([
  ['locals', block('locals', 'a = local.b', 'b = "${local.a}"') + pull('local.a')],
  [
    'a list that doubles only as a possibility',
    chain(40, (x) => `var.a ? ${x} : concat(${x}, [1])`, '[1]').replace('= local.l40', '= local.l40[0] + var.a'),
  ],
  ['a default', block('variable "a"', 'default = var.a') + pull('var.a')],
  ['unknown text that doubles', chain(100, (x) => `f(${x}, ${x})`, 'var.a')],
])('a cycle or a repeat through %s is left unchecked', async (_, source) => {
  expect(await checked(source)).toMatchObject({
    findings: [],
    unchecked: [{ message: expect.stringContaining('not known') }],
  });
});

test('depth and width within the limits are followed', async () => {
  expect((await checked(chain(400, (x) => x, '"{}"'))).rules).toEqual(['pull-no-auths']);
  const many = pull('each.value', { extra: `for_each = { ${times(5000, (n) => `k${n} = "{}"`).join(', ')} }` });
  expect((await checked(many)).rules).toEqual(['pull-no-auths']);
});

test.each([
  ['a.tf', LIMITS.hclBytes],
  ['a.yaml', LIMITS.yamlBytes],
  ['a.tfstate', LIMITS.jsonBytes],
  ['plan.json', LIMITS.jsonBytes],
])('%s beyond its size limit is refused unread, in a folder too', async (name, limit) => {
  const file = join(folderWith({ [name]: '' }), name);
  truncateSync(file, limit + 1);
  for (const path of [file, dirname(file)])
    expect((await check([path])).findings).toMatchObject([{ rule: 'input-limit', file }]);
});

test('a file that is parsed in pieces keeps its lines, also where a heredoc holds what looks like a block', async () => {
  const filler =
    block('output "o"', `value = <<EOT\n${BROKEN.repeat(600)}EOT`) + block('output "p"', 'value = 1').repeat(5000);
  const line = filler.split('\n').length;
  expect((await checked(filler + BROKEN)).places).toEqual([`main.tf:${line + 3} pull-no-auths`]);
  expect((await checked(`${filler}= 1\n${BROKEN}`)).places).toEqual([`main.tf:${line} unreadable-input`]);
});

test('a refusal is reported for a named file, wherever its cause lies', async () => {
  const files = { 'a.tf.json': JSON.stringify({ locals: { a: '${=}' } }), 'b.tf': pull('local.a') };
  expect((await checked(files, { named: ['b.tf'] })).places).toEqual(['a.tf.json:1 unreadable-input']);
  const deep = { 'a.tf': '', 'b.tf': pull(`"${nested('[', ']')}"`) };
  expect((await checked(deep, { named: ['b.tf'] })).places).toEqual(['b.tf:1 input-limit']);
});
