import { createPublicKey } from 'node:crypto';
import { TerraformOutput } from 'cdktf';
import { GeneratedSecret, Generator } from 'cdktf-secrets/stores';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { Workspace } from '../../support/workspace';
import { clouds, type Stores } from './generated-stores';
import { apply, deliver, keyMarker, moduleCall, PASSWORD } from './helpers';

suite('key pairs and several fields in the cloud stores, by construct and module', ['tools'], () => {
  let vault: VaultServer;
  let world: Stores;
  let workspace: Workspace;

  beforeAll(async () => {
    [vault, world] = await Promise.all([VaultServer.start(), clouds()]);
    workspace = new Workspace({ env: world.env });
  });
  afterAll(() => world.stop?.());

  function configure(revision: number) {
    const module: Record<string, object> = {};
    const output: Record<string, object> = {};
    workspace.synth((stack) => {
      vault.provider(stack);
      world.providers(stack);
      for (const [kind, store] of Object.entries(world.stores)) {
        const { publicKey } = new GeneratedSecret(stack, `${kind}-key`, {
          destination: store.destination(`${kind}-made`),
          publicKeyDestination: store.destination(`${kind}-made-public`),
          generator: Generator.pemKeyPair(),
          revision,
        });
        new TerraformOutput(stack, `${kind}-made`, { value: publicKey });
        const login = new GeneratedSecret(stack, `${kind}-login`, {
          destination: store.destination(`${kind}-made-login`),
          fields: { password: Generator.password() },
          fixedFields: { user: 'app' },
          revision,
        });
        deliver(stack, `to-${kind}`, { password: login.field('password') });

        const id = `${kind}-module`;
        const [folder, inputs] = store.module(id);
        const [name, value] = Object.entries(store.module(`${id}-public`)[1]).at(-1)!;
        const key = { ...inputs, [`public_${name}`]: value, format: 'pem', revision };
        const fields = { fields: { password: {} }, fixed_fields: { user: 'app' }, revision };
        module[id] = moduleCall(`generated-key-pair/${folder}`, key);
        module[`${id}-login`] = moduleCall(`generated-secret/${folder}`, {
          ...store.module(`${id}-login`)[1],
          ...fields,
        });
        output[id] = { value: `\${module.${id}.public_key}` };
      }
    });
    return workspace.write('modules.tf.json', JSON.stringify({ module, output }));
  }

  test('each rotation gives the new public key and the new field in the same apply', async () => {
    const [keys, passwords] = [new Set<string>(), new Set<string>()];
    for (const revision of [1, 2]) {
      await apply(configure(revision));
      // Google's latest still names the version before, until the test reads from that store.
      if (revision === 2) expect(await workspace.plan()).toEqual({});
      for (const [kind, store] of Object.entries(world.stores)) {
        for (const id of [`${kind}-made`, `${kind}-module`]) {
          const key = (await store.get(id))!;
          const publicKey = createPublicKey(key).export({ type: 'spki', format: 'pem' });
          expect([id, workspace.state().outputs[id].value]).toEqual([id, publicKey]);
          const login = JSON.parse((await store.get(`${id}-login`))!);
          expect(login).toEqual({ user: 'app', password: expect.stringMatching(PASSWORD) });
          if (id.endsWith('made')) expect(await vault.get(`secret/to-${kind}`)).toEqual({ password: login.password });
          keys.add(key);
          passwords.add(login.password);
        }
      }
    }
    expect([keys.size, passwords.size]).toEqual([16, 16]);
    expect(await workspace.plan()).toEqual({});
    expect(workspace.leaks(...passwords, keyMarker([...keys][0]!))).toEqual([]);
  });
});
