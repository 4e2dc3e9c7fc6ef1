import { App, ref, TerraformStack, Token } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { GeneratedSecret, SecretDestination } from 'cdktf-secrets/stores';
import { VaultProvider } from '../../../examples/providers';
import { suite } from '../../support/tools';
import { documentedPolicy, VaultServer } from '../../support/vault';
import { Workspace } from '../../support/workspace';
import { apply, deliver, PASSWORD, workspacesFor } from './helpers';

const MARKER = 'vault-marker-7d1f0c';

suite('Vault as a source', ['tools'], () => {
  let vault: VaultServer;

  beforeAll(async () => {
    vault = await VaultServer.start();
    await vault.api('POST', 'sys/mounts/old', { type: 'kv', options: { version: '1' } });
  });

  const field = (path: string, name = 'password') => SecretValue.vault({ mount: 'secret', path, field: name });

  test('delivers fields exactly, follows rotations, and stays with the version that was planned', async () => {
    const odd = `${MARKER} "a,b" {x} \\n \${y} %{z} <é>\r\n\n`;
    const fields = (password: string) => ({
      password,
      'a.b "c"': odd,
      port: 5432,
      on: true,
      tls: { key: 'nested' },
      hosts: ['a', 1],
    });
    await vault.put('secret/apps/db', fields(`${MARKER}-1`));
    await vault.api('POST', 'sys/mounts/teams/kv', { type: 'kv-v2' });
    await vault.api('POST', 'teams/kv/data/db', { data: { password: 'other mount' } });
    await vault.allow('reader', { 'teams/kv/data/db': ['read'], 'teams/kv/metadata/db': ['read'] });

    const workspace = new Workspace().synth((stack) => {
      vault.provider(stack);
      const providers = [vault.provider(stack, 'team', 'reader')];
      deliver(stack, 'out', {
        current: field('apps/db'),
        pinned: SecretValue.vault({ mount: 'secret', path: 'apps/db', field: 'password', version: 1 }),
        odd: field('apps/db', 'a.b "c"'),
        text: SecretValue.parse('db:ref+vault://secret/apps/db#/port+/ref+vault://secret/data/apps/db/on+?${x}'),
        nested: SecretValue.parse('ref+vault://secret/apps/db#/tls/key'),
        deeper: field('apps/db', 'tls').jsonField('key'),
        object: field('apps/db', 'tls'),
        list: field('apps/db', 'hosts'),
        aliased: SecretValue.parse('ref+vault://teams/kv/db#/password', { providers, vaultMounts: ['teams/kv'] }),
      });
    });
    const expected = {
      pinned: `${MARKER}-1`,
      odd,
      text: 'db:5432/true?${x}',
      nested: 'nested',
      deeper: 'nested',
      object: '{"key":"nested"}',
      list: '["a",1]',
      aliased: 'other mount',
    };
    await workspace.deploy();
    expect(await vault.get('secret/out')).toEqual({ ...expected, current: `${MARKER}-1` });

    await vault.put('secret/apps/db', fields(`${MARKER}-2`));
    await workspace.plan();
    await vault.put('secret/apps/db', fields(`${MARKER}-3`));
    await workspace.applySaved();
    expect(await vault.get('secret/out')).toEqual({ ...expected, current: `${MARKER}-2` });
    await apply(workspace);
    expect(await vault.get('secret/out')).toEqual({ ...expected, current: `${MARKER}-3` });

    // Made again, the secret has the same version number with another value.
    await vault.api('DELETE', 'teams/kv/metadata/db');
    await vault.api('POST', 'teams/kv/data/db', { data: { password: 'made again' } });
    await apply(workspace);
    expect((await vault.get('secret/out'))!.aliased).toBe('made again');
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test.each(['current', 'minimum', 'opentofu'] as const)(
    'reads KV version 1, and follows a pinned version that is made again, with the documented policy: %s',
    async (toolset) => {
      const path = `${toolset}/a #?%41`;
      const url = path.split('/').map(encodeURIComponent).join('/');
      const write = async (password: string) => {
        await vault.api('POST', `old/${url}`, { password });
        await vault.api('DELETE', `secret/metadata/${url}`);
        await vault.put(`secret/${url}`, { password });
      };
      await vault.allowExactly(
        toolset,
        documentedPolicy('stores.md').replaceAll('apps/db', path).replaceAll('kv1/', 'old/'),
      );
      const workspace = new Workspace({ toolset });
      const withRevision = (revision: number) =>
        workspace.synth((stack) => {
          stack.node.setContext('cdktf-secrets:trackPinnedVersions', true);
          vault.provider(stack);
          const provider = new VaultProvider(stack, 'own', { alias: 'own', address: vault.address, token: toolset });
          const secret = { mount: 'secret', path, field: 'password', provider };
          deliver(stack, `${toolset}/pinned`, { value: SecretValue.vault({ ...secret, version: 1 }) });
          deliver(stack, `${toolset}/old`, {
            value: SecretValue.vault({ ...secret, mount: 'old', kvVersion: 1, revision }),
          });
        });
      const delivered = () =>
        Promise.all(['pinned', 'old'].map(async (id) => (await vault.get(`secret/${toolset}/${id}`))!.value));

      await write(`${MARKER}-1`);
      await withRevision(1).deploy();
      expect(await delivered()).toEqual([`${MARKER}-1`, `${MARKER}-1`]);
      await write(`${MARKER}-2`);
      await apply(withRevision(2));
      expect(await delivered()).toEqual([`${MARKER}-2`, `${MARKER}-2`]);
      expect(workspace.leaks(MARKER)).toEqual([]);
    },
  );

  test.each(['current', 'opentofu'] as const)(
    'rewrites nothing while a resource behind the provider changes, and reads a mount that the apply makes: %s',
    async (toolset) => {
      await vault.put('secret/steady', { password: MARKER });
      const workspace = new Workspace({ toolset });
      const configure = (round: number) =>
        workspace.synth((stack) => {
          stack.node.setContext('cdktf-secrets:trackPinnedVersions', true);
          vault.provider(stack);
          const mount = `new-${toolset}`;
          const secret = { mount: '${vault_mount.new.path}', name: 'db', data_json: '{"password":"new"}' };
          stack.addOverride('resource.vault_mount.new', { path: mount, type: 'kv', options: { version: '2' } });
          stack.addOverride('resource.vault_kv_secret_v2.new', secret);
          const version = Token.asNumber(ref('vault_kv_secret_v2.new.metadata.version', stack));
          deliver(stack, `late-${toolset}`, {
            value: SecretValue.vault({ mount, path: 'db', field: 'password', version }),
          });

          stack.addOverride('resource.terraform_data.server.input', [vault.address, round]);
          const provider = vault.provider(stack, 'behind');
          provider.addOverride('address', '${terraform_data.server.input[0]}');
          const value = SecretValue.vault({ mount: 'secret', path: 'steady', field: 'password', provider });
          deliver(stack, `steady-${toolset}`, { value });
        });
      await apply(configure(1));
      expect(await vault.get(`secret/late-${toolset}`)).toEqual({ value: 'new' });
      const changes = Object.entries(await configure(2).plan()).filter(([address]) => !address.startsWith('data.'));
      expect(changes).toEqual([['terraform_data.server', 'update']]);
    },
  );

  test('names the secret and the field in each error, and shows no value', async () => {
    await vault.put('secret/faulty', { password: MARKER, empty: '', nothing: null });
    await vault.put('secret/deleted', { password: MARKER });
    await vault.api('DELETE', 'secret/data/deleted');
    const workspace = new Workspace().synth((stack) => {
      vault.provider(stack);
      deliver(stack, 'missing', { value: field('nowhere') });
      deliver(stack, 'version', { value: SecretValue.parse('ref+vault://secret/faulty?version=9#/password') });
      deliver(stack, 'field', { value: field('faulty', 'pasword') });
      deliver(stack, 'null', { value: field('faulty', 'nothing') });
      const engines = { v1: { mount: 'old' }, v2: { mount: 'secret', kvVersion: 1, revision: 1 } };
      for (const [id, engine] of Object.entries(engines)) {
        deliver(stack, id, { value: SecretValue.vault({ ...engine, path: 'elsewhere', field: 'password' }) });
      }
      deliver(stack, 'empty', { value: field('faulty', 'empty') });
      deliver(stack, 'json', { value: field('faulty').jsonField('inner') });
      deliver(stack, 'gone', { value: field('deleted') });
    });
    const output = await workspace.refused();
    for (const message of [
      'no secret found at "secret/metadata/nowhere"',
      /Unable to Read Resource from Vault with ephemeral\S*vault-secret-faulty/,
      "test/field: values['value'] needs the field pasword of the Vault secret secret/faulty, which has no such field",
      'needs the field nothing of the Vault secret secret/faulty, which has no such field, or holds null there.',
      'The Vault mount old is not KV version 2. To read version 1, add { kvVersion: 1, revision: 1 }',
      'The Vault mount secret is not KV version 1.',
      'must not be empty. Check that its source is set. It is the field empty of the Vault secret secret/faulty.',
      'needs the field inner of the field password of the Vault secret secret/faulty, which is not JSON.',
      'needs the Vault secret secret/deleted, whose version is deleted.',
    ]) {
      expect(output).toMatch(message);
    }
    expect(output).not.toContain('elsewhere');
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test('is read as often in a plan for 500 uses of a secret as for one', async () => {
    await vault.put('secret/counted', { password: MARKER });
    const readsInPlan = async (uses: number) => {
      const workspace = new Workspace().synth((stack) => {
        vault.provider(stack);
        // A SecretValue of its own for each use, in both spellings, in 10 constructs or 1.
        const value = (use: number) =>
          use % 2 ? field('counted') : SecretValue.parse('ref+vault://secret/counted#/password');
        const size = Math.min(uses, 50);
        for (let first = 0; first < uses; first += size) {
          const values = Array.from({ length: size }, (_, offset) => [`use${offset}`, value(first + offset)]);
          deliver(stack, `uses/${first}`, Object.fromEntries(values));
        }
      });
      const before = vault.reads('secret/counted');
      await workspace.plan();
      return vault.reads('secret/counted') - before;
    };
    // One for the version and one for the value.
    expect([await readsInPlan(1), await readsInPlan(500)]).toEqual([2, 2]);
  });

  test('serves two stacks with one SecretValue, be it read from the store or generated in the first', async () => {
    await vault.put('secret/shared', { password: MARKER });
    const app = new App();
    const stacks = [new TerraformStack(app, 'first'), new TerraformStack(app, 'second')];
    const destination = SecretDestination.vault({ mount: 'secret', path: 'made', field: 'password' });
    const values = {
      read: field('shared'),
      made: new GeneratedSecret(stacks[0]!, 'made', { destination, revision: 1 }).value,
    };
    for (const stack of stacks) {
      vault.provider(stack);
      deliver(stack, stack.node.id, values);
    }
    const workspaces = workspacesFor(stacks);
    const deployBoth = async () => {
      for (const workspace of workspaces) await apply(workspace);
      const { password: made } = (await vault.get('secret/made'))!;
      const expected = { read: MARKER, made };
      expect([await vault.get('secret/first'), await vault.get('secret/second')]).toEqual([expected, expected]);
      expect(workspaces.flatMap((workspace) => workspace.leaks(MARKER, made!))).toEqual([]);
      return made;
    };
    expect(await deployBoth()).toMatch(PASSWORD);
    await vault.put('secret/made', { password: 'rotated-by-someone-else' });
    expect(await deployBoth()).toBe('rotated-by-someone-else');
  });
});
