import { join } from 'node:path';
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { TerraformVariable } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { HelmRelease } from 'cdktf-secrets/helm';
import { copyOfEcho, echoed, edit, helm } from '../../helm/echo';
import { Cluster } from '../../support/cluster';
import { suite } from '../../support/tools';
import type { Toolset } from '../../support/toolsets';
import { Workspace } from '../../support/workspace';
import { secretVariables } from '../parity/root-module';
import { stateOf } from '../stores/generated-stores';
import { chartRepository } from './chart-repository';

const MARKER = 'MARKER-helm-module-Zq8x';
const REPAIR = '-replace=module.app.terraform_data.revision';

suite('the module helm-release', ['tools'], () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await Cluster.start();
  });

  function rootModule(toolset: Toolset, name: string, provider = '') {
    const workspace = new Workspace({ toolset, env: cluster.env });
    workspace.variables = { word: MARKER };
    copyOfEcho(join(workspace.dir, 'chart'));
    const call = `module "app" {
      source      = "./modules/helm-release"
      name        = "${name}"
      chart       = "./chart"
      values_yaml = ["db: {user: app, url: replaced}"]
      values      = { db = { url = "db://{{secret:word}}@host" }, hosts = toset(["{{secret:word}}"]) }
      secrets     = { word = var.word }
      revision    = 1
    }`;
    return workspace.write('main.tf', `${secretVariables('word')}${provider}\n${call}\n`);
  }

  test.each<Toolset>(['minimum', 'opentofu'])('keeps its secrets through edits and drift on %s', async (toolset) => {
    const workspace = rootModule(toolset, toolset);
    const chart = join(workspace.dir, 'chart');
    const apply = async (...args: string[]) => {
      await workspace.succeed('apply', '-auto-approve', ...args);
      expect(await echoed(cluster, toolset)).toEqual({
        db: { user: 'app', url: `db://${MARKER}@host` },
        hosts: [MARKER],
      });
    };
    await apply();
    edit(join(chart, 'templates/echo.yaml'), 'first', 'second');
    edit(join(chart, 'Chart.yaml'), '1.0.0', '1.1.0');
    await apply();
    expect((await cluster.get('secret', toolset)).metadata.labels.edition).toBe('second');

    await helm(cluster, 'rollback', toolset, '1');
    expect(await workspace.refused()).toContain(`The release ${toolset} would be upgraded without its secrets`);
    await apply(REPAIR);
    await helm(cluster, 'upgrade', toolset, chart, '--reset-values');
    expect(await workspace.refused()).toContain(`The release ${toolset} was changed outside Terraform`);
    await apply(REPAIR);

    edit(join(chart, 'templates/echo.yaml'), '\n', '\r\n');
    workspace.write('chart/.DS_Store', Buffer.from([0, 255]));
    expect(await workspace.plan()).toEqual({});
    workspace.write('chart/logo.png', Buffer.from([0, 255]));
    expect(await workspace.plan()).toHaveProperty(['module.app.helm_release.this'], 'update');
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test('loses its secrets to a clock that is behind, and gets them back with a new revision', async () => {
    const workspace = rootModule('current', 'clock');
    await workspace.succeed('apply', '-auto-approve');
    const delivered = await echoed(cluster, 'clock');
    expect(delivered.hosts).toEqual([MARKER]);

    // As if the last apply had come from a machine that is a thousand years ahead.
    const state = stateOf(workspace);
    state.restore(state.copy().replace(/\b2(\d{13}\b|\d{3}-\d\d-\d\dT)/g, '3$1'));
    expect(await workspace.plan()).toEqual({});
    edit(join(workspace.dir, 'chart/Chart.yaml'), '1.0.0', '1.1.0');
    await workspace.succeed('apply', '-auto-approve');
    expect(JSON.stringify(await echoed(cluster, 'clock'))).not.toContain(MARKER);

    edit(join(workspace.dir, 'main.tf'), 'revision    = 1', 'revision    = 2');
    await workspace.deploy();
    expect(await echoed(cluster, 'clock')).toEqual(delivered);
  });

  test("takes an archive's URL and timeouts, as does the construct in HCL, which shows no digest of a token", async () => {
    const repository = await chartRepository(['echo'], ['1.0.0']);
    const chart = `${repository.url}/echo-1.0.0.tgz`;
    const call = `module "app" {
      source   = "./modules/helm-release"
      name     = "url-module"
      chart    = "${chart}"
      timeouts = { create = "5m" }
      values   = { word = "{{secret:word}}" }
      secrets  = { word = var.word }
      revision = 1
    }`;
    const workspace = new Workspace({ env: cluster.env }).write('main.tf', `${call}\n`).synth((stack) => {
      new HelmProvider(stack, 'helm');
      const word = SecretValue.fromToken(new TerraformVariable(stack, 'word', { sensitive: true }).stringValue);
      new HelmRelease(stack, 'app', { name: 'url-construct', chart, timeouts: { create: '5m' }, values: { word } });
    }, 'hcl');
    try {
      workspace.variables = { word: MARKER };
      await workspace.succeed('apply', '-auto-approve');
      for (const name of ['url-module', 'url-construct']) expect(await echoed(cluster, name)).toEqual({ word: MARKER });
      const releases = workspace.state().resources.filter(({ type }: any) => type === 'helm_release');
      expect(releases.map(({ instances }: any) => instances[0].attributes.timeouts.create)).toEqual(['5m', '5m']);

      workspace.variables = { word: 'other' };
      const plan = await workspace.succeed('plan');
      expect(plan).toMatch(/app_Delivery_\w+ must be replaced/);
      expect(plan).not.toMatch(/[0-9a-f]{64}/);
    } finally {
      await repository.stop();
    }
  });

  test('refuses a provider that stores the rendered objects', async () => {
    const workspace = rootModule('current', 'stored', 'provider "helm" { experiments = { manifest = true } }');
    expect(await workspace.refused('apply')).toContain('The release stored would have its secrets stored in state');
    expect(await cluster.get('secret', 'stored')).toBeUndefined();
  });
});
