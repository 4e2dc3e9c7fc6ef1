import { SecretValue } from 'cdktf-secrets';
import { Cluster } from '../../support/cluster';
import { suite } from '../../support/tools';
import type { Toolset } from '../../support/toolsets';
import { Workspace } from '../../support/workspace';
import { addProviders, secretVariables } from './root-module';
import type { Context } from './scenario';
import { SCENARIOS } from './scenarios';

type Form = 'json' | 'hcl' | 'module';

const RUNS: [Toolset, Form][] = [
  ['current', 'json'],
  ['current', 'hcl'],
  ['current', 'module'],
  ['minimum', 'json'],
  ['minimum', 'module'],
  ['opentofu', 'json'],
  ['opentofu', 'module'],
  ['kubernetes3', 'hcl'],
  ['kubernetes3', 'module'],
];

function configure(workspace: Workspace, form: Form, context: Context) {
  workspace.variables = { secret: context.secretText, word: context.wordText };
  if (form === 'module') {
    const calls = SCENARIOS.map((scenario) => scenario.module(context));
    workspace.write('main.tf', `${secretVariables('secret', 'word')}${calls.join('\n')}\n`);
    return;
  }
  const { revision } = context;
  const sources = {
    secret: SecretValue.variable('secret', { revision }),
    word: SecretValue.variable('word', { revision }),
  };
  workspace.synth((stack) => {
    addProviders(stack);
    for (const scenario of SCENARIOS) scenario.construct(stack, { ...context, ...sources });
  }, form);
}

suite('every form of a scenario leaves the same objects', ['tools'], () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await Cluster.start();
  });

  describe.each(RUNS)('%s %s', (toolset, form) => {
    let workspace: Workspace;
    const namespace = `${toolset}-${form}`;
    beforeAll(async () => {
      workspace = new Workspace({ toolset, env: cluster.env });
      await cluster.createNamespaces(namespace);
    });

    describe.each([1, 2])('revision %d', (revision) => {
      const wordText = `MARKER-word-${revision}-Zq8x`;
      const secretText = `"\\ \${a} %{b} <&> {a,b=c}\r\n MARKER-secret-${revision}-Zq8x é😀\n`;
      const context = (): Context => ({ cluster, namespace, revision, secretText, wordText });
      beforeAll(async () => {
        configure(workspace, form, context());
        await workspace.deploy();
      });

      test.each(SCENARIOS)('$name', (scenario) => scenario.verify(context()));

      test('no marker is left anywhere', () => {
        expect(workspace.leaks(wordText, `MARKER-secret-${revision}-Zq8x`)).toEqual([]);
      });
    });
  });
});
