import { Cluster, decoded } from '../../support/cluster';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { flagsIn, Workspace } from '../../support/workspace';
import { secretVariables } from '../parity/root-module';

const MARKER = 'MARKER-many-Zq8x';

const moduleCall = (secrets: string, more: string) => `${secretVariables('word')}module "secrets" {
  source  = "./modules/kubernetes-secrets"
  address = "module.secrets"
  secrets = ${secrets}
  ${more}
}\n`;

suite('the module kubernetes-secrets', ['tools'], () => {
  let cluster: Cluster, vault: VaultServer;
  beforeAll(async () => {
    [cluster, vault] = await Promise.all([Cluster.start(), VaultServer.start()]);
  });

  test.each([
    ['current', 30],
    ['minimum', 3],
    ['opentofu', 3],
  ] as const)('%s: the example with %d Secrets, through failures and edits', async (toolset, count) => {
    const env = { ...cluster.env, ...vault.env, VAULT_MAX_RETRIES: '0' };
    const workspace = new Workspace({ toolset, env }).moduleExample('kubernetes-secrets');
    const apps = Array.from({ length: count }, (_, index) => `${toolset}${index}`);
    const [a, b, c] = apps as [string, string, string];
    workspace.variables = { namespace: toolset, apps: JSON.stringify(apps) };
    const stored: Record<string, string> = {};
    const rotate = async (to: number, which = apps) => {
      for (const app of which)
        await vault.put(`secret/apps/${app}`, { password: (stored[app] = `${MARKER}-${app}-${to}`) });
    };
    const live = async () =>
      Object.fromEntries(
        (await cluster.list('secret', toolset)).map((each) => [each.metadata.name, decoded(each).password]),
      );
    const apply = async (...flags: string[]) => {
      expect(await workspace.succeed('apply', '-auto-approve', ...flags)).not.toContain('Warning');
      expect(await live()).toEqual(stored);
    };

    // OpenTofu 1.11 cannot make such a plan for any configuration with an ephemeral resource.
    const refresh = async () => toolset === 'opentofu' || workspace.succeed('plan', '-refresh-only');

    // A first creation that fails is simply retried, and so is an apply while the store is down.
    await rotate(1);
    await refresh();
    expect(await workspace.refused('apply')).toContain(`namespaces "${toolset}" not found`);
    await cluster.createNamespaces(toolset);
    await apply();
    await rotate(2);
    await workspace.plan();
    expect(await vault.whileSealed(() => workspace.terraform('apply', 'tfplan'))).toMatchObject({ code: 1 });
    await apply();

    // Another rotation does not hide refused ones.
    await rotate(3, apps.slice(1));
    await cluster.whileRefusingUpdates(toolset, a, async () => {
      expect(await workspace.refused('apply')).toContain('refused for the test');
    });
    await rotate(3, [a]);
    const refusal = await workspace.refused();
    expect(refusal.match(/Error:/g)).toHaveLength(1);
    expect(flagsIn(refusal)).toHaveLength(count - 1);
    await apply(...flagsIn(refusal));

    // A rotation touches one Secret, and does not hide an edit of another.
    await cluster.kubectl(['patch', 'secret', b, '-n', toolset, '-p', '{"stringData":{"password":"edited"}}']);
    await rotate(4, [c]);
    const plan = await workspace.shownPlan();
    expect(plan).toMatch(new RegExp(`~ password = "Vault secret/apps/${c} [^"]+ revision 3" -> "[^"]+ revision 4"`));
    expect(plan).toContain('2 to add, 1 to change, 1 to destroy');
    await workspace.applySaved();
    const warning = await workspace.shownPlan('-detailed-exitcode');
    expect(warning).toContain(`since the last write: the Secret ${toolset}/${b}. `);
    await apply(...flagsIn(warning));

    // A Secret that Terraform has to create again is no edit. One that someone else made anew is.
    await cluster.kubectl(['delete', 'secret', b, '-n', toolset]);
    await apply();
    await cluster.kubectl(['delete', 'secret', c, '-n', toolset]);
    await cluster.kubectl(['create', 'secret', 'generic', c, '-n', toolset, '--from-literal=password=theirs']);
    const replaced = await workspace.shownPlan();
    expect(replaced).toContain(`since the last write: the Secret ${toolset}/${c}. `);
    await apply(...flagsIn(replaced));

    // One goes and one comes.
    Reflect.deleteProperty(stored, a);
    await rotate(1, [`${toolset}-new`]);
    workspace.variables.apps = JSON.stringify(Object.keys(stored));
    await refresh();
    await apply();
    await workspace.succeed('destroy', '-auto-approve');
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test('writes every kind of data exactly, from a revision that only the apply knows', async () => {
    const workspace = new Workspace({ env: cluster.env });
    const configure = (revision: number, word: string, label = 'a') => {
      workspace.variables = { word };
      const secrets = `{
        "default/all"   = { revision = terraform_data.late.output, warn_on_drift = false }
        "default/plain" = { revision = 1, secret_keys = [], plain_data = { a = "b" }, labels = { a = "${label}" } }
        "default/auth"  = {
          revision = sensitive("abc"), type = "kubernetes.io/basic-auth", secret_keys = ["password", "bytes"]
          plain_data = { username = "app" }
        }
      }`;
      const values = `revision = ${revision}
        secret_data = { "default/all" = { a = var.word, b = "b" }, "default/auth" = { password = var.word } }
        secret_data_base64 = { "default/auth" = { bytes = "AAEC\\r\\n/w==" } }`;
      const rest =
        'resource "terraform_data" "late" {\ninput = 1\n}\noutput "names" {\nvalue = module.secrets.names\n}\n';
      return workspace.write('main.tf', moduleCall(secrets, values) + rest);
    };
    const word = `"\\ \${a} <&>\r\n${MARKER} é😀\n`;
    await configure(1, word).deploy();
    expect(await cluster.secretData('all')).toEqual({ a: word, b: 'b' });
    expect(await cluster.secretData('plain')).toEqual({ a: 'b' });
    const auth = await cluster.get('secret', 'auth');
    expect(auth).toMatchObject({ type: 'kubernetes.io/basic-auth', data: { bytes: 'AAEC/w==' } });
    expect(decoded(auth)).toMatchObject({ username: 'app', password: word });
    expect(workspace.state().outputs.names.value['default/auth']).toBe('auth');

    await cluster.kubectl(['patch', 'secret', 'all', '-p', '{"stringData":{"theirs":"kept"}}']);
    const relabelled = await configure(1, word, 'b').succeed('apply', '-auto-approve');
    expect(relabelled + (await workspace.shownPlan('-detailed-exitcode'))).not.toContain('Warning');
    expect((await cluster.secretData('all')).theirs).toBe('kept');
    await configure(2, `${MARKER}-2`).succeed('apply', '-auto-approve');
    expect(await cluster.secretData('all')).toEqual({ a: `${MARKER}-2`, b: 'b' });
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test('names each Secret that is wrong, and shows no value', async () => {
    const workspace = new Workspace({ env: cluster.env });
    workspace.variables = { word: `${MARKER}!` };
    const refused = (secrets: string, more = '') => workspace.write('main.tf', moduleCall(secrets, more)).refused();

    let refusal = await refused(
      `{ db = { revision = 1 }, "a/zero" = { revision = 0 }, "a/key" = { revision = 1, secret_keys = ["a b"] }
        "a/none" = { revision = 1, secret_keys = [] }, "a/label" = { revision = 1, labels = { a = "b c" } } }`,
    );
    for (const message of [
      'db: a key of secrets must be NAMESPACE/NAME',
      'a/zero: revision must be',
      'a/key: a key of secret_keys or plain_data must',
      'a/none: secret_keys or plain_data must have',
      'a/label: each of labels must',
    ]) {
      expect(refusal).toContain(message);
    }
    expect(await refused('{}', 'secret_data = { "a/b" = { a = var.word } }')).toContain('Check the names');

    refusal = await refused(
      `merge({ for name in ["absent", "empty", "null", "key", "base64", "large"] : "a/\${name}" => { revision = 1 } }, {
        "a/other" = { revision = 1, secret_keys = ["b"] }, "a/twice" = { revision = 1, plain_data = { a = "a" } } })`,
      `secret_data = { "a/empty" = { a = "" }, "a/null" = { a = null }, "a/key" = { (var.word) = "a" }
        "a/other" = { a = var.word }, "a/twice" = { a = var.word }, "a/large" = { a = format("%1048577s", var.word) } }
      secret_data_base64 = { "a/base64" = { a = var.word } }`,
    );
    for (const message of [
      'a/absent: secret_data and secret_data_base64 must',
      'a/other: secret_data and secret_data_base64 must',
      'a/empty: each of secret_data must not be empty',
      'a/null: each of secret_data must not be empty',
      'a/key: each key must',
      'a/base64: each of secret_data_base64 must be padded base64',
      'a/twice: a key is in more than one',
      'a/large: the data is larger',
    ]) {
      expect(refusal).toContain(message);
    }
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test('imported Secrets are refused until one command takes their data out of state', async () => {
    await cluster.createNamespaces('imported');
    for (const name of ['a', 'b']) {
      await cluster.kubectl(['create', 'secret', 'generic', name, '-n', 'imported', `--from-literal=a=${MARKER}`]);
    }
    const workspace = new Workspace({ env: cluster.env });
    workspace.variables = { word: MARKER };
    const configure = (...names: string[]) => {
      const each = (value: string) => `{ for name in ${JSON.stringify(names)} : "imported/\${name}" => ${value} }`;
      const imports = `import {
        for_each = toset(["imported/a", "imported/b"])
        to       = module.secrets.kubernetes_secret_v1.this[each.key]
        id       = each.key
      }\n`;
      return workspace.write(
        'main.tf',
        moduleCall(each('{ revision = 1 }'), `secret_data = ${each('{ a = var.word }')}`) + imports,
      );
    };
    expect(await configure('a', 'b', 'new').refused()).toContain('moved or imported here still has its old data');
    const refusal = await configure('a', 'b').refused();
    expect(refusal.match(/Error:/g)).toHaveLength(1);
    await workspace.succeed('apply', '-auto-approve', ...flagsIn(refusal));
    expect(JSON.stringify(workspace.state())).not.toContain(MARKER);
    expect(await cluster.secretData('b', 'imported')).toEqual({ a: MARKER });
    expect(await workspace.plan()).toEqual({});
  });
});
