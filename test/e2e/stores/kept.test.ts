import { GeneratedSecret, SecretDestination } from 'cdktf-secrets/stores';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { Workspace } from '../../support/workspace';
import { addressOf, refusedPlan, stateOf } from './generated-stores';
import { apply, deliver, moduleCall, moduleConsumer, PASSWORD } from './helpers';

const MARKER = 'live-marker-90c3d1';
const IDS = ['made', 'module'];
const HOUR = 3_600_000;

interface Settings {
  revision: number;
  adopt?: number;
  protect?: boolean;
  overwrite?: boolean;
}

suite('a live password in Vault is kept, by construct and module', ['tools'], () => {
  let vault: VaultServer;
  let workspace: Workspace;
  let live: string[];

  beforeAll(async () => {
    vault = await VaultServer.start();
    workspace = new Workspace();
  });

  const place = (path: string) => ({ mount: 'secret', path, field: 'password' });
  const eachEntry = <T>(act: (id: string) => Promise<T>) => Promise.all(IDS.map(act));

  function configure({ adopt, ...settings }: Settings) {
    const module = moduleCall('generated-secret', { ...place('module'), ...settings, adopt_revision: adopt });
    const resource = moduleConsumer('from-module', ['module']);
    return workspace.write('module.tf.json', JSON.stringify({ module: { module }, resource })).synth((stack) => {
      vault.provider(stack);
      const destination = SecretDestination.vault(place('made'));
      const { value } = new GeneratedSecret(stack, 'made', { destination, ...settings, adoptRevision: adopt });
      deliver(stack, 'from-made', { made: value });
    });
  }

  /** The passwords, after checking that the consumers have the same. */
  const held = () =>
    eachEntry(async (id) => {
      const { password } = (await vault.get(`secret/${id}`))!;
      expect(await vault.get(`secret/from-${id}`)).toEqual({ [id]: password });
      return password!;
    });

  function expectOfBoth(output: string, message: string) {
    expect(output).toContain(`test/made: ${message.replace('ENTRY', 'secret/made')}`);
    expect(output).toContain(`generated-secret: ${message.replace('ENTRY', 'secret/module')}`);
  }

  test('adoption refuses an entry whose other fields a write would delete', async () => {
    await eachEntry((id) => vault.put(`secret/${id}`, { password: MARKER, user: 'app' }));
    const output = await configure({ revision: 1, adopt: 1 }).refused();
    for (const id of IDS) expect(output).toContain(`secret/${id}, but that has other fields than password`);
  });

  test("adoption keeps a person's password and the entry's metadata, and the plan tells it from a rotation", async () => {
    await eachEntry((id) => vault.put(`secret/${id}`, { password: `${MARKER} "${id}"\n` }));
    await eachEntry((id) =>
      vault.api('POST', `secret/metadata/${id}`, { custom_metadata: { team: 'a' }, max_versions: 7 }),
    );
    await apply(workspace);
    expect(await held()).toEqual(IDS.map((id) => `${MARKER} "${id}"\n`));

    const plan = await apply(configure({ revision: 2, adopt: 1 }));
    expect(plan.match(/password += "adopted password, revision 1" -> "new password, revision 2"/g)).toHaveLength(2);
    live = await held();
    for (const password of live) expect(password).toMatch(PASSWORD);
    for (const { data } of await eachEntry((id) => vault.api('GET', `secret/metadata/${id}`))) {
      expect(data).toMatchObject({ custom_metadata: { team: 'a' }, max_versions: 7 });
    }
  });

  test.each([false, true])('-replace of the first write is refused, with overwrite = %s', async (overwrite) => {
    const flags = IDS.map((id) => `-replace=${addressOf(workspace, id, 'first')}`);
    const output = await refusedPlan(configure({ revision: 2, overwrite }), ...flags);
    expectOfBoth(output, 'this plan would replace the Vault secret ENTRY');
  });

  test('a state from a clock that was ahead opens no guard', async () => {
    const ahead = (time: string) => new Date(Date.parse(time) + HOUR).toISOString().replace('.000', '');
    const state = stateOf(workspace);
    state.restore(state.copy().replace(/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ/g, ahead));
    expectOfBoth(await configure({ revision: 1 }).refused(), 'revision was lowered');
    await eachEntry((id) => vault.api('DELETE', `secret/metadata/${id}`));
    expectOfBoth(await configure({ revision: 2 }).refused(), 'the Vault secret ENTRY is gone');
  });

  test('an entry that a refresh has dropped from state and someone has restored is adopted', async () => {
    await workspace.terraform('apply', '-refresh-only', '-auto-approve');
    const entries = workspace.state().resources.flatMap(({ instances }: any) => instances);
    expect(entries.map(({ attributes }: any) => attributes.path)).not.toContain('secret/data/made');
    await eachEntry((id) => vault.put(`secret/${id}`, { password: live[IDS.indexOf(id)] }));
    expect(await workspace.refused()).toContain('only the state has not, set adoptRevision to revision');
    await apply(configure({ revision: 2, adopt: 2 }));
    expect(await held()).toEqual(live);
    expect(await configure({ revision: 2 }).plan()).toEqual({});
  });

  test('so is one that was deleted softly, without any change', async () => {
    await eachEntry((id) => vault.api('DELETE', `secret/data/${id}`));
    await workspace.terraform('apply', '-refresh-only', '-auto-approve');
    await eachEntry(async (id) =>
      vault.api('POST', `secret/undelete/${id}`, { versions: [await vault.version(`secret/${id}`)] }),
    );
    await workspace.deploy();
    expect(await held()).toEqual(live);
    expect(workspace.leaks(MARKER, ...live)).toEqual([]);
  });
});
