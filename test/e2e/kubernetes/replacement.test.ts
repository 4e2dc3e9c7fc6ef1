import { Cluster } from '../../support/cluster';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { Workspace } from '../../support/workspace';
import { apply, PASSWORD } from '../stores/helpers';

const OPAQUE = 'secret_keys = ["password"]\nsecret_data = { password = module.password.value }';
const PULL = 'registries = { "ghcr.io" = { username = "ci" } }\npasswords = { "ghcr.io" = module.password.value }';

suite('replacing what a Secret depends on', ['tools'], () => {
  let cluster: Cluster;
  let vault: VaultServer;

  beforeAll(async () => {
    [cluster, vault] = await Promise.all([Cluster.start(), VaultServer.start()]);
  });

  /** Generates into `secret/<name>` for a Secret of that name, then replaces the entry in a rotation. */
  async function replaceEntry(name: string, source: string, content: string) {
    const workspace = new Workspace({ env: { ...cluster.env, ...vault.env } });
    const configure = (revision: number) =>
      workspace.write(
        'main.tf',
        `module "password" {
          source   = "./modules/generated-secret"
          mount    = "secret"
          path     = "${name}"
          field    = "password"
          revision = ${revision}
        }
        module "consumer" {
          source   = "./modules/${source}"
          name     = "${name}"
          revision = module.password.revision
          ${content}
        }\n`,
      );
    await apply(configure(1));
    await apply(configure(2), '-replace=module.password.vault_kv_secret_v2.entry');
    return workspace;
  }

  test.each([
    ['kubernetes-secret', OPAQUE],
    ['image-pull-secret', PULL],
  ])('%s leaves the order alone, so the store keeps the new value', async (source, content) => {
    const workspace = await replaceEntry(source, source, content);
    const password = (await vault.get(`secret/${source}`))?.password;
    expect(password).toMatch(PASSWORD);
    expect(JSON.stringify(await cluster.secretData(source))).toContain(password);
    expect(await workspace.plan()).toEqual({});
  });

  test('an immutable Secret reverses it, as the docs say: the next plan stops until the entry is undeleted', async () => {
    const workspace = await replaceEntry('frozen', 'kubernetes-secret/immutable', OPAQUE);
    expect(await workspace.refused()).toContain('has lost its generated value');
    await vault.api('POST', 'secret/undelete/frozen', { versions: [await vault.version('secret/frozen')] });
    await workspace.deploy();
    const name = (await cluster.list('secret', 'default')).find(({ immutable }) => immutable).metadata.name;
    expect(await cluster.secretData(name)).toEqual(await vault.get('secret/frozen'));
  });
});
