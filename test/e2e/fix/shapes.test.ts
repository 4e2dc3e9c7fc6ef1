import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { copyOfEcho, echoed } from '../../helm/echo';
import { Cluster, decoded } from '../../support/cluster';
import { Postgres } from '../../support/postgres';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { HandWritten } from './support';

suite('fix, through locals, templates, count, for_each and modules', ['tools'], () => {
  let cluster: Cluster, vault: VaultServer, postgres: Postgres, workspace: HandWritten;
  let before: Record<string, any>, refusal: string;

  /** All that is delivered. The chart writes its values into a Secret. */
  async function delivered(): Promise<Record<string, any>> {
    const secrets = (await Promise.all(['default', 'one', 'two'].map((one) => cluster.list('secret', one)))).flat();
    const entries = ['orders', 'copy', 'file', 'tenants/red', 'tenants/blue'];
    return Object.fromEntries([
      ...secrets
        .filter(({ type }) => !type.startsWith('helm'))
        .map((one) => [`${one.metadata.namespace}/${one.metadata.name}`, decoded(one)]),
      ...(await Promise.all(entries.map(async (name) => [name, await vault.get(`secret/${name}`)]))),
    ]);
  }

  async function putAll(edition: string) {
    await vault.put('secret/db', { password: `${edition}-marker-db` });
    await vault.put('secret/registry', { token: `${edition}-marker-registry "\\\n` });
    await vault.put('secret/teams/a', { token: `${edition}-marker-team-a` });
    await vault.put('secret/teams/b', { token: `${edition}-marker-team-b` });
  }

  beforeAll(async () => {
    [cluster, vault, postgres] = await Promise.all([Cluster.start(), VaultServer.start(), Postgres.start()]);
    workspace = new HandWritten({ ...cluster.env, ...vault.env, ...postgres.env, PGPASSWORD: postgres.adminPassword });
    cpSync(join(__dirname, 'fixtures', 'shapes'), workspace.dir, { recursive: true });
    copyOfEcho(join(workspace.dir, 'chart'));
    workspace.write('files/api.key', 'first-marker-file\n');
    workspace.variables = {
      password: 'first-marker-variable a,b\\c {"é"}\n',
      role_password: 'first-marker-role',
      namespaces: '["one", "two"]',
    };
    await cluster.createNamespaces('one', 'two');
    await vault.api('POST', 'sys/mounts/old', { type: 'kv' });
    await vault.api('POST', 'old/legacy', { password: 'first-marker-legacy' });
    await putAll('first');
    await workspace.succeed('apply', '-auto-approve');
    before = await delivered();
    const summary = await workspace.fix();
    refusal = await workspace.refused();
    await workspace.applyAsPrinted(summary);
  });

  test('a plan without the printed -replace is refused', () => {
    expect(refusal).toContain('kubernetes_secret.db still has its old data in state');
  });

  test('every destination has the same bytes, but for the corrected mistakes', async () => {
    const config = { auths: { 'ghcr.io': { password: 'first-marker-role', username: 'ci' } } };
    expect(await delivered()).toEqual({
      ...before,
      'default/mistaken': { '.dockerconfigjson': JSON.stringify(config) },
      'default/unsent': { password: workspace.variables.password },
    });
    expect(await postgres.accepts('orders', before.orders.password)).toBe(true);
    expect(await postgres.accepts('variable', 'app-first-marker-role')).toBe(true);
    expect(await postgres.accepts('file', 'first-marker-file')).toBe(true);
  });

  test('state holds none of them, and the next plan is empty', async () => {
    expect(workspace.holders('first-marker-', before.orders.password, before['tenants/red'].password)).toEqual([]);
    expect(await workspace.plan()).toEqual({});
  });

  test('the code is formatted, passes check --strict, and needs no second run', () => workspace.expectClean());

  test('rotations in the store land by themselves, as do a plain edit and an upgrade of a release', async () => {
    await putAll('second');
    workspace.edit('kubernetes.tf', '5432', '6432');
    workspace.edit(
      'file.tf',
      'name  = "file-release"',
      'name  = "file-release"\n  set   = [{ name = "x", value = "y" }]',
    );
    await workspace.succeed('apply', '-auto-approve');
    const after = await delivered();
    const expected = JSON.stringify(before)
      .replace(/first-marker-(db|registry|team)/g, 'second-marker-$1')
      .replace('"5432"', '"6432"');
    const isEdited = (name: string) => /^default\/(mistaken|unsent|file-release)$/.test(name);
    expect(after).toMatchObject(
      Object.fromEntries(Object.entries(JSON.parse(expected)).filter(([name]) => !isEdited(name))),
    );
    expect(await echoed(cluster, 'file-release')).toEqual({ x: 'y', apiKey: 'first-marker-file' });
    expect(await postgres.accepts('vault', 'app-second-marker-db')).toBe(true);
    expect(workspace.holders('second-marker-')).toEqual([]);
  });
});
