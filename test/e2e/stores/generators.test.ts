import { createPrivateKey, createPublicKey } from 'node:crypto';
import { TerraformOutput } from 'cdktf';
import { GeneratedSecret, Generator, KeyAlgorithm, SecretDestination } from 'cdktf-secrets/stores';
import { Cluster } from '../../support/cluster';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { Workspace } from '../../support/workspace';
import { stateOf } from './generated-stores';
import { apply, keyMarker, moduleCall, PASSWORD } from './helpers';

suite('keys, bytes, hashes and several fields', ['tools'], () => {
  let cluster: Cluster;
  let vault: VaultServer;

  beforeAll(async () => {
    [cluster, vault] = await Promise.all([Cluster.start(), VaultServer.start()]);
    await cluster.createNamespaces('prod');
    await vault.api('POST', 'sys/auth/userpass', { type: 'userpass' });
  });

  /** Vault's own login is the judge. */
  async function expectHashOf(password: string, hash: string) {
    await vault.api('POST', 'auth/userpass/users/admin', { password_hash: hash });
    expect((await vault.api('POST', 'auth/userpass/login/admin', { password })).auth.metadata.username).toBe('admin');
  }

  test.each([
    ['stack', 'current'],
    ['module', 'minimum'],
  ] as const)('the example as a %s on %s keeps its hash and key through an unrelated write', async (form, toolset) => {
    for (const name of ['login', 'ssh', 'ssh-public']) await vault.api('DELETE', `secret/metadata/dashboard/${name}`);
    const removeSecret = () => cluster.kubectl(['delete', 'secret', 'dashboard', '-n', 'prod', '--ignore-not-found']);
    await removeSecret();
    const workspace = new Workspace({ toolset, env: { ...cluster.env, ...vault.env } });
    if (form === 'stack') workspace.stackExample('generated-keys', 'hcl');
    else workspace.moduleExample('generated-key-pair');
    await apply(workspace);

    const login = (await vault.get('secret/dashboard/login'))!;
    const { key } = (await vault.get('secret/dashboard/ssh'))!;
    expect(login).toEqual({
      user: 'admin',
      password: expect.stringMatching(PASSWORD),
      hash: expect.any(String),
      session: expect.stringMatching(/^[0-9a-f]{64}$/),
    });
    await expectHashOf(login.password!, login.hash!);
    const [, publicHalf] = /^ssh-ed25519 (\S+)\n$/.exec(workspace.state().outputs.authorized_key.value)!;
    const blob = Buffer.from(/^-----BEGIN OPENSSH PRIVATE KEY-----([^-]+)/.exec(key!)![1]!, 'base64');
    expect(blob.includes(Buffer.from(publicHalf!, 'base64'))).toBe(true);

    await removeSecret();
    expect(Object.keys(await workspace.deploy()).filter((address) => address.includes('vault_'))).toEqual([]);
    const data = { htpasswd: `admin:${login.hash}`, session: login.session, id_ed25519: key };
    expect(await cluster.secretData('dashboard', 'prod')).toEqual(data);
    expect(stateOf(workspace).copy()).not.toContain(login.hash);
    expect(workspace.leaks(login.password!, login.session!, keyMarker(key!))).toEqual([]);
  });

  test('PEM keys rotate with their public halves, and a live password gains a hash and bytes', async () => {
    const workspace = new Workspace();
    const at = (path: string, field?: string) => ({ mount: 'secret', path, field });
    const configure = (revision: number) => {
      const fields = { password: {}, hash: { type: 'bcrypt', of: 'password' }, salt: { type: 'base64', length: 8 } };
      const module = {
        pem: moduleCall('generated-key-pair', {
          ...at('rsa', 'key'),
          public_path: 'rsa-public',
          format: 'pem',
          algorithm: 'RSA_2048',
          revision,
        }),
        login: moduleCall('generated-secret', { ...at('login-module'), fields, revision, adopt_revision: 1 }),
      };
      workspace.write(
        'module.tf.json',
        JSON.stringify({ module, output: { rsa: { value: '${module.pem.public_key}' } } }),
      );
      return workspace.synth((stack) => {
        vault.provider(stack);
        const { publicKey } = new GeneratedSecret(stack, 'pem', {
          destination: SecretDestination.vault(at('ec', 'key')),
          publicKeyDestination: SecretDestination.vault(at('ec-public', 'key')),
          generator: Generator.pemKeyPair(KeyAlgorithm.ECDSA_P384),
          revision,
        });
        new TerraformOutput(stack, 'ec', { value: publicKey });
        new GeneratedSecret(stack, 'login', {
          destination: SecretDestination.vault(at('login-made')),
          fields: { password: Generator.password(), hash: Generator.bcrypt('password'), salt: Generator.base64(8) },
          revision,
          adoptRevision: 1,
        });
      });
    };
    const logins = ['secret/login-made', 'secret/login-module'];
    for (const path of logins) await vault.put(path, { password: 'live-marker-77e1' });

    const keys = new Set<string>();
    for (const revision of [1, 2]) {
      await apply(configure(revision));
      for (const [name, details] of Object.entries({ ec: { namedCurve: 'secp384r1' }, rsa: { modulusLength: 2048 } })) {
        const key = (await vault.get(`secret/${name}`))!.key!;
        expect(key).toMatch(/^-----BEGIN PRIVATE KEY-----\n/);
        expect(createPrivateKey(key).asymmetricKeyDetails).toMatchObject(details);
        expect(workspace.state().outputs[name].value).toBe(
          createPublicKey(key).export({ type: 'spki', format: 'pem' }),
        );
        keys.add(key);
      }
      for (const path of logins) {
        const { password, hash, salt } = (await vault.get(path))!;
        expect(password).toMatch(revision === 1 ? 'live-marker-77e1' : PASSWORD);
        expect(salt).toMatch(/^[A-Za-z0-9+/]{11}=$/);
        await expectHashOf(password!, hash!);
      }
    }
    expect(keys.size).toBe(4);
    expect(await workspace.plan()).toEqual({});
    expect(workspace.leaks('live-marker-77e1', ...[...keys].map(keyMarker))).toEqual([]);
  });
});
