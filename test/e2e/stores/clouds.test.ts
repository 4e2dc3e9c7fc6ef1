import type { TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { GeneratedSecret, PushSecret } from 'cdktf-secrets/stores';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { Workspace, type Format } from '../../support/workspace';
import { CLOUDS, type Cloud, type CloudStore } from './cloud-stores';
import { apply, deliver, moduleCall, moduleConsumer, PASSWORD } from './helpers';

const MARKER = 'cloud-marker-c41e77';
const content = (round: number) => JSON.stringify({ inner: `${MARKER}-${round} "a,b" {x} \\ \${y} é\n` });

// These providers take seconds to start, so each command carries every case of its cloud.
suite('the cloud stores, with the real providers and stand-ins for the clouds', ['tools'], () => {
  let vault: VaultServer;

  beforeAll(async () => {
    vault = await VaultServer.start();
  });

  describe.each(Object.entries(CLOUDS))('%s', (name, start) => {
    let cloud: Cloud;
    let workspace: Workspace;
    const generated = new Set<string>();

    beforeAll(async () => {
      cloud = await start();
      workspace = new Workspace({ env: cloud.env });
    });
    afterAll(() => cloud.stop?.());

    async function eachStore(act: (store: CloudStore, id: string) => Promise<unknown>) {
      for (const [id, store] of Object.entries(cloud.stores)) await act(store, id);
    }

    /** Each store is read, generated into by construct and by module, and pushed to. All of it is consumed in Vault. */
    function configure(format: Format, revision: number, more?: (stack: TerraformStack) => void) {
      const stores = Object.entries(cloud.stores);
      const calls = stores.map(([id, store]) => {
        const { source, variables } = store.module('module');
        return [id, moduleCall(`generated-secret/${source}`, { ...variables, revision })];
      });
      const resource = moduleConsumer(`${name}/modules`, Object.keys(cloud.stores));
      workspace.write('modules.tf.json', JSON.stringify({ module: Object.fromEntries(calls), resource }));
      return workspace.synth((stack) => {
        vault.provider(stack);
        cloud.provider(stack);
        for (const [id, store] of stores) {
          const made = new GeneratedSecret(stack, `made-${id}`, { destination: store.destination('made'), revision });
          const values = { user: 'app', password: made.value };
          new PushSecret(stack, `pushed-${id}`, { destination: store.destination('pushed'), values });
          deliver(stack, `${id}/made`, { made: made.value });
          const field = SecretValue.parse(store.reference('read'), { revision });
          deliver(stack, `${id}/read`, { whole: store.source('read', revision), field });
        }
        more?.(stack);
      }, format);
    }

    const expectRead = async (id: string, round: number) =>
      expect(await vault.get(`secret/${id}/read`)).toEqual({
        whole: content(round),
        field: JSON.parse(content(round)).inner,
      });

    /** The construct's and the module's value, after checking that all their consumers have the same. */
    async function agreed(store: CloudStore, id: string) {
      const [made, module] = [await store.get('made'), await store.get('module')];
      expect(await vault.get(`secret/${id}/made`)).toEqual({ made });
      expect(JSON.parse((await store.get('pushed'))!)).toEqual({ user: 'app', password: made });
      expect((await vault.get(`secret/${name}/modules`))![id]).toBe(module);
      return [made!, module!];
    }

    async function expectFresh(store: CloudStore, id: string) {
      for (const value of await agreed(store, id)) {
        expect(value).toMatch(PASSWORD);
        expect(generated).not.toContain(value);
        generated.add(value);
      }
    }

    test('reads, generates and pushes in one apply, which leaves an empty plan also as HCL', async () => {
      await eachStore((store) => store.put('read', content(1)));
      const good = Object.entries(cloud.extras.good);
      const extras = (stack: TerraformStack) =>
        deliver(stack, `${name}/extras`, Object.fromEntries(good.map(([key, [value]]) => [key, value])));
      await apply(configure('json', 1, extras));
      await eachStore(expectFresh);
      await eachStore((_, id) => expectRead(id, 1));
      expect(await vault.get(`secret/${name}/extras`)).toEqual(
        Object.fromEntries(good.map(([key, [, text]]) => [key, text])),
      );
      expect(await configure('hcl', 1, extras).plan()).toEqual({});
    });

    test('delivers what others wrote, in the version that was planned, and sends no value with an update of tags', async () => {
      await eachStore(async (store) => {
        await store.put('read', content(2));
        for (const entry of ['made', 'module']) {
          await store.put(entry, `${MARKER}-${entry}`);
          await store.tag?.(entry);
        }
      });
      const changes = Object.entries(await configure('hcl', 1).plan());
      // The record of others' versions follows them, and Key Vault keeps others' tags.
      const retagged = changes.filter(([address]) => /^(module\.\w+\.|\w+\.made-)(?!.*[._]others)/.test(address));
      const taggable = Object.entries(cloud.stores).filter(([id, { tag }]) => tag && id !== 'keyvault');
      expect(retagged.map(([, action]) => action)).toEqual(taggable.flatMap(() => ['update', 'update']));
      await eachStore((store) => store.put('read', content(3)));
      await workspace.applySaved();
      await eachStore(async (store, id) => {
        await expectRead(id, store.follows ? 2 : 1);
        expect(await agreed(store, id)).toEqual([`${MARKER}-made`, `${MARKER}-module`]);
      });
    });

    test("rotates with revision, and writes to someone else's entry only with overwrite", async () => {
      await eachStore((store) => Promise.all([store.put('theirs', 'theirs'), store.put('taken', 'theirs')]));
      const output = await configure('hcl', 2, (stack) => {
        const value = SecretValue.unsafePlainText('ours');
        for (const [id, { destination, canOverwrite }] of Object.entries(cloud.stores)) {
          new PushSecret(stack, `theirs-${id}`, { destination: destination('theirs'), value });
          if (canOverwrite)
            new PushSecret(stack, `taken-${id}`, { destination: destination('taken'), value, overwrite: true });
        }
      }).refused('apply');
      await eachStore(async (store, id) => {
        expect(output).toMatch(store.exists);
        expect([await store.get('theirs'), await store.get('taken')]).toEqual([
          'theirs',
          store.canOverwrite ? 'ours' : 'theirs',
        ]);
        await expectFresh(store, id);
        await expectRead(id, 3);
      });
    });

    test('names the secret and the field in each error, and refuses a change of owner', async () => {
      await eachStore(async (store) => {
        await store.put('pushed', 'changed outside');
        await store.put('text', MARKER);
      });
      const output = await configure('json', 2, (stack) => {
        cloud.extras.bad.forEach(([value], position) => deliver(stack, `bad-${position}`, { value }));
        for (const [id, { source, destination }] of Object.entries(cloud.stores)) {
          new PushSecret(stack, `taken-${id}`, {
            destination: destination('taken'),
            value: SecretValue.unsafePlainText('ours'),
          });
          const large = SecretValue.unsafePlainText('é'.repeat(4097));
          new PushSecret(stack, `large-${id}`, { destination: destination('large'), value: large });
          deliver(stack, `missing-${id}`, { value: source('nowhere', 1) });
          deliver(stack, `text-${id}`, { value: source('text', 1).jsonField('inner') });
          deliver(stack, `field-${id}`, { value: source('read', 1).jsonField('absent') });
        }
      }).refused();
      for (const [, message] of cloud.extras.bad) expect(output).toContain(message);
      for (const [id, { missing, follows }] of Object.entries(cloud.stores)) {
        expect(output).toMatch(missing);
        expect(output.includes(`test/large-${id}: value is longer than the 8192 bytes`)).toBe(id === 'ssm');
        if (follows) expect(output).toMatch(/overwrite cannot change once the [\w /]+taken is written/);
        expect(output).toMatch(
          new RegExp(`test/text-${id}: \\S+ needs the field inner of the [\\w /]+text, which is not JSON`),
        );
        expect(output).toMatch(
          new RegExp(`test/field-${id}: \\S+ needs the field absent of the [\\w /]+read, which has no such`),
        );
        expect(output).toMatch(new RegExp(`test/pushed-${id}: the [\\w /]+pushed was changed outside Terraform`));
      }
    });

    test('never had a value in synth output, plan, state or console output', () => {
      expect(generated.size).toBe(4 * Object.keys(cloud.stores).length);
      expect(workspace.leaks(MARKER, ...generated)).toEqual([]);
    });
  });
});
