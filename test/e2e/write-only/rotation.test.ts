import { Cluster } from '../../support/cluster';
import { Postgres } from '../../support/postgres';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { Workspace } from '../../support/workspace';

suite('a generated password on a PostgreSQL role and in a Secret', ['tools'], () => {
  let cluster: Cluster, vault: VaultServer, postgres: Postgres;
  beforeAll(async () => {
    [cluster, vault, postgres] = await Promise.all([Cluster.start(), VaultServer.start(), Postgres.start()]);
    await cluster.createNamespaces('prod');
    await vault.put('secret/postgres/admin', { password: postgres.adminPassword });
  });

  test.each([
    ['current', 'json'],
    ['opentofu', 'hcl'],
    ['minimum', 'modules'],
    ['opentofu', 'modules'],
  ] as const)('rotates, also past a refused update, with %s and %s', async (toolset, form) => {
    await vault.api('DELETE', 'secret/metadata/orders/db');
    await postgres.sql('drop role if exists orders');
    await cluster.kubectl(['delete', 'secret', 'orders-db', '--namespace=prod', '--ignore-not-found']);
    const workspace = new Workspace({ toolset, env: { ...cluster.env, ...vault.env, ...postgres.env } });
    if (form === 'modules') workspace.moduleExample('write-only-argument').env.PGPASSWORD = postgres.adminPassword;
    else workspace.stackExample('database-password', form);
    const loggedIn = async () => {
      const { username, password } = await cluster.secretData('orders-db', 'prod');
      expect(await postgres.accepts(username!, password!)).toBe(true);
      return password!;
    };

    // A creation that fails is simply retried.
    expect(await postgres.whileRefusing(() => workspace.refused('apply'))).toContain('permission denied');
    await workspace.deploy();
    const first = await loggedIn();

    workspace.variables = { password_revision: '2' };
    expect(await postgres.whileRefusing(() => workspace.refused('apply'))).toContain('permission denied');
    expect(await loggedIn()).toBe(first);
    const refusal = await workspace.refused('apply');
    expect(refusal.match(/Error:/g)).toHaveLength(1);
    expect(await loggedIn()).toBe(first);

    const [, flags] = /Send it again: terraform apply((?: -replace=\S+)+)/.exec(refusal)!;
    await workspace.succeed('apply', '-auto-approve', ...flags!.replaceAll("'", '').trim().split(' '));
    const second = await loggedIn();
    expect(second).toBe((await vault.get('secret/orders/db'))!.password);
    expect(await postgres.accepts('orders', first)).toBe(false);
    await workspace.succeed('plan', '-detailed-exitcode');

    await workspace.succeed('destroy', '-auto-approve');
    expect(await postgres.accepts('orders', second)).toBe(false);
    expect(workspace.leaks(first, second, postgres.adminPassword)).toEqual([]);
  });
});
