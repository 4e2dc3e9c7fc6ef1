import { GeneratedSecret, Generator, SecretDestination, type PasswordOptions } from 'cdktf-secrets/stores';
import { suite } from '../../support/tools';
import type { Toolset } from '../../support/toolsets';
import { VaultServer } from '../../support/vault';
import { Workspace } from '../../support/workspace';
import { apply, deliver, moduleCall, moduleConsumer, PASSWORD, UUID } from './helpers';

type Form = 'json' | 'hcl' | 'module';

/** Without `password` it is a UUID. */
const SCENARIOS: Record<string, { password?: PasswordOptions; field: string; pattern: RegExp }> = {
  plain: { password: {}, field: 'password', pattern: PASSWORD },
  pin: { password: { length: 16, lowercase: false, uppercase: false }, field: 'a.b "c"', pattern: /^\d{16}$/ },
  symbols: {
    password: { length: 100, lowercase: false, uppercase: false, digits: false, symbols: '${%"\\}' },
    field: '${not_code}',
    pattern: /^[${%"\\}]{100}$/,
  },
  uuid: { field: 'id', pattern: UUID },
};

/** In a `.tf.json` file each string is a template. */
const asText = (json: string) => json.replace(/([$%])\{/g, '$1$1{');

suite('GeneratedSecret as JSON, as HCL and as a module', ['tools'], () => {
  let vault: VaultServer;

  beforeAll(async () => {
    vault = await VaultServer.start();
  });

  function configure(workspace: Workspace, form: Form, folder: string, revision: number, protect = false) {
    const scenarios = Object.entries(SCENARIOS);
    const place = (name: string) => ({ mount: 'secret', path: `${folder}/${name}`, field: SCENARIOS[name]!.field });
    if (form === 'module') {
      const calls = scenarios.map(([name, { password }]) => {
        const generator = password ?? { type: 'uuid' };
        return [name, moduleCall('generated-secret', { ...place(name), generator, revision, protect })];
      });
      const resource = moduleConsumer(`${folder}/consumer`, Object.keys(SCENARIOS));
      workspace.write('calls.tf.json', asText(JSON.stringify({ module: Object.fromEntries(calls) })));
      return workspace.write('consumer.tf.json', JSON.stringify({ resource }));
    }
    return workspace.synth((stack) => {
      vault.provider(stack);
      const values = scenarios.map(([name, { password }]) => {
        const generator = password ? Generator.password(password) : Generator.uuid();
        const destination = SecretDestination.vault(place(name));
        return [name, new GeneratedSecret(stack, name, { destination, generator, revision, protect }).value];
      });
      deliver(stack, `${folder}/consumer`, Object.fromEntries(values));
    }, form);
  }

  /** The stored values, after checking their shape and that the consumer has the same. */
  async function stored(folder: string) {
    const values: Record<string, string> = {};
    for (const [name, { field, pattern }] of Object.entries(SCENARIOS)) {
      const entry = await vault.get(`secret/${folder}/${name}`);
      expect(entry).toEqual({ [field]: expect.stringMatching(pattern) });
      values[name] = entry![field]!;
    }
    expect(await vault.get(`secret/${folder}/consumer`)).toEqual(values);
    return values;
  }

  test.each<[Form, Toolset]>([
    ['json', 'current'],
    ['hcl', 'current'],
    ['module', 'current'],
    ['json', 'minimum'],
    ['module', 'minimum'],
    ['hcl', 'opentofu'],
    ['module', 'opentofu'],
  ])(
    '%s on %s generates once, rotates, and refuses a lower revision and a protected destroy',
    async (form, toolset) => {
      const workspace = new Workspace({ toolset, env: vault.env });
      const folder = `${form}-${toolset}`;
      await configure(workspace, form, folder, 1).deploy();
      const first = await stored(folder);

      await apply(configure(workspace, form, folder, 2, true));
      const second = await stored(folder);
      expect(Object.keys(first).filter((name) => first[name] === second[name])).toEqual([]);

      expect(await workspace.refused('destroy')).toContain('prevent_destroy');
      expect(await configure(workspace, form, folder, 1, true).refused('apply')).toContain('revision was lowered');
      expect(await stored(folder)).toEqual(second);
      expect(workspace.leaks(...[first, second].flatMap(({ plain, pin, uuid }) => [plain!, pin!, uuid!]))).toEqual([]);
    },
  );

  test('the module keeps its value while a mount that it waits for changes, and its protection can be lifted', async () => {
    const workspace = new Workspace({ env: vault.env });
    const configure = (description: string, protect: boolean) => {
      const place = { mount: '${vault_mount.own.path}', path: 'db', field: 'password' };
      const made = moduleCall('generated-secret', { ...place, revision: 1, protect, depends_on: ['vault_mount.own'] });
      const own = { path: 'own', type: 'kv', options: { version: '2' }, description };
      const resource = { vault_mount: { own }, ...moduleConsumer('own-consumer', ['made']) };
      return workspace.write('main.tf.json', JSON.stringify({ module: { made }, resource }));
    };
    await apply(configure('before', true));
    expect(await vault.get('secret/own-consumer')).toEqual({ made: (await vault.get('own/db'))!.password });
    expect(await configure('after', true).plan()).toEqual({ 'vault_mount.own': 'update' });

    await configure('after', false).succeed('state', 'rm', 'module.made.terraform_data.protection');
    await workspace.succeed('destroy', '-auto-approve');
    expect(await vault.get('own/db')).toBeUndefined();
  });

  test('the module refuses what the construct refuses, with the same message', async () => {
    const good = { mount: 'secret', path: 'db', field: 'password' };
    const none = { lowercase: false, uppercase: false, digits: false };
    const cases: { place?: object; generator?: PasswordOptions; revision?: number }[] = [
      { place: { mount: '/secret' } },
      { place: { path: 'a/../b' } },
      { place: { field: ' ' } },
      { generator: { length: 7 } },
      { generator: { symbols: 'é' } },
      { generator: { symbols: '!!' } },
      { generator: none },
      { revision: 1001 },
    ];
    const workspace = new Workspace({ env: vault.env });
    const messages = cases.map(({ place, generator, revision = 1 }) => {
      try {
        workspace.synth((stack) => {
          const destination = SecretDestination.vault({ ...good, ...place });
          new GeneratedSecret(stack, 'db', { destination, generator: Generator.password(generator), revision });
        });
        return 'accepted';
      } catch (error) {
        return (error as Error).message.replace(/^\S+: /, '');
      }
    });
    const calls = cases.map(({ place, generator, revision = 1 }, position) => [
      `case${position}`,
      moduleCall('generated-secret', { ...good, ...place, generator, revision }),
    ]);
    const output = await workspace
      .write('main.tf.json', JSON.stringify({ module: Object.fromEntries(calls) }))
      .refused();
    expect(new Set(messages).size).toBe(cases.length);
    for (const message of messages) expect(output).toContain(message);
  });
});
