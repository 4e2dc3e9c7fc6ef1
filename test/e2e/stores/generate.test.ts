import type { TerraformStack } from 'cdktf';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { GeneratedSecret, Generator, SecretDestination, type GeneratedSecretProps } from 'cdktf-secrets/stores';
import { Cluster, decoded } from '../../support/cluster';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { Workspace } from '../../support/workspace';
import { addressOf, refusedPlan } from './generated-stores';
import { apply, moduleCall, PASSWORD } from './helpers';

suite('GeneratedSecret', ['tools'], () => {
  let cluster: Cluster;
  let vault: VaultServer;

  beforeAll(async () => {
    [cluster, vault] = await Promise.all([Cluster.start(), VaultServer.start()]);
    await cluster.createNamespaces('a', 'b', 'frozen');
  });

  const at = (path: string, field = 'password') => SecretDestination.vault({ mount: 'secret', path, field });
  const allow = (...capabilities: string[]) =>
    vault.allow('deployer', { 'secret/data/db': capabilities, 'secret/metadata/db': ['read', 'update'] });
  const ALL = ['create', 'read', 'update', 'delete'];

  describe('through its life in Vault', () => {
    let workspace: Workspace;
    let props: GeneratedSecretProps = { destination: at('db'), revision: 1 };
    let consumer = { namespaces: ['a'], user: 'app' };
    const seen: string[] = [];

    const synth = (change: Partial<GeneratedSecretProps> = {}, id = 'db') =>
      workspace.synth((stack) => {
        cluster.provider(stack);
        vault.provider(stack, undefined, 'deployer');
        const { value: password } = new GeneratedSecret(stack, id, { ...props, ...change });
        const { namespaces, user } = consumer;
        new KubernetesSecret(stack, 'consumer', { name: 'db', namespaces, data: { user, password } });
        // Its create_before_destroy spreads to all that it depends on.
        new KubernetesSecret(stack, 'frozen', {
          name: 'db',
          namespaces: ['frozen'],
          immutable: true,
          data: { password },
        });
      });
    const raise = (change: Partial<GeneratedSecretProps> = {}) => {
      props = { ...props, ...change, revision: props.revision + 1 };
      return synth();
    };

    /** The password in the store, after checking that every consumer has the same. */
    async function agreed() {
      const { password } = (await vault.get('secret/db'))!;
      for (const namespace of consumer.namespaces) {
        expect(await cluster.secretData('db', namespace)).toEqual({ user: consumer.user, password });
      }
      expect((await cluster.list('secret', 'frozen')).map(decoded)).toEqual([{ password }]);
      return password!;
    }

    async function expectNewPassword(pattern = PASSWORD) {
      const password = await agreed();
      expect(password).toMatch(pattern);
      expect(seen).not.toContain(password);
      seen.push(password);
    }

    test('is generated, stored and consumed in one apply, and the next plan is empty', async () => {
      await allow(...ALL);
      workspace = new Workspace();
      await synth().deploy();
      await expectNewPassword();
    });

    test('survives a changed consumer, a new namespace, and an apply in which a consumer fails', async () => {
      const version = await vault.version('secret/db');
      consumer = { namespaces: ['a'], user: 'other' };
      await apply(synth());
      consumer.namespaces.push('b', 'later');
      expect(await synth().refused('apply')).toContain('namespaces "later" not found');
      await cluster.createNamespaces('later');
      await apply(workspace, '-refresh=false');
      expect(await agreed()).toBe(seen.at(-1));
      expect(await vault.version('secret/db')).toBe(version);
    });

    test('refuses a changed generator or destination alone', async () => {
      const output = await synth({ generator: Generator.uuid(), destination: at('db', 'other') }).refused();
      expect(output).toContain('test/db: the generator changed, which needs a new value. Raise revision');
      expect(output).toContain('test/db: the destination changed');
    });

    test('makes a new value, with the new generator, when revision rises', async () => {
      await raise({ generator: Generator.password({ length: 20, uppercase: false, symbols: '-_' }) }).deploy();
      await expectNewPassword(/^(?=.*[a-z])(?=.*\d)(?=.*[-_])[a-z\d_-]{20}$/);
    });

    test('refuses a revision that was lowered, as by a revert', async () => {
      const output = await synth({ revision: 1, generator: undefined }).refused();
      expect(output).toContain('test/db: revision was lowered');
      expect(output).not.toContain('is gone');

      const { name } = workspace.state().resources.find(({ name }: any) => name.startsWith('consumer_in-a'));
      const targeted = await workspace.terraform('plan', `-target=kubernetes_secret_v1.${name}`);
      expect(targeted).toMatchObject({ code: 1, output: expect.stringContaining('revision was lowered') });
    });

    test('refuses -replace of its entry, which for an immutable Secret would delete the new value', async () => {
      const flag = `-replace=${addressOf(workspace, 'db', 'entry')}`;
      const output = await refusedPlan(synth({ revision: props.revision + 1, overwrite: true }), flag);
      expect(output).toContain('test/db: this plan would replace the Vault secret secret/db');
    });

    test('refuses a new construct ID, which would delete the entry and make it again', async () => {
      const output = await synth({ overwrite: true }, 'renamed').refused();
      expect(output).toContain('test/renamed: the Vault secret secret/db belongs to the construct db');
    });

    test('never reports a rotation that the store refused as done', async () => {
      await allow('read');
      expect(await raise({ generator: undefined }).refused('apply')).toContain('permission denied');
      await allow(...ALL);
      expect(await workspace.refused()).toContain('the last write to the Vault secret secret/db did not finish');
      expect(await agreed()).toBe(seen.at(-1));
      await apply(raise());
      await expectNewPassword();
    });

    test('hands a value that someone else wrote to the consumers, and leaves it in the store', async () => {
      await vault.put('secret/db', { password: 'rotated-by-someone-else' });
      await apply(workspace);
      await expectNewPassword(/^rotated-by-someone-else$/);
    });

    test('does not make a new value for an entry that was deleted, until revision rises', async () => {
      await vault.api('DELETE', 'secret/data/db');
      expect(await workspace.refused()).toContain('secret/db, which has lost its generated value');
      await vault.api('DELETE', 'secret/metadata/db');
      expect(await workspace.refused()).toContain('test/db: the Vault secret secret/db is gone or would be replaced');
      await apply(raise());
      await expectNewPassword();
    });

    test('is kept from destroy by protect, and can be undeleted after a destroy without it', async () => {
      expect(await synth({ protect: true }).refused('destroy')).toContain('lifecycle.prevent_destroy');
      expect(await agreed()).toBe(seen.at(-1));
      await synth().succeed('destroy', '-auto-approve');
      expect(await vault.get('secret/db')).toBeUndefined();
      await vault.api('POST', 'secret/undelete/db', { versions: [await vault.version('secret/db')] });
      expect(await vault.get('secret/db')).toEqual({ password: seen.at(-1) });
    });

    test('was never in synth output, plan, state or console output', () => {
      expect(seen).toHaveLength(5);
      expect(workspace.leaks(...seen)).toEqual([]);
    });
  });

  test("leaves someone else's entry alone until it is told to overwrite", async () => {
    await vault.put('secret/theirs', { password: 'theirs' });
    const workspace = new Workspace();
    const synth = (overwrite: boolean) =>
      workspace.synth((stack) => {
        vault.provider(stack);
        new GeneratedSecret(stack, 'db', { destination: at('theirs'), revision: 1, overwrite });
      });
    expect(await synth(false).refused('apply')).toContain('check-and-set');
    expect(await vault.version('secret/theirs')).toBe(1);

    await apply(synth(true));
    expect((await vault.get('secret/theirs'))!.password).toMatch(PASSWORD);
    expect(await synth(false).plan()).toEqual({});
  });

  test('as construct and module, keeps its value in a Kubernetes Secret when labels change, and orders and rolls what uses it', async () => {
    const workspace = new Workspace();
    const call = (revision: number, team: string) => {
      const made = moduleCall('generated-secret/kubernetes', {
        name: 'made',
        namespace: 'b',
        key: 'id',
        labels: { team },
        revision,
      });
      workspace.write('module.tf.json', JSON.stringify({ module: { made } }));
    };
    const build = (revision: number, team: string) => (stack: TerraformStack) => {
      call(revision, team);
      cluster.provider(stack);
      const destination = SecretDestination.kubernetes({ name: 'made', namespace: 'a', key: 'id', labels: { team } });
      const { name, podAnnotations } = new GeneratedSecret(stack, 'id', { destination, revision }).kubernetesSecret;
      new KubernetesSecret(stack, 'user', { name: 'user', annotations: podAnnotations, data: { name } });
    };
    const observe = async () => ({
      id: (await cluster.secretData('made', 'a')).id!,
      module: (await cluster.secretData('made', 'b')).id!,
      roll: (await cluster.get('secret', 'user')).metadata.annotations['cdktf-secrets/made'],
    });

    await apply(workspace.synth(build(1, 'x')));
    const first = await observe();
    expect(first).toEqual({
      id: expect.stringMatching(PASSWORD),
      module: expect.stringMatching(PASSWORD),
      roll: expect.stringMatching(/^\d+$/),
    });
    expect(await cluster.secretData('user')).toEqual({ name: 'made' });
    const user = workspace.state().resources.find(({ name }: any) => name.startsWith('user_'));
    expect(user.instances[0].dependencies).toContainEqual(expect.stringMatching(/^kubernetes_secret_v1\.id_entry/));

    await apply(workspace.synth(build(1, 'y')));
    expect((await cluster.get('secret', 'made', 'a')).metadata.labels).toEqual({ team: 'y' });
    expect(await observe()).toEqual(first);

    await workspace.synth(build(2, 'y')).deploy();
    const second = await observe();
    for (const value of Object.values(first)) expect(Object.values(second)).not.toContain(value);
    expect(workspace.leaks(first.id, second.id, first.module, second.module)).toEqual([]);
  });
});
