import { SecretFields, SecretValue } from 'cdktf-secrets';
import { PushSecret, SecretDestination } from 'cdktf-secrets/stores';
import { Cluster, kubectlDockerConfig } from '../../support/cluster';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { Workspace } from '../../support/workspace';
import { apply } from './helpers';

const MARKER = 'push-marker-52be9a';

suite('PushSecret and the examples', ['tools'], () => {
  let cluster: Cluster;
  let vault: VaultServer;

  beforeAll(async () => {
    [cluster, vault] = await Promise.all([Cluster.start({ 'deployer-token': 'deployer' }), VaultServer.start()]);
    await cluster.createNamespaces('staging', 'prod');
  });

  describe('to Vault and Kubernetes', () => {
    let workspace: Workspace;
    const settings = { source: 1, revision: 1, user: 'app' };

    const synth = (change: Partial<typeof settings>) => {
      const { source, revision, user } = Object.assign(settings, change);
      workspace.variables = { password: `${MARKER}/${source} "&\n` };
      return workspace.synth((stack) => {
        cluster.provider(stack);
        vault.provider(stack, undefined, 'deployer');
        const password = SecretValue.variable('password', { revision: source });
        const values = { user, password, url: SecretValue.concat('db://', user, ':', password.trimmed().urlEncoded()) };
        const destinations = {
          vault: SecretDestination.vault({ mount: 'secret', path: 'pushed' }),
          kubernetes: SecretDestination.kubernetes({ name: 'pushed', namespace: 'prod' }),
        };
        for (const [id, destination] of Object.entries(destinations)) {
          new PushSecret(stack, `to-${id}`, { destination, values, revision });
        }
      });
    };

    /** Lets the deployer read both entries, and write them or not. */
    async function allowWrites(allowed: boolean) {
      await vault.allow('deployer', { 'secret/*': allowed ? ['read', 'create', 'update'] : ['read'] });
      const rules = [
        { apiGroups: [''], resources: ['secrets'], verbs: allowed ? ['get', 'create', 'patch'] : ['get'] },
      ];
      const role = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'Role', metadata: { name: 'deployer' }, rules };
      await cluster.kubectl(['apply', '-n', 'prod', '-f', '-'], JSON.stringify(role));
    }

    async function expectCurrent() {
      const { user, source } = settings;
      const expected = {
        user,
        password: workspace.variables.password,
        url: `db://${user}:${MARKER}%2F${source}%20%22%26`,
      };
      expect(await vault.get('secret/pushed')).toEqual(expected);
      expect(await cluster.secretData('pushed', 'prod')).toEqual(expected);
    }

    test('writes a templated map, and again when a source or plain text changes', async () => {
      await allowWrites(true);
      await cluster.kubectl(['create', 'rolebinding', 'deployer', '-n', 'prod', '--role=deployer', '--user=deployer']);
      workspace = new Workspace({ env: { KUBE_TOKEN: 'deployer-token' } });
      await synth({}).deploy();
      await expectCurrent();
      for (const change of [{ source: 2 }, { user: 'other' }]) {
        await apply(synth(change));
        await expectCurrent();
      }
    });

    test('never reports a write that was refused as done', async () => {
      await allowWrites(false);
      const failure = await synth({ source: 3 }).refused('apply');
      expect(failure).toContain('permission denied');
      expect(failure).toContain('cannot patch resource "secrets"');

      await allowWrites(true);
      const retry = await workspace.refused();
      expect(retry).toContain('test/to-vault: the last write to the Vault secret secret/pushed did not finish');
      expect(retry).toContain('the last write to the Kubernetes Secret prod/pushed did not finish');
      await apply(synth({ revision: 2 }));
      await expectCurrent();
    });

    test("stops at someone else's change, and writes over it when revision rises", async () => {
      await vault.put('secret/pushed', { password: 'theirs' });
      expect(await workspace.refused()).toContain('the Vault secret secret/pushed was changed outside Terraform');
      await apply(synth({ revision: 3 }));
      await expectCurrent();
    });

    test('writes an entry again that was removed', async () => {
      await vault.api('DELETE', 'secret/metadata/pushed');
      await cluster.kubectl(['delete', 'secret', 'pushed', '-n', 'prod']);
      await workspace.deploy();
      await expectCurrent();
      expect(workspace.leaks(MARKER)).toEqual([]);
    });
  });

  test('all fields of an entry are pushed and followed, and the plan says what changes and why', async () => {
    const workspace = new Workspace();
    const synth = (revision: number, user = 'user') =>
      workspace.synth((stack) => {
        cluster.provider(stack);
        vault.provider(stack);
        const valuesFrom = [SecretFields.vault({ mount: 'secret', path: 'whole' }).except('admin')];
        const destinations = {
          vault: SecretDestination.vault({ mount: 'secret', path: 'copy' }),
          kubernetes: SecretDestination.kubernetes({ name: 'copy', namespace: 'prod' }),
        };
        for (const [id, destination] of Object.entries(destinations)) {
          new PushSecret(stack, `to-${id}`, { destination, values: { [user]: 'app' }, valuesFrom, revision });
        }
      });
    const expectCopies = async (fields: object) => {
      expect(await vault.get('secret/copy')).toEqual(fields);
      expect(await cluster.secretData('copy', 'prod')).toEqual(fields);
    };

    await vault.put('secret/whole', { password: `${MARKER} "1"\n`, port: 5432, admin: MARKER });
    await apply(synth(1));
    await expectCopies({ user: 'app', password: `${MARKER} "1"\n`, port: '5432' });

    await vault.put('secret/whole', { password: `${MARKER}-2`, hosts: ['a'] });
    const plan = (await apply(synth(2, 'login'))).replace(/ +/g, ' ');
    await expectCopies({ login: 'app', password: `${MARKER}-2`, hosts: '["a"]' });
    expect(plan).toMatch(/"Vault secret\/whole[^"]*version 1[^"]*" -> "Vault secret\/whole[^"]*version 2/);
    for (const line of ['"(revision)" = "1" -> "2"', '- user = "text ', '+ login = "text '])
      expect(plan).toContain(line);

    await vault.put('secret/whole', { login: MARKER });
    expect(await workspace.refused()).toContain("test/to-vault: valuesFrom[0] has 'login', and so has values.");
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  const newWorkspace = () => new Workspace({ env: { ...cluster.env, ...vault.env } });
  const example = (name: string) => newWorkspace().stackExample(name);

  test('the pull secret from Vault follows a rotation', async () => {
    const workspace = example('vault-pull-secret');
    for (const password of [`${MARKER}-old`, `${MARKER}-new`]) {
      await vault.put('secret/ci/ghcr', { token: password });
      await apply(workspace);
      const expected = await kubectlDockerConfig(cluster, { server: 'ghcr.io', username: 'ci', password });
      for (const namespace of ['staging', 'prod']) {
        expect(await cluster.secretData('ghcr', namespace)).toEqual({ '.dockerconfigjson': expected });
      }
    }
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test('the generated password reaches the cluster and the pushed URL', async () => {
    await apply(example('generated-password'));
    const { password } = (await vault.get('secret/orders/db'))!;
    expect(password).toMatch(/^[\w.!-]{32}$/);
    expect(await cluster.secretData('orders-db', 'prod')).toEqual({ user: 'orders', password });
    expect(decodeURIComponent(new URL((await vault.get('secret/reporting/orders'))!.url!).password)).toBe(password);
  });

  test("the module's example hands each new password to its Secret", async () => {
    const workspace = newWorkspace().moduleExample('generated-secret');
    const passwords = new Set<string>();
    for (const revision of ['1', '2']) {
      workspace.variables = { password_revision: revision };
      await apply(workspace);
      const stored = await vault.get('secret/db');
      expect(await cluster.secretData('db', 'prod')).toEqual(stored);
      passwords.add(stored!.password!);
    }
    expect(passwords.size).toBe(2);
    expect(workspace.leaks(...passwords)).toEqual([]);
  });
});
