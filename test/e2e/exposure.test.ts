import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { TerraformVariable, type TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { HelmRelease } from 'cdktf-secrets/helm';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { Cluster } from '../support/cluster';
import { placesWith } from '../support/leaks';
import { output, scratch } from '../support/process';
import { suite, tool } from '../support/tools';
import { Workspace } from '../support/workspace';

// docs/security.md lists where a value can end up. These tests show that it does, and so that the search for markers,
// on which every other suite relies, finds what is there.

const MARKER = 'MARKER-exposed-Zq8x';
const variable = SecretValue.variable('word', { revision: 1 });

suite('where a value ends up', ['tools'], () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await Cluster.start();
  });

  function configured(build: (stack: TerraformStack) => void, env = {}) {
    const workspace = new Workspace({ env: { ...cluster.env, ...env } });
    workspace.variables = { word: MARKER };
    return workspace.synth((stack) => {
      cluster.provider(stack);
      new HelmProvider(stack, 'helm');
      build(stack);
    });
  }
  const secret = (name: string, a: SecretValue) => (stack: TerraformStack) =>
    void new KubernetesSecret(stack, name, { name, data: { a } });
  const places = (workspace: Workspace) =>
    workspace.leaks(MARKER).map((place) => place.replace(`${workspace.dir}/`, ''));

  function release(name: string, templates: Record<string, string>, rest = {}) {
    const chart = scratch();
    mkdirSync(join(chart, 'templates'));
    writeFileSync(join(chart, 'Chart.yaml'), `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`);
    for (const [file, text] of Object.entries(templates)) writeFileSync(join(chart, 'templates', file), text);
    return configured((stack) => new HelmRelease(stack, name, { name, chart, values: { word: variable }, ...rest }));
  }

  test('a variable and a file: not in `show -json` of the plan or the state, and their digest is not in state', async () => {
    const path = join(scratch(), 'word');
    writeFileSync(path, MARKER);
    const workspace = configured((stack) => {
      secret('variable', variable)(stack);
      secret('file', SecretValue.file(path, { revision: 1 }))(stack);
    });
    await workspace.deploy();
    expect(await workspace.succeed('show', '-json', 'tfplan')).toContain('kubernetes_secret_v1');
    expect(await workspace.succeed('show', '-json')).toContain('kubernetes_secret_v1');
    expect(workspace.leaks(MARKER, createHash('sha256').update(MARKER).digest('hex'))).toEqual([]);
  });

  test('a file: the saved plan knows it well enough to notice a change', async () => {
    const path = join(scratch(), 'word');
    writeFileSync(path, MARKER);
    const workspace = configured(secret('changed', SecretValue.file(path, { revision: 1 })));
    await workspace.plan();
    writeFileSync(path, 'other');
    expect((await workspace.terraform('apply', 'tfplan')).code).toBe(1);
    expect(await cluster.get('secret', 'changed')).toBeUndefined();
  });

  test('unsafePlainText: in the synth output and the saved plan, not in state', async () => {
    const workspace = configured(secret('plain', SecretValue.unsafePlainText(MARKER)));
    await workspace.deploy();
    expect(places(workspace).sort()).toEqual(['cdk.tf.json', 'tfplan/tfconfig/m-/cdk.tf.json']);
  });

  test('fromToken: wherever its origin is', async () => {
    const workspace = configured((stack) =>
      secret('token', SecretValue.fromToken(new TerraformVariable(stack, 'word', { sensitive: true }).value))(stack),
    );
    await workspace.deploy();
    expect(places(workspace)).toEqual(['tfplan/tfplan']);
  });

  test("a provider's debug log, unless it is off", async () => {
    const logged = async (name: string, env: object) => {
      const workspace = configured(secret(name, variable), { TF_LOG: 'debug', ...env });
      await workspace.succeed('apply', '-auto-approve');
      return places(workspace);
    };
    expect(await logged('on', {})).toEqual(['output of apply']);
    expect(await logged('off', { TF_LOG_PROVIDER: 'off' })).toEqual([]);
  });

  test("Helm's release record, and state when NOTES.txt prints it or it is the repository's password", async () => {
    const workspace = release(
      'notes',
      { 'NOTES.txt': '{{ .Values.word }}' },
      { repositoryPassword: 'MARKER-repository' },
    );
    await workspace.succeed('apply', '-auto-approve');
    expect(await output(tool('helm'), ['get', 'values', 'notes'], { env: cluster.env })).toContain(MARKER);
    const state: [string, string] = ['state', JSON.stringify(workspace.state())];
    expect([placesWith(MARKER, [state]), placesWith('MARKER-repository', [state])]).toEqual([['state'], ['state']]);
  });

  test('the error of a chart that quotes it', async () => {
    const workspace = release('quoting', { 'check.yaml': '{{ fail .Values.word }}' });
    await workspace.refused('apply');
    expect(places(workspace)).toEqual(['output of apply']);
  });
});
