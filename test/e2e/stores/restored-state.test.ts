import { SecretValue } from 'cdktf-secrets';
import { GeneratedSecret } from 'cdktf-secrets/stores';
import { suite } from '../../support/tools';
import type { Toolset } from '../../support/toolsets';
import { VaultServer } from '../../support/vault';
import { Workspace } from '../../support/workspace';
import {
  addressOf,
  clouds,
  infisical,
  refusedPlan,
  stateOf,
  vaultAndCluster,
  type Store,
  type Stores,
} from './generated-stores';
import { apply, deliver, moduleCall, moduleConsumer, PASSWORD } from './helpers';

interface Settings {
  revision: number;
  adopt?: number;
  /** The state has never had the entries. */
  takesOver?: boolean;
  /** Only these stores are configured, with `overwrite`. */
  overwrites?: Store['withoutState'];
}

/** Each store has one entry from a construct and one from a module, and each command carries them all. */
function scenario(start: (vault: VaultServer) => Promise<Stores>, toolset: Toolset = 'current') {
  let vault: VaultServer;
  let world: Stores;
  let workspace: Workspace;
  let live: Record<string, string>;
  let consumer: string;
  const generated = new Set<string>();

  beforeAll(async () => {
    vault = await VaultServer.start();
    world = await start(vault);
    workspace = new Workspace({ toolset, env: world.env });
  });
  afterAll(() => world.stop?.());

  const entries = (overwrites?: Settings['overwrites']) =>
    Object.entries(world.stores)
      .filter(([, store]) => !overwrites || store.withoutState === overwrites)
      .flatMap(([kind, store]) =>
        [`${kind}-made`, `${kind}-module`].map((id) => ({ id, store, isRead: kind !== 'kubernetes' })),
      );

  function configure({ revision, adopt, takesOver, overwrites }: Settings) {
    consumer = `constructs-${overwrites ?? takesOver}`;
    const [module, variable, imports]: [Record<string, object>, Record<string, object>, object[]] = [{}, {}, []];
    workspace.synth((stack) => {
      vault.provider(stack);
      world.providers(stack);
      const values: Record<string, SecretValue> = {};
      for (const { id, store, isRead } of entries(overwrites)) {
        const overwrite = Boolean(overwrites ?? (takesOver && store.hasVersions)) || undefined;
        const given = adopt && !isRead ? id.replace('-', '_') : undefined;
        if (given) workspace.variables[given] = live[id]!;
        const importId = takesOver && adopt && store.importId?.(id);
        if (id.endsWith('module')) {
          const [folder, inputs] = store.module(id);
          const adopted = given && { adopt_value: `\${var.${given}}` };
          if (given) variable[given] = { ephemeral: true };
          const call = { ...inputs, revision, adopt_revision: adopt, overwrite, ...adopted };
          module[id] = moduleCall(`generated-secret/${folder}`, call);
          if (importId) imports.push({ to: `module.${id}.${store.type}.entry`, id: importId });
        } else {
          const adoptValue = given ? SecretValue.variable(given, { revision: 1 }) : undefined;
          const props = { destination: store.destination(id), revision, adoptRevision: adopt, adoptValue, overwrite };
          const made = new GeneratedSecret(stack, id, props);
          if (importId) made.resources[0]!.importFrom(importId);
          if (isRead) values[id] = made.value;
        }
      }
      deliver(stack, consumer, values);
    });
    const read = entries(overwrites).filter(({ id, isRead }) => isRead && id.endsWith('module'));
    const resource = moduleConsumer(
      'modules',
      read.map(({ id }) => id),
    );
    const some = (block: object) => (Object.keys(block).length > 0 ? block : undefined);
    const blocks = { module, resource, variable: some(variable), import: some(imports) };
    return workspace.write('modules.tf.json', JSON.stringify(blocks));
  }

  /** What the stores hold, after checking that the consumers have the same. */
  async function held() {
    const delivered = {
      ...(await vault.get(`secret/${consumer}`)),
      ...(await vault.get('secret/modules')),
    };
    const values: Record<string, string> = {};
    for (const { id, store, isRead } of entries()) {
      values[id] = (await store.get(id))!;
      if (isRead) expect([id, delivered[id]]).toEqual([id, values[id]]);
    }
    return values;
  }

  async function expectRotation() {
    live = await held();
    for (const value of Object.values(live)) {
      expect(value).toMatch(PASSWORD);
      expect(generated).not.toContain(value);
      generated.add(value);
    }
  }

  test('a restored state is refused, by every store, and adoption keeps the live value', async () => {
    await apply(configure({ revision: 1 }));
    await expectRotation();
    const copy = stateOf(workspace).copy();
    await apply(configure({ revision: 2 }));
    await expectRotation();

    stateOf(workspace).restore(copy);
    const output = await refusedPlan(workspace);
    for (const { id } of entries()) {
      const reason =
        '(holds revision 2, from an apply that this state does not know|has a version that this state has not seen)';
      expect(output).toMatch(
        new RegExp(`${id}( in prod:/)? ${reason}[^.]+\\. To keep the live value, set [\\w ]*adopt`),
      );
    }

    await apply(configure({ revision: 2, adopt: 2 }));
    expect(await held()).toEqual(live);
    expect(await configure({ revision: 2 }).plan()).toEqual({});
  });

  test('-replace of an entry is refused, also with a new revision', async () => {
    const flags = entries().map(
      ({ id, store }) =>
        `-replace=${store.hasVersions ? `${addressOf(workspace, id, 'secret')}[0]` : addressOf(workspace, id, 'entry')}`,
    );
    const output = await refusedPlan(configure({ revision: 3 }), ...flags);
    for (const { id } of entries())
      expect(output).toMatch(new RegExp(`would replace the [\\w /]+${id}[^,]*, which deletes`));
    expect(workspace.leaks(...generated)).toEqual([]);
  });

  if (start !== infisical) {
    test('after a lost state, overwrite is refused or keeps the value', async () => {
      for (const overwrites of ['plan', 'apply', 'kept'] as const) {
        if (entries(overwrites).length === 0) continue;
        stateOf(workspace).lose();
        configure({ revision: 2, overwrites });
        if (overwrites === 'kept') {
          await workspace.deploy();
          expect(await held()).toEqual(live);
          continue;
        }
        const output = await workspace.refused(overwrites);
        for (const { id, store } of entries(overwrites)) {
          expect(output).toMatch(new RegExp(`${id} (although this state has none|holds revision 2)[^.]+\\. To keep`));
          expect(await store.get(id)).toBe(live[id]);
        }
      }
    });
  }

  test('after a lost state, adoption keeps the value, and the next revision rotates it', async () => {
    stateOf(workspace).lose();
    await world.cluster?.kubectl(['delete', 'secret', 'kubernetes-made', 'kubernetes-module']);
    await apply(configure({ revision: 2, adopt: 2, takesOver: true }));
    expect(await held()).toEqual(live);
    await apply(configure({ revision: 3, adopt: 2, takesOver: true }));
    await expectRotation();
    expect(await workspace.plan()).toEqual({});
    expect(workspace.leaks(...generated)).toEqual([]);
  });
}

suite('a generated value outlives its state in Vault and Kubernetes', ['tools'], () => scenario(vaultAndCluster));
suite('a generated value outlives its state with OpenTofu', ['tools'], () => scenario(vaultAndCluster, 'opentofu'));
suite('a generated value outlives its state in the clouds', ['tools'], () => scenario(clouds));
suite('a generated value outlives its state in Infisical', ['tools', 'infisical'], () => scenario(infisical));
