import { Fn, Lazy, TerraformLocal, Token, type TerraformStack } from 'cdktf';
import { revisionOf } from '../../../src/core/revision';
import { argument, token } from '../../../src/terraform/argument';
import { Resource } from '../../../src/terraform/elements';
import {
  and,
  call,
  data,
  entries,
  expr,
  not,
  op,
  or,
  template,
  when,
  type Term,
} from '../../../src/terraform/expression';
import { hclFile } from '../../../src/terraform/hcl-file';
import { hardText, samples } from '../../support/arbitraries';
import { suite } from '../../support/tools';
import { Workspace } from '../../support/workspace';

const TEXTS = samples(hardText, 300, 7);
const X = call('lower', 'X');

/** Expressions without tokens, each with its value. */
const PLAIN: [Term, unknown][] = [
  ...TEXTS.flatMap((text): [Term, unknown][] => [
    [text, text],
    [template(text, X, text), `${text}x${text}`],
    [entries([[text, [text]]]), { [text]: [text] }],
  ]),
  [op(1, '-', op(2, '-', 3)), 2],
  [op(op(1, '+', 2), '*', -3), -9],
  [and(or(true, false), false), false],
  [not(and(true, false)), true],
  [when(when(true, false, true), 1, when(false, 2, 3)), 3],
  [
    data({ for: 1, null: null, '//': [], constructor: {}, gone: undefined }),
    { for: 1, null: null, '//': [], constructor: {} },
  ],
  // The number that synth computes is the one that Terraform computes.
  [revisionOf([...TEXTS, 1, null, call('lower', 'a')]), (revisionOf([...TEXTS, 1, null, 'a']) as any).value],
];

function withTokens(stack: TerraformStack): [Term, unknown][] {
  const local = new TerraformLocal(stack, 'given', 'L');
  const number = Token.asNumber(Fn.max([1, 2]));
  return [
    [`"\${a}$${local.asString}\\%{`, '"${a}$L\\%{'],
    [Lazy.stringValue({ produce: () => `\${"late"} ${local.asString}` }), '${"late"} L'],
    [template('<', Fn.upper(`a${local.asString}`), '>'), '<AL>'],
    [Fn.upper(token(template('a"', local.asString))), 'A"L'],
    [`port ${number}`, 'port 2'],
    [op(number, '+', 1), 3],
    [call('join', '-', expr(Fn.split(',', 'a,b'))), 'a-b'],
    [argument('harmless'), 'harmless'],
  ];
}

async function inputs(workspace: Workspace) {
  await workspace.succeed('apply', '-auto-approve');
  return workspace.state().resources[0].instances[0].attributes.input.value;
}

suite('Terraform reads an expression as it was built', ['tools'], () => {
  test.each(['json', 'hcl'] as const)('in a stack with %s output', async (format) => {
    let cases: [Term, unknown][] = [];
    const workspace = new Workspace().synth((stack) => {
      cases = [...PLAIN, ...withTokens(stack)];
      new Resource(stack, 'all', { type: 'terraform_data', body: { input: cases.map(([term]) => term) } });
    }, format);
    expect(await inputs(workspace)).toEqual(cases.map(([, value]) => value));
  });

  test('in a module, as terraform fmt leaves it', async () => {
    const file = hclFile([
      { header: ['resource', 'terraform_data', 'all'], body: { input: PLAIN.map(([term]) => term) } },
    ]);
    const workspace = new Workspace().write('main.tf', file);
    await workspace.succeed('fmt');
    expect(await inputs(workspace)).toEqual(PLAIN.map(([, value]) => value));
  });
});
