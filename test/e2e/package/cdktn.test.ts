import { cpSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, relative } from 'node:path';
import { SecretValue } from 'cdktf-secrets';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { addExampleStacks, EXAMPLES } from '../../../examples/all-stacks';
import { packageCdktn } from '../../../scripts/packaging/cdktn';
import { ECHO } from '../../helm/echo';
import { Cluster, kubectlDockerConfig } from '../../support/cluster';
import { codeBlocks } from '../../support/documents';
import { filesIn } from '../../support/leaks';
import { Moto } from '../../support/moto';
import { Postgres } from '../../support/postgres';
import { environment, run, scratch } from '../../support/process';
import { CDKTN_KUBERNETES, VirtualEnvironment } from '../../support/python';
import { ROOT, suite } from '../../support/tools';
import { FLAGS, Workspace } from '../../support/workspace';
import { CdktnProject, forCdktn, installCdktnCli } from './cdktn-project';
import { load, synthesized, terraformOf } from './synth-output';
import { chartValues, sampler } from './twins';

const MARKER = 'MARKER-cdktn-Zq8x';
const PROVIDERS = ['kubernetes', 'helm', 'azurerm', 'cyrilgdn/postgresql'];

const ALL_STACKS = `
  import { App } from 'cdktn';
  import { addExampleStacks } from './examples/all-stacks';
  import { chartValues, sampler } from './twins';

  const app = new App();
  addExampleStacks(app);
  chartValues(app, ${JSON.stringify(ECHO)});
  sampler(app);
  app.synth();`;

