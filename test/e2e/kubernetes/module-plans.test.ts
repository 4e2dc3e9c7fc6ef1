import { Cluster } from '../../support/cluster';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { flagsIn, Workspace } from '../../support/workspace';
import { secretVariables } from '../parity/root-module';

const MARKER = 'MARKER-module-plan-Zq8x';
const PRIVATE = 'PRIVATE-Zq8x';

suite('the plans of the modules for one Secret', ['tools'], () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await Cluster.start();
  });

  test.each(['current', 'minimum', 'opentofu'] as const)('%s: say what changes, and warn of edits', async (toolset) => {
    await cluster.createNamespaces(toolset, `${toolset}-2`);
    const workspace = new Workspace({ toolset, env: cluster.env });
    const configure = (version: number, label = '0', namespaces = [toolset as string]) => {
      workspace.variables = { word: `${MARKER}-${version}` };
      const call = (name: string, source: string, key: string, content: string) => `module "${name}" {
        source   = "./modules/${source}"
        address  = "module.${name}"
        name     = "${name}"
        revision = 1
        labels   = sensitive({ ours = "${label}" })
        sources  = { "${key}" = "Vault db, version ${version}" }
        ${source === 'token-file' ? `namespace = "${toolset}"` : `namespaces = ${JSON.stringify(namespaces)}`}
        ${content}
      }\n`;
      const opaque = `secret_keys = ["password"]\nsecret_data = { password = var.word }
        plain_data = { key${version} = "a", host = "host${version}", hidden = sensitive("${PRIVATE}") }`;
      const pull = 'registries = { "ghcr.io" = { username = "ci" } }\npasswords = { "ghcr.io" = var.word }';
      return workspace.write(
        'main.tf',
        secretVariables('word') +
          call('db', 'kubernetes-secret', 'password', opaque) +
          call('pull', 'image-pull-secret', 'ghcr.io', pull) +
          call('token', 'token-file', 'token', 'token = var.word\nenv = "TOKEN"'),
      );
    };
    const line = (version: number) => `"Vault db, version ${version}, revision 1"`;
    const quietly = async () => {
      const plan = await workspace.shownPlan();
      expect(plan + (await workspace.succeed('apply', 'tfplan'))).not.toMatch(new RegExp(`Warning|${PRIVATE}`));
      return plan;
    };

    configure(1);
    expect(await quietly()).toContain(`+ password = ${line(1)}`);
    configure(2);
    const plan = await quietly();
    for (const key of ['password', '"ghcr.io password"', 'token']) {
      expect(plan).toContain(`~ ${key} = ${line(1)} -> ${line(2)}`);
    }
    expect(plan).toMatch(/~ host = "text (\w{8})" -> "text (?!\1)\w{8}"/);
    expect(plan).toMatch(/- key1 = "text.*\+ key2 = "text/);

    configure(2, '0', [toolset, `${toolset}-2`]);
    await quietly();
    for (const name of ['db', 'pull', 'token']) {
      await cluster.kubectl(['patch', 'secret', name, '-n', toolset, '-p', '{"stringData":{"token":"edited"}}']);
    }
    const warnings = await workspace.succeed('plan', '-detailed-exitcode', '-json');
    const details = warnings.split('\n').flatMap((event) => (event && JSON.parse(event).diagnostic?.detail) || []);
    expect(details.map((detail) => /the Secret (\S+)\. .*replaces all keys/.exec(detail)?.[1]).sort()).toEqual(
      ['db', 'pull', 'token'].map((name) => `${toolset}/${name}`),
    );
    expect(await workspace.succeed('apply', '-auto-approve', ...flagsIn(details.join()))).not.toContain('Warning');
    expect(await cluster.secretData('token', toolset)).toEqual({ token: `${MARKER}-2` });
    expect(Object.keys(await cluster.secretData('db', toolset))).toEqual(['hidden', 'host', 'key2', 'password']);

    configure(2, '1');
    await quietly();
    expect(await workspace.shownPlan('-detailed-exitcode')).not.toContain('Warning');
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test('a store that is down between plan and apply needs no repair', async () => {
    const vault = await VaultServer.start();
    const workspace = new Workspace({ env: { ...cluster.env, ...vault.env, VAULT_MAX_RETRIES: '0' } });
    const configure = async (revision: number) => {
      await vault.put('secret/db', { password: `${MARKER}-${revision}` });
      const value = 'ephemeral.vault_kv_secret_v2.db.data.password';
      return workspace.write(
        'main.tf',
        `ephemeral "vault_kv_secret_v2" "db" {
          mount = "secret"
          name  = "db"
        }
        module "db" {
          for_each    = toset(["a", "b"])
          source      = "./modules/kubernetes-secret"
          name        = each.key
          secret_keys = ["token"]
          secret_data = { token = ${value} }
          revision    = ${revision}
        }
        module "token" {
          source   = "./modules/token-file"
          name     = "c"
          token    = ${value}
          env      = "TOKEN"
          revision = ${revision}
        }\n`,
      );
    };
    await (await configure(1)).succeed('apply', '-auto-approve');
    await (await configure(2)).plan();
    expect(await vault.whileSealed(() => workspace.terraform('apply', 'tfplan'))).toMatchObject({ code: 1 });
    await workspace.deploy();
    for (const name of ['a', 'b', 'c']) expect(await cluster.secretData(name)).toEqual({ token: `${MARKER}-2` });
  });

  test('a moved Secret is refused until one command takes its data out of state', async () => {
    await cluster.createNamespaces('old', 'new');
    const workspace = new Workspace({ env: cluster.env });
    const byHand = `resource "kubernetes_secret_v1" "db" {
      metadata {
        name      = "db"
        namespace = "old"
      }
      data = { a = "${MARKER}" }
    }\n`;
    await workspace.write('main.tf', byHand).succeed('apply', '-auto-approve');
    const configure = (more = '') =>
      workspace.write(
        'main.tf',
        `module "db" {
          source      = "./modules/kubernetes-secret"
          address     = "module.db"
          name        = "db"
          namespaces  = ["new", "old"]
          secret_keys = ["a"]
          secret_data = { a = "${MARKER}" }
          revision    = 1
          ${more}
        }
        moved {
          from = kubernetes_secret_v1.db
          to   = module.db.kubernetes_secret_v1.this["old"]
        }\n`,
      );
    await configure('refuse_stored_data = false').succeed('plan');
    const refusal = await configure().refused();
    expect(refusal).toContain('The Secret db still has its old data in state');
    await workspace.succeed('apply', '-auto-approve', ...flagsIn(refusal));
    expect(JSON.stringify(workspace.state())).not.toContain(MARKER);
    expect(await cluster.secretData('db', 'old')).toEqual({ a: MARKER });
  });
});
