import { App, TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { Cluster } from '../../support/cluster';
import { suite } from '../../support/tools';
import { Workspace } from '../../support/workspace';
import { addProviders, secretVariables } from './root-module';
import type { Refusal } from './scenario';
import { REFUSALS } from './scenarios';

const MARKER = 'MARKER-refused-Zq8x';
const variables = { secret: `two words ${MARKER}`, word: MARKER, empty: '', newline: '\n' };

function construct(refusal: Refusal, stack: TerraformStack) {
  addProviders(stack);
  const [secret, word, empty, newline] = Object.keys(variables).map((name) =>
    SecretValue.variable(name, { revision: 1 }),
  );
  refusal.construct(stack, { secret: secret!, word: word!, empty: empty!, newline: newline! });
}

function synthError(refusal: Refusal): string | undefined {
  try {
    const stack = new TerraformStack(new App(), 'test');
    construct(refusal, stack);
    stack.runAllValidations();
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

suite('a construct and its module refuse in the same words', ['tools'], () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await Cluster.start();
  });

  async function planError(configure: (workspace: Workspace) => void): Promise<string> {
    const workspace = new Workspace({ env: cluster.env });
    workspace.variables = variables;
    configure(workspace);
    // The events hold the messages without the source lines, where a message stands whether it is raised or not.
    const { code, stdout, output } = await workspace.terraform('plan', '-json');
    expect(code).toBe(1);
    expect(workspace.leaks(MARKER)).toEqual([]);
    if (!stdout.startsWith('{')) throw new Error(output);
    const events = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    return events.map(({ diagnostic }) => (diagnostic?.severity === 'error' ? diagnostic.detail : '')).join('\n');
  }

  test.each(REFUSALS)('$name', async (refusal) => {
    const call = `${secretVariables(...Object.keys(variables))}module "bad" {\n${refusal.module}\n}\n`;
    expect(await planError((workspace) => workspace.write('main.tf', call))).toContain(refusal.message);

    const error =
      synthError(refusal) ?? (await planError((workspace) => workspace.synth((stack) => construct(refusal, stack))));
    expect(error).toContain(refusal.message);
    expect(error).toContain('test/bad');
  });
});