suite('cdktn', ['tools'], () => {
  let cli: string, cluster: Cluster;
  beforeAll(async () => {
    [cli, cluster] = await Promise.all([installCdktnCli(), Cluster.start()]);
    cpSync(cluster.kubeconfig, join(environment().HOME, '.kube', 'config'));
  });

  async function deploysPullSecret(project: CdktnProject) {
    await cluster.kubectl(['delete', 'secret', 'regcred', '--ignore-not-found']);
    await project.deploy({ TF_VAR_registry_token: MARKER });
    const expected = await kubectlDockerConfig(cluster, { server: 'ghcr.io', username: 'ci', password: MARKER });
    expect(await cluster.secretData('regcred')).toEqual({ '.dockerconfigjson': expected });
    expect(project.leaks(MARKER)).toEqual([]);
  }

  describe('an app from cdktn init, with the package cdktn-secrets', () => {
    let project: CdktnProject;
    beforeAll(async () => {
      project = new CdktnProject(cli, cluster.env);
      await project.init();
      await project.npm('install', packageCdktn(scratch()), '@cdktn/provider-random@15.0.1');
      project.configure({ terraformProviders: PROVIDERS });
      await project.command(['get']);
    });

    const inApp = (name: string) => createRequire(join(project.dir, 'main.ts'))(name);

    test('its tree has nothing of CDKTF and no Azure package', async () => {
      const installed = (await project.npm('ls', '--all', '--parseable')).trim().split('\n');
      const paths = installed.map((path) => relative(project.dir, path));
      expect(paths).toContain('node_modules/cdktn-secrets');
      expect(paths.filter((path) => /cdktf|azure/.test(path))).toEqual([]);
    });

    test("the README's program deploys with the template's settings", async () => {
      project.write('main.ts', forCdktn(codeBlocks('README.md', 'ts')[0]!.code));
      await deploysPullSecret(project);
    });

    test('the checker comes with it', async () => {
      project.write('bad.tf', 'resource "kubernetes_secret_v1" "a" {\n  data_wo = { a = var.a }\n}\n');
      const args = ['check', 'bad.tf', '--format', 'json'];
      const { stdout } = await run('node_modules/.bin/cdktf-secrets', args, { cwd: project.dir });
      expect(JSON.parse(stdout).findings).toMatchObject([{ severity: 'error', file: 'bad.tf' }]);
    });

    test('the package for CDKTF names the one to install', () => {
      const { App, TerraformStack } = inApp('cdktn');
      const data = { key: SecretValue.variable('key', { revision: 1 }) };
      expect(() => new KubernetesSecret(new TerraformStack(new App(), 'app'), 'db', { name: 'db', data })).toThrow(
        'app is a stack of cdktn. Install cdktn-secrets in place of cdktf-secrets.',
      );
    });

    test('an ephemeral resource needs a revision, and its own stack', () => {
      const { App, TerraformStack, Testing } = inApp('cdktn');
      const { EphemeralRandomPassword } = inApp('@cdktn/provider-random/lib/ephemeral-random-password');
      const app = new App();
      const [home, other] = [new TerraformStack(app, 'home'), new TerraformStack(app, 'other')];
      const { result } = new EphemeralRandomPassword(home, 'password', { length: 24 });
      const { fromToken } = inApp('cdktn-secrets').SecretValue;
      fromToken(result).asEphemeral(home);
      expect(() => Testing.synth(home, true)).toThrow(
        'ephemeral.random_password.password is ephemeral, so its changes',
      );
      expect(() => fromToken(result, { revision: 1 }).asEphemeral(other)).toThrow('cannot leave the stack home');
    });

    describe('moved from CDKTF', () => {
      let before: string;
      const after = () => join(project.dir, 'cdktf.out');
      beforeAll(async () => {
        before = synthesized((app) => [addExampleStacks(app), chartValues(app, ECHO), sampler(app)]);
        for (const [path, text] of filesIn(join(ROOT, 'examples'))) {
          project.write(relative(ROOT, path), forCdktn(text, '../..'));
        }
        const twins = readFileSync(join(__dirname, 'twins.ts'), 'utf8');
        project.write('twins.ts', forCdktn(twins).replace('../../../examples/', './examples/'));
        project.write('main.ts', ALL_STACKS);
        project.configure({ context: FLAGS });
        rmSync(after(), { recursive: true, force: true });
        await project.command(['synth']);
      });

      test.each([...EXAMPLES, 'chart-values', 'sampler'])('%s type-checks and gives the same Terraform', (stack) => {
        // A message names the command to run.
        const ours = JSON.stringify(terraformOf(after(), stack)).replaceAll('cdktn deploy', 'cdktf deploy');
        expect(JSON.parse(ours)).toEqual(terraformOf(before, stack));
      });

      test.each(['app-secret', 'chart-values'])('the deployed stack %s plans no change', async (stack) => {
        const env: Record<string, string> = { ...cluster.env, TF_VAR_db_password: MARKER };
        if (stack === 'app-secret') await cluster.createNamespaces('prod');
        else {
          const moto = await Moto.start();
          await moto.putSecret('prod/issuer', JSON.stringify({ keyPEM: MARKER, api: { token: MARKER } }));
          Object.assign(env, moto.env);
        }
        const workspace = load(new Workspace({ env }), before, stack);
        await workspace.succeed('apply', '-auto-approve');
        project.write(`terraform.${stack}.tfstate`, JSON.stringify(workspace.state()));
        const plan = await project.command(['diff', stack, '--skip-synth', '--skip-provider-lock', '--no-color'], env);
        expect(plan).toContain('No changes. Your infrastructure matches the configuration.');
      });
    });

    test("cdktn's ephemeral resource reaches its write-only argument and a Secret, and rotates in HCL", async () => {
      const postgres = await Postgres.start();
      const env = { ...postgres.env, TF_VAR_admin_password: postgres.adminPassword };
      project.write('main.ts', readFileSync(join(__dirname, 'cdktn', 'own-features.ts'), 'utf8'));
      project.configure(JSON.parse(codeBlocks('docs/compatibility.md', 'json')[0]!.code));
      const loggedIn = async () => {
        const { username, password } = await cluster.secretData('orders-db');
        expect(await postgres.accepts(username!, password!)).toBe(true);
        return password!;
      };

      await project.deploy({ ...env, REVISION: '1' });
      const first = await loggedIn();
      expect(await project.deploy(env, '--skip-synth')).toContain('No changes.');

      expect(await project.command(['synth', '--hcl'], { REVISION: '2' })).toContain('gives a new value in every run');
      await project.deploy(env, '--skip-synth');
      const second = await loggedIn();
      expect(await postgres.accepts('orders', first)).toBe(false);
      expect(project.leaks(first, second, postgres.adminPassword)).toEqual([]);
    });
  });

  test("the wheel for cdktn brings nothing of CDKTF, and deploys the README's program", async () => {
    const venv = await VirtualEnvironment.withWheel('cdktn', CDKTN_KUBERNETES);
    expect((await venv.installed()).filter((name) => /cdktf|azure/i.test(name))).toEqual([]);
    const project = new CdktnProject(cli, {});
    project.configure({ language: 'python', app: `${venv.python} main.py` });
    const program = codeBlocks('README.md', 'python')[0]!.code.replace(/^from (cdktf_)?cdktf/gm, 'from cdktn');
    // The prebuilt package pins a version that the tests do not have.
    const unpinned = 'stack.add_override("terraform.required_providers.kubernetes.version", "2.38.0")\napp.synth()';
    project.write('main.py', program.replace('app.synth()', unpinned));
    await deploysPullSecret(project);
  });
});
