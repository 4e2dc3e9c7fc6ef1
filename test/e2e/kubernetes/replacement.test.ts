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

  test.each([
    ['kubernetes-secret', OPAQUE, '-/+'],
    ['image-pull-secret', PULL, '-/+'],
    ['kubernetes-secret/immutable', OPAQUE, '+/-'],
  ])('%s: the order is as the docs say, and a generated entry is not replaced', async (source, content, order) => {
    const name = source.replace('/', '-');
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
        resource "terraform_data" "before" {}
        module "consumer" {
          source     = "./modules/${source}"
          name       = "${name}"
          revision   = module.password.revision
          depends_on = [terraform_data.before]
          ${content}
        }\n`,
      );
    await apply(configure(1));
    const { password } = (await vault.get(`secret/${name}`))!;
    expect(password).toMatch(PASSWORD);
    expect(await workspace.shownPlan('-replace=terraform_data.before')).toContain(
      `${order} resource "terraform_data" "before"`,
    );

    const { code, output } = await configure(2).terraform(
      'apply',
      '-auto-approve',
      '-replace=module.password.vault_kv_secret_v2.entry',
    );
    expect([code, output.replace(/\s+/g, ' ')]).toEqual([1, expect.stringContaining('Leave out -replace')]);
    expect(await vault.get(`secret/${name}`)).toEqual({ password });
  });
});
