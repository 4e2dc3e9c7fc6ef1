import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addExampleStacks } from '../../../examples/all-stacks';
import { ECHO, echoed } from '../../helm/echo';
import { ENVIRONMENT_ID } from '../../support/azure';
import { CdktfProject } from '../../support/cdktf-project';
import { Cluster, kubectlDockerConfig } from '../../support/cluster';
import { codeBlocks } from '../../support/documents';
import { Moto } from '../../support/moto';
import { environment, output, scratch } from '../../support/process';
import { cdktfProvider, VirtualEnvironment } from '../../support/python';
import { ROOT, suite } from '../../support/tools';
import { FLAGS, Workspace } from '../../support/workspace';
import { ALL_MARKERS, VALUES, world } from '../azure/world';
import { load, synthesized, terraformOf } from './synth-output';
import { chartValues, sampler } from './twins';

const MARKER = 'MARKER-python-Zq8x';
const SECRET = `${MARKER} "<é>" \${x} \\n`;
const EXAMPLES = ['pull-secret', 'service-mesh', 'container-app-secrets'];

suite('the wheel for CDKTF, in a fresh virtual environment', ['tools'], () => {
  let venv: VirtualEnvironment;
  let cluster: Cluster;
  let programs: string;
  beforeAll(async () => {
    venv = await VirtualEnvironment.withWheel('cdktf', cdktfProvider('kubernetes'));
    cluster = await Cluster.start();
    programs = scratch();
    cpSync(join(ROOT, 'examples', 'python'), programs, { recursive: true });
    cpSync(join(__dirname, 'python'), programs, { recursive: true });
  });

  async function python(outdir: string, ...args: string[]): Promise<string> {
    const env = { CDKTF_OUTDIR: outdir, CDKTF_CONTEXT_JSON: JSON.stringify(FLAGS) };
    return output(venv.python, args, { cwd: programs, env });
  }

  describe('with the kubernetes provider alone', () => {
    test('no other provider package is installed', async () => {
      const providers = (await venv.installed()).filter((name) => /provider|azure/i.test(name));
      expect(providers.map((name) => name.replaceAll('_', '-'))).toEqual(['cdktf-cdktf-provider-kubernetes']);
    });

    test("the README's program deploys the pull secret that kubectl would", async () => {
      cpSync(cluster.kubeconfig, join(environment().HOME, '.kube', 'config'));
      const project = new CdktfProject({ TF_VAR_registry_token: SECRET });
      project.configure({ language: 'python', app: `${venv.python} main.py` });
      writeFileSync(join(project.dir, 'main.py'), codeBlocks('README.md', 'python')[0]!.code);
      await project.deploy();
      const expected = await kubectlDockerConfig(cluster, { server: 'ghcr.io', username: 'ci', password: SECRET });
      expect(await cluster.secretData('regcred')).toEqual({ '.dockerconfigjson': expected });
      expect(project.leaks(MARKER)).toEqual([]);
    });

    describe('mistakes', () => {
      let outcomes: Record<'formatted' | 'others', Record<string, string | null>>;
      beforeAll(async () => {
        outcomes = JSON.parse(await python(scratch(), 'misuse.py'));
      });

      test('no way of formatting a secret gets through synth', () => {
        const ways = Object.keys(outcomes.formatted);
        expect(ways).toHaveLength(17);
        const refusal = expect.stringMatching(/(SecretValue is|SecretFields are) not text/);
        expect(outcomes.formatted).toEqual(Object.fromEntries(ways.map((way) => [way, refusal])));
      });

      test('nothing in a dict is dropped or changed without a word', () => {
        expect(outcomes.others).toEqual({
          'a copy': null,
          'None as a value': expect.stringContaining("data['key'] is None"),
          'None in .env': expect.stringContaining('data.B is null'),
          'an unknown key': "registries[0] has the unknown key 'emial'. Did you mean email?",
          'a missing key': 'registries[0] needs the key password.',
          'keys that exclude each other': expect.stringContaining('options has keys that exclude each other'),
          'an object that is no data': expect.stringContaining("data['db'] is a SimpleNamespace"),
          'a number that JavaScript rounds': expect.stringContaining("data['id'] is too large a number"),
        });
      });
    });
  });

  describe('with the helm and azurerm providers too', () => {
    let ours: string;
    let twins: string;
    beforeAll(async () => {
      await venv.install(cdktfProvider('helm'), cdktfProvider('azurerm'));
      ours = scratch();
      await python(ours, 'main.py');
      const others = scratch();
      await python(others, 'twins.py', ECHO);
      cpSync(join(others, 'stacks'), join(ours, 'stacks'), { recursive: true });
      twins = synthesized((app) => [addExampleStacks(app, EXAMPLES), chartValues(app, ECHO), sampler(app)]);
    });

    test.each([...EXAMPLES, 'chart-values', 'sampler'])('%s gives the Terraform of its TypeScript twin', (stack) => {
      expect(terraformOf(ours, stack)).toEqual(terraformOf(twins, stack));
    });

    test("fields of a secret in Secrets Manager reach a chart's nested values", async () => {
      const moto = await Moto.start();
      const keyPEM = `-----BEGIN KEY-----\n${MARKER}+/==\n-----END KEY-----\n`;
      await moto.putSecret('prod/issuer', JSON.stringify({ keyPEM, api: { token: SECRET } }));
      const workspace = load(new Workspace({ env: { ...cluster.env, ...moto.env } }), ours, 'chart-values');
      await workspace.deploy();
      expect(await echoed(cluster, 'mesh')).toEqual({
        identity: { issuer: { tls: { keyPEM } } },
        env: [
          { name: 'TOKEN', value: SECRET, optional: null },
          { name: 'PLAIN', value: 'a "b" ${c} \\n' },
        ],
        snake_case: { ratio: 0.5, replicas: 2, enabled: false, ports: [80, 443], none: [], empty: {} },
      });
      expect(workspace.leaks(MARKER)).toEqual([]);
    });

    test('a Container App gets its Key Vault reference', async () => {
      const { azure, vault, workspace } = await world();
      const place = { resource_group_name: 'rg', environment_id: ENVIRONMENT_ID };
      workspace.variables = { ...place, vault_id: vault.id, vault_uri: vault.uri, wait_seconds: '1' };
      await load(workspace, ours, 'container-app-secrets').deploy();
      expect(azure.apps.get(azure.apps.id('shop'))!.environment('main')).toEqual({ DB_PASSWORD: VALUES.db });
      expect(workspace.leaks(...ALL_MARKERS)).toEqual([]);
    });
  });
});
