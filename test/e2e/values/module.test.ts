import { Cluster } from '../../support/cluster';
import { suite } from '../../support/tools';
import { Workspace } from '../../support/workspace';
import { secretVariables } from '../parity/root-module';

const MARKER = 'MARKER-module-Zq8x';

function call(name: string, dataFrom: string, documents: string, more = 'revision = 1'): string {
  return `module "${name}" {
    source = "./modules/kubernetes-secret"
    name = "${name}"
    data_from = ${dataFrom}
    secret_documents = ${documents}
    ${more}
  }\n`;
}

suite("the module's data_from", ['tools'], () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await Cluster.start();
  });

  test('delivers the fields, and again after a change of the choice or of a text revision', async () => {
    const workspace = new Workspace({ env: cluster.env });
    const deploy = async (except: string, revision: string, env: string) => {
      workspace.variables = { json: JSON.stringify({ a: MARKER, port: 1, tree: { b: true }, gone: null }), env };
      const dataFrom = `{
        one = { except = ${except}, rename = { a = "password" }, prefix = "db." }
        two = { format = "dotenv", only = ["A", "B"] }
      }`;
      const more = `plain_data = { user = "app" }\nrevision = "${revision}"`;
      const module = call('env', dataFrom, '{ one = var.json, two = var.env }', more);
      await workspace.write('main.tf', secretVariables('json', 'env') + module).deploy();
      return cluster.secretData('env');
    };
    const kept = { 'db.password': MARKER, 'db.tree': '{"b":true}', user: 'app', A: `${MARKER}\n` };
    const env = `\uFEFFA="${MARKER}\\n"\r\nC=c\r\nB=`;
    expect(await deploy('["gone"]', '1.10', `${env}1`)).toEqual({ ...kept, 'db.port': '1', B: '1' });
    expect(await deploy('["gone", "port"]', '1.10', `${env}1`)).toEqual({ ...kept, B: '1' });
    expect(await deploy('["gone", "port"]', '1.1', `${env}2`)).toEqual({ ...kept, B: '2' });
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test.each(['minimum', 'opentofu'] as const)('%s: each mistake fails the plan once, by name', async (toolset) => {
    const json = (fields: string) => `{ doc = jsonencode({ ${fields} }) }`;
    const cases: [from: string, documents: string, message: string, more?: string][] = [
      ['{}', '{ doc = var.word }', "needs a JSON object, which 'doc' is not."],
      ['{ format = "dotenv" }', '{ doc = "A=1\\n${var.word}" }', "reads 'doc' as .env, but line 2 is not NAME=value."],
      ['{ only = ["X"] }', json('A = var.word'), "needs 'X', but"],
      ['{ except = ["A"] }', json('A = var.word'), "has no field from 'doc'."],
      ['{}', json('"/a/" = var.word'), "has '/a/', but a key must be"],
      ['{ rename = { A = "B" } }', json('A = var.word, B = 1'), "has 'B', and so has another part"],
      ['{}', json('C = var.word'), "has 'C', and so has another part", 'plain_data = { C = "c" }\n'],
      ['{}', json('A = var.word, N = null'), "has 'N', which is null"],
      ['{}', json('A = var.word, E = ""'), "has 'E', which is empty."],
      ['{}', '{ other = var.word }', 'secret_documents must have text for each name'],
    ];
    const workspace = new Workspace({ toolset, env: cluster.env });
    workspace.variables = { word: MARKER };
    const calls = cases.map(([from, documents, , more = ''], index) =>
      call(`m${index}`, `{ doc = ${from} }`, documents, `${more}revision = 1`),
    );
    workspace.write('main.tf', secretVariables('word') + calls.join(''));
    const events = (await workspace.terraform('plan', '-json')).stdout.trim().split('\n');
    const messages = events.flatMap((line) => JSON.parse(line).diagnostic?.detail ?? []);
    expect(messages).toEqual(expect.arrayContaining(cases.map(([, , message]) => expect.stringContaining(message))));
    expect(messages).toHaveLength(cases.length);
    expect(workspace.leaks(MARKER)).toEqual([]);
  });
});
