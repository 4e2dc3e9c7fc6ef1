import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { App, LocalBackend, TerraformStack } from 'cdktf';
import { SecretValue, WriteOnlyArgument } from 'cdktf-secrets';
import { PushSecret, SecretDestination } from 'cdktf-secrets/stores';
import { PostgresqlProvider, Role } from '../../../examples/providers';
import { Postgres } from '../../support/postgres';
import { scratch } from '../../support/process';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { Workspace } from '../../support/workspace';

suite('the value of a WriteOnlyArgument in another stack', ['tools'], () => {
  test('waits until the first stack has set it', async () => {
    const [vault, postgres] = await Promise.all([VaultServer.start(), Postgres.start()]);
    const outdir = scratch();
    const app = new App({ outdir });
    const [database, consumer] = ['database', 'consumer'].map((id) => {
      const workspace = new Workspace({ env: { ...postgres.env, PGPASSWORD: postgres.adminPassword } });
      const stack = new TerraformStack(app, id);
      new LocalBackend(stack, { path: join(workspace.dir, 'terraform.tfstate') });
      vault.provider(stack);
      return { stack, workspace };
    });
    new PostgresqlProvider(database!.stack, 'pg');
    const { value } = new WriteOnlyArgument(database!.stack, 'set', {
      resource: new Role(database!.stack, 'role', { name: 'app', login: true }),
      argument: 'password_wo',
      value: SecretValue.vault({ mount: 'secret', path: 'db', field: 'password' }),
    });
    const destination = SecretDestination.vault({ mount: 'secret', path: 'copy', field: 'password' });
    new PushSecret(consumer!.stack, 'copy', { destination, value });
    app.synth();
    const [first, second] = [database!, consumer!].map(({ stack, workspace }) =>
      workspace.write('cdk.tf.json', readFileSync(join(outdir, 'stacks', stack.node.id, 'cdk.tf.json'))),
    );
    const applyBoth = async (password: string) => {
      for (const workspace of [first!, second!]) await workspace.succeed('apply', '-auto-approve');
      expect(await vault.get('secret/copy')).toEqual({ password });
      expect(await postgres.accepts('app', password)).toBe(true);
    };

    await vault.put('secret/db', { password: 'stack-marker-one' });
    await applyBoth('stack-marker-one');
    await vault.put('secret/db', { password: 'stack-marker-two' });
    await first!.succeed('apply', '-refresh-only', '-auto-approve');
    expect(await second!.refused()).toContain('Deploy database first.');
    await postgres.whileRefusing(() => first!.refused('apply'));
    expect(await second!.refused()).toContain('Deploy database first.');
    await first!.succeed('apply', '-auto-approve', /-replace=\S+/.exec(await first!.refused())![0]);
    await applyBoth('stack-marker-two');
    expect([first!, second!].flatMap((workspace) => workspace.leaks('stack-marker'))).toEqual([]);
  });
});
