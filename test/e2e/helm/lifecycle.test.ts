import { join } from 'node:path';
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { SecretValue } from 'cdktf-secrets';
import { HelmRelease, type HelmReleaseProps } from 'cdktf-secrets/helm';
import { copyOfEcho, echoed, edit, helm } from '../../helm/echo';
import { Cluster } from '../../support/cluster';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { Workspace } from '../../support/workspace';
import { chartRepository, type ChartRepository } from './chart-repository';

const marker = (version: number) => `MARKER-version-${version}-Zq8x`;

// One release goes through its whole life, so each test starts where the one before ended.
suite('a release keeps its secrets', ['tools'], () => {
  let cluster: Cluster;
  let vault: VaultServer;
  let repository: ChartRepository;
  let workspace: Workspace;
  let props: Partial<HelmReleaseProps>;
  let version = 0;

  const rotate = () => vault.put('secret/db', { password: marker(++version) });
  const apply = () => workspace.succeed('apply', '-auto-approve');
  const history = async () => JSON.parse(await helm(cluster, 'history', 'app', '-o', 'json'));

  function change(more: Partial<HelmReleaseProps>, after?: (release: HelmRelease) => void) {
    props = { ...props, ...more };
    return workspace.synth((stack) => {
      new HelmProvider(stack, 'helm');
      vault.provider(stack);
      const password = SecretValue.vault({ mount: 'secret', path: 'db', field: 'password' });
      const values = { db: { password }, env: [{ name: 'P', value: password }], ...props.values };
      const release = new HelmRelease(stack, 'app', { name: 'app', chart: 'echo', ...props, values });
      after?.(release);
    });
  }

  async function expectSecrets(password = marker(version)) {
    expect(await echoed(cluster, 'app')).toEqual({
      db: { password },
      env: [{ name: 'P', value: password }],
      ...props.values,
    });
  }

  /** The plan must fail without touching the release. Gives the argument that its message names as the repair. */
  async function expectRefusal(message: string): Promise<string> {
    const before = await history();
    const output = await workspace.refused('apply');
    expect(output).toContain(`test/app: the release ${message}`);
    expect(output).not.toContain('Modifying...');
    expect(await history()).toEqual(before);
    return /terraform apply (-replace=[\w.-]+)/.exec(output)![1]!;
  }

  beforeAll(async () => {
    [cluster, vault, repository] = await Promise.all([
      Cluster.start(),
      VaultServer.start(),
      chartRepository(['echo'], ['1.0.0', '1.1.0']),
    ]);
    workspace = new Workspace({ env: { ...cluster.env, VAULT_MAX_RETRIES: '0' } });
    props = { repository: repository.url, version: '1.0.0' };
    await rotate();
  });
  afterAll(() => repository.stop());

  test('through a failed install and its retry', async () => {
    expect(await change({ values: { configMap: 'Not_A_Name' } }).refused('apply')).toContain('Not_A_Name');
    await change({ values: { replicas: 1 } }).deploy();
    await expectSecrets();
  });

  test('through a change of values', async () => {
    change({ values: { replicas: 2 } });
    await apply();
    await expectSecrets();
  });

  test('through a new version of the chart, which 1.1 does not pin', async () => {
    expect(await change({ version: '1.1' }).refused()).toContain('Planned version is different');
    change({ version: '1.1.0' });
    await apply();
    await expectSecrets();
    expect((await history()).at(-1).chart).toBe('echo-1.1.0');
  });

  test('through a change of another argument, made on the resource itself', async () => {
    change({}, (release) => (release.resource.timeout = 77));
    await apply();
    await expectSecrets();
    expect(JSON.stringify(workspace.state())).toContain('"timeout":77');
  });

  test('through a failed upgrade and a retry of the same configuration', async () => {
    await cluster.create({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'taken' } });
    expect(await change({ values: { configMap: 'taken' } }).refused('apply')).toContain('invalid ownership metadata');
    await cluster.kubectl(['delete', 'configmap', 'taken']);
    await apply();
    await expectSecrets();
  });

  test('through a rotation, and another between plan and apply', async () => {
    await rotate();
    await workspace.plan();
    await rotate();
    await workspace.applySaved();
    await expectSecrets(marker(version - 1));
    await workspace.deploy();
    await expectSecrets();
  });

  test('through a store that is down between plan and apply, with no repair', async () => {
    await rotate();
    await workspace.plan();
    expect(await vault.whileSealed(() => workspace.terraform('apply', 'tfplan'))).toMatchObject({ code: 1 });
    await apply();
    await expectSecrets();
  });

  test('after a rollback to another version of the chart, by refusing the upgrade and naming the repair', async () => {
    const old = (await history()).findLast(({ chart }: any) => chart === 'echo-1.0.0');
    await helm(cluster, 'rollback', 'app', String(old.revision));
    const repair = await expectRefusal('would be upgraded without its secrets');
    await workspace.succeed('apply', '-auto-approve', repair);
    await expectSecrets();
  });

  test('after an outside upgrade that leaves Terraform nothing to change, until the revision is raised', async () => {
    await helm(cluster, 'upgrade', 'app', repository.archive('echo', '1.1.0'), '--reset-values');
    expect(await echoed(cluster, 'app')).toEqual({});
    await expectRefusal('was changed outside Terraform');
    await expectRefusal('was changed outside Terraform');
    change({ revision: 2 });
    await apply();
    await expectSecrets();
  });

  test('after an outside upgrade that failed', async () => {
    const chart = repository.archive('echo', '1.1.0');
    await expect(helm(cluster, 'upgrade', 'app', chart, '--set=configMap=Not_A_Name')).rejects.toThrow('Not_A_Name');
    await expectRefusal('would be upgraded without its secrets');
  });

  test('after an outside uninstall, by installing it again', async () => {
    await helm(cluster, 'uninstall', 'app');
    await workspace.deploy();
    await expectSecrets();
  });

  test('through an edit of a local chart, but plans nothing for another checkout of it', async () => {
    const chart = copyOfEcho();
    change({ chart, repository: undefined, version: undefined });
    await apply();
    edit(join(chart, 'templates/echo.yaml'), 'first', 'second');
    change({});
    await apply();
    await expectSecrets();
    expect((await cluster.get('secret', 'app')).metadata.labels.edition).toBe('second');

    const checkout = copyOfEcho();
    edit(join(checkout, 'templates/echo.yaml'), 'first', 'second');
    edit(join(checkout, 'templates/echo.yaml'), '\n', '\r\n');
    expect(await change({ chart: checkout }).plan()).toEqual({});
  });

  test('with alwaysResend, by undoing an outside upgrade', async () => {
    change({ alwaysResend: true });
    await apply();
    await helm(cluster, 'upgrade', 'app', repository.archive('echo', '1.1.0'), '--reset-values');
    await apply();
    await expectSecrets();
  });

  test('until they are taken out, and a rollback then brings none into state', async () => {
    workspace.synth((stack) => {
      new HelmProvider(stack, 'helm');
      new HelmRelease(stack, 'app', { name: 'app', chart: props.chart! });
    });
    await apply();
    expect(await echoed(cluster, 'app')).toEqual({});
    await helm(cluster, 'rollback', 'app');
    await expectSecrets();
    await workspace.succeed('apply', '-auto-approve', '-refresh-only');
  });

  test('and gets them again when they are put back', async () => {
    await rotate();
    change({ alwaysResend: false });
    await apply();
    await expectSecrets();
  });

  test('and no version of them has been anywhere else', () => {
    expect(workspace.leaks(marker(1), marker(2), marker(3), marker(4), marker(5))).toEqual([]);
  });
});
