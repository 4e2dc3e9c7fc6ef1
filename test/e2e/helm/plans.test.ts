import { randomBytes } from 'node:crypto';
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { SecretValue } from 'cdktf-secrets';
import { HelmRelease, SecretManifest } from 'cdktf-secrets/helm';
import { ECHO, echoed } from '../../helm/echo';
import { Cluster } from '../../support/cluster';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { Workspace } from '../../support/workspace';
import { secretVariables } from '../parity/root-module';

const MARKER = 'MARKER-helm-plan-Zq8x';
const PRIVATE = 'PRIVATE-source-Zq8x';

const shownPlan = async (workspace: Workspace) => (await workspace.succeed('plan')).replace(/\s+/g, ' ');

suite('the plan of a release', ['tools'], () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await Cluster.start();
  });

  test('has a line for each secret of a construct', async () => {
    const vault = await VaultServer.start();
    const workspace = new Workspace({ env: cluster.env });
    const configure = (host: string, key: string) =>
      workspace.synth((stack) => {
        new HelmProvider(stack, 'helm');
        vault.provider(stack);
        const password = SecretValue.vault({ mount: 'secret', path: 'db', field: 'password' });
        const env = [{ value: SecretValue.concat(password, host) }];
        new HelmRelease(stack, 'app', { name: 'app', chart: ECHO, values: { db: { password, [key]: password }, env } });
        const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'db' }, stringData: { password } };
        new SecretManifest(stack, 'objects', { name: 'objects', manifests: [secret] });
      });
    const version = (number: number) => `"Vault secret/db#password, version ${number}"`;

    await vault.put('secret/db', { password: `${MARKER}-1` });
    expect(await shownPlan(configure('@one', 'old'))).toContain(`+ "db.password" = ${version(1)}`);
    await workspace.deploy();
    await vault.put('secret/db', { password: `${MARKER}-2` });
    const plan = await shownPlan(configure('@two', 'new'));
    expect(plan).toContain(`~ "db.password" = ${version(1)} -> ${version(2)}`);
    expect(plan).toContain(`~ "Secret db: stringData.password" = ${version(1)} -> ${version(2)}`);
    expect(plan).toContain(`+ "db.new" = ${version(2)}`);
    expect(plan).toContain(`- "db.old" = ${version(1)}`);
    expect(plan).toMatch(/~ "env\[0\].value" = "[^"]+ \+ text (\w{8})" -> "[^"]+ \+ text (?!\1)\w{8}"/);
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test('has a line for each secret of a module, and a new source delivers it', async () => {
    const workspace = new Workspace({ env: cluster.env });
    const configure = (version: number) => {
      workspace.variables = { word: `${MARKER}-${version}` };
      const call = (name: string, source: string, content: string, from = `"Vault db, version ${version}"`) => `
        module "${name}" {
          source   = "./modules/${source}"
          name     = "${name}"
          ${content}
          secrets  = { db = var.word, other = "other" }
          sources  = { db = ${from} }
          revision = 1
        }\n`;
      const chart = `chart = ${JSON.stringify(ECHO)}\n`;
      const values = `{ db = { password = "{{secret:db}}" }, env = ["{{secret:other}}@host${version}"] }`;
      const manifests = `[{ apiVersion = "v1", kind = "Secret", metadata = { name = "made" },
        stringData = { a = "{{secret:db}}", b = "{{secret:other}}" } }]`;
      return workspace.write(
        'main.tf',
        secretVariables('word') +
          call('release', 'helm-release', `${chart}values = ${values}`) +
          call('hidden', 'helm-release', `${chart}values = sensitive(${values})`, `sensitive("${PRIVATE}")`) +
          call('manifest', 'secret-manifest', `manifests = ${manifests}`),
      );
    };
    await configure(1).deploy();
    const plan = await shownPlan(configure(2));
    const change = '"Vault db, version 1, revision 1" -> "Vault db, version 2, revision 1"';
    expect(plan).toContain(`~ "db.password" = ${change}`);
    expect(plan).toMatch(new RegExp(`~ "?db"? = ${change}`));
    expect(plan).toMatch(/~ "env\[0\]" = "text (\w{8}) \+ secrets, revision 1" -> "text (?!\1)\w{8} \+ secrets/);
    expect(plan).toMatch(/"?db"? = "\(sensitive\)"/);
    expect(plan).not.toContain(PRIVATE);
    await workspace.deploy();
    for (const name of ['release', 'hidden']) {
      expect(await echoed(cluster, name)).toEqual({ db: { password: `${MARKER}-2` }, env: ['other@host2'] });
    }
    expect(await cluster.secretData('made')).toEqual({ a: `${MARKER}-2`, b: 'other' });
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test("is refused when the values would not fit into Helm's record, and only then", async () => {
    const workspace = new Workspace({ env: cluster.env });
    const configure = (bytes: number, allow = false) => {
      const text = MARKER + randomBytes(bytes).toString('base64');
      workspace.write('large.auto.tfvars.json', JSON.stringify({ large: text }));
      const call = `module "large" {
        source             = "./modules/secret-manifest"
        name               = "large-module"
        manifests          = [{ apiVersion = "v1", kind = "ConfigMap", metadata = { name = "large" }, data = { a = "{{secret:a}}" } }]
        secrets            = { a = var.large }
        revision           = 1
        allow_large_values = ${allow}
      }\n`;
      return workspace.write('main.tf', call).synth((stack) => {
        new HelmProvider(stack, 'helm');
        const values = { large: SecretValue.variable('large', { revision: 1 }) };
        new HelmRelease(stack, 'large', { name: 'large', chart: ECHO, values, allowLargeValues: allow });
      });
    };
    const refusal = await configure(400_000).refused();
    expect(refusal).toContain('test/large: values are too large for Helm');
    expect(refusal).toContain('manifests are too large for Helm');
    expect(refusal).not.toContain(MARKER);
    // Helm itself refuses that size, for both.
    expect((await configure(400_000, true).refused('apply')).match(/Too long/g)).toHaveLength(2);
    await configure(330_000).succeed('apply', '-auto-approve');
  });

  test('sends a module values of any depth and ten times the usual size', async () => {
    const nest = (depth: number, inner: unknown): unknown => (depth === 0 ? inner : { a: nest(depth - 1, inner) });
    const values = (secret: string) => ({
      deep: nest(20, [[secret, 1]]),
      env: Array.from({ length: 300 }, (_, at) => ({ name: `N${at}`, value: at % 100 === 0 ? secret : at })),
    });
    const workspace = new Workspace({ env: cluster.env });
    workspace.write('values.json', JSON.stringify(values('{{secret:a}}'))).write(
      'main.tf',
      `module "deep" {
        source   = "./modules/helm-release"
        name     = "deep"
        chart    = ${JSON.stringify(ECHO)}
        values   = jsondecode(file("values.json"))
        secrets  = { a = "word" }
        revision = 1
      }\n`,
    );
    await workspace.succeed('apply', '-auto-approve');
    expect(await echoed(cluster, 'deep')).toEqual(values('word'));
  });
});
