import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TerraformIterator, TerraformOutput, type TerraformStack } from 'cdktf';
import { SecretValue, WriteOnlyArgument } from 'cdktf-secrets';
import { PostgresqlProvider, Role } from '../../../examples/providers';
import { bareResource } from '../../support/bare-resource';
import { Postgres } from '../../support/postgres';
import { scratch } from '../../support/process';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { Workspace } from '../../support/workspace';

suite('WriteOnlyArgument', ['tools'], () => {
  let vault: VaultServer, postgres: Postgres;
  beforeAll(async () => void ([vault, postgres] = await Promise.all([VaultServer.start(), Postgres.start()])));
  const workspaceFor = () => new Workspace({ env: postgres.env });
  const providers = (stack: TerraformStack) => {
    vault.provider(stack);
    const admin = SecretValue.variable('admin', { revision: 1 });
    new PostgresqlProvider(stack, 'pg', { password: admin.asEphemeral(stack) });
  };

  test.each(['json', 'hcl'] as const)('reaches every kind of argument as %s', async (format) => {
    const workspace = workspaceFor();
    const roles = ['counted0', 'counted1', 'each-a', 'each-b', 'vault'].map((name) => `${format}-${name}`);
    const deploy = async (password: string, revision: number, keyRevision = 1) => {
      workspace.variables = { admin: postgres.adminPassword, password, key: 'client-key-marker' };
      const build = (stack: TerraformStack) => {
        providers(stack);
        const value = SecretValue.variable('password', { revision });
        const set = (id: string, resource: any, argument: string, more = {}) =>
          new WriteOnlyArgument(stack, `set-${id}`, { resource, argument, value, ...more });

        const counted = new Role(stack, 'counted', { name: `${format}-counted\${count.index}`, login: true, count: 2 });
        const forEach = TerraformIterator.fromList(['a', 'b']);
        const each = new Role(stack, 'each', { name: `${format}-each-${forEach.key}`, login: true, forEach });
        set('counted', counted, 'password_wo');
        set('each', each, 'password_wo');

        // Vault logs in with what it is given, so this fails unless the role has the password first.
        const accepted = set('vault', new Role(stack, 'vault-role', { name: roles[4]!, login: true }), 'password_wo');
        const mount = bareResource(stack, 'mount', 'vault_mount', { path: `db-${format}`, type: 'database' });
        const connection = bareResource(stack, 'connection', 'vault_database_secret_backend_connection', {
          backend: mount.getStringAttribute('path'),
          name: 'db',
          postgresql: {
            username: roles[4],
            connection_url: `postgres://{{username}}:{{password}}@127.0.0.1:${postgres.port}/postgres?sslmode=disable`,
          },
        });
        set('nested', connection, 'postgresql.password_wo', { value: accepted.value });

        const consul = bareResource(stack, 'consul', 'vault_consul_secret_backend', {
          path: `consul-${format}`,
          address: '127.0.0.1:1',
          client_key_wo_version: 1,
        });
        set('token', consul, 'token_wo');
        const key = SecretValue.variable('key', { revision: keyRevision });
        set('key', consul, 'client_key_wo', { value: key, versionArgument: 'token_wo_version' });

        const entry = { mount: 'secret', name: format, data_json_wo_version: 1 };
        const json = SecretValue.concat('{"p":"', value.urlEncoded(), '"}');
        set('replaced', bareResource(stack, 'entry', 'vault_kv_secret_v2', entry), 'data_json_wo', {
          value: json,
          replace: true,
        });
      };
      const changes = await workspace.synth(build, format).deploy();
      for (const role of roles) expect(await postgres.accepts(role, password)).toBe(true);
      expect(decodeURIComponent((await vault.get(`secret/${format}`))!.p!)).toBe(password);
      return Object.entries(changes).filter(([address]) => !address.startsWith('terraform_data'));
    };

    await deploy(`it's "password-marker-one" \${x} ü`, 1);
    expect(await deploy('password-marker-two', 2)).toHaveLength(8);
    expect(await deploy('password-marker-two', 2, 2)).toEqual([['vault_consul_secret_backend.consul', 'update']]);
    expect(
      workspace.leaks('password-marker-one', 'password-marker-two', 'client-key-marker', postgres.adminPassword),
    ).toEqual([]);
  });

  test('is refused, and stores nothing, where Terraform would store the value', async () => {
    const file = join(scratch(), 'password');
    writeFileSync(file, 'in-file-marker');
    const workspace = workspaceFor().synth((stack) => {
      providers(stack);
      const value = SecretValue.file(file, { revision: 1 });
      const resource = new Role(stack, 'role', { name: 'stored' });
      new WriteOnlyArgument(stack, 'set', {
        resource,
        argument: 'password',
        versionArgument: 'connection_limit',
        value,
      });
      new TerraformOutput(stack, 'out', { value: value.asEphemeral(stack), sensitive: true });
    });
    workspace.variables = { admin: postgres.adminPassword };
    const refusal = await workspace.refused('apply');
    expect(refusal).toContain('Invalid use of ephemeral value');
    expect(refusal).toContain('Ephemeral value not allowed');
    expect(workspace.leaks('in-file-marker')).toEqual([]);
  });

  test.each([
    ['a backslash', { password: 'back\\slash-marker' }, 'test/set: value must not hold a backslash'],
    ['an empty value', { password: '' }, 'test/set: value must not be empty'],
    ["a provider's empty setting", { admin: '' }, 'test: the value of asEphemeral must not be empty'],
  ])('refuses %s at plan, with one error', async (_, variables, message) => {
    const workspace = workspaceFor().synth((stack) => {
      providers(stack);
      const value = SecretValue.variable('password', { revision: 1 });
      new WriteOnlyArgument(stack, 'set', {
        resource: new Role(stack, 'role', { name: 'r' }),
        argument: 'password_wo',
        value,
      });
    });
    workspace.variables = { admin: postgres.adminPassword, password: 'fine', ...variables };
    const refusal = await workspace.refused();
    expect(refusal).toContain(message);
    expect(refusal.match(/Error:/g)).toHaveLength(1);
    expect(workspace.leaks('slash-marker')).toEqual([]);
  });

  test('guards the first update of a resource that was there before, and a raised revision repairs it', async () => {
    const workspace = workspaceFor();
    workspace.variables = { admin: postgres.adminPassword, password: 'late-marker' };
    const configure = (revision?: number) =>
      workspace.synth((stack) => {
        providers(stack);
        const resource = new Role(stack, 'role', { name: 'late', login: true });
        const value = SecretValue.variable('password', { revision: 1 });
        if (revision) new WriteOnlyArgument(stack, 'set', { resource, argument: 'password_wo', value, revision });
      });
    await configure().deploy();
    await postgres.whileRefusing(() => configure(1).refused('apply'));
    expect(await workspace.refused()).toContain('test/role: password_wo may still have its old value');
    await configure(2).deploy();
    expect(await postgres.accepts('late', 'late-marker')).toBe(true);
  });
});
