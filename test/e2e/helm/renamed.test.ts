import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { Renamed } from 'cdktf-secrets';
import { HelmRelease, SecretManifest } from 'cdktf-secrets/helm';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { GeneratedSecret, SecretDestination } from 'cdktf-secrets/stores';
import { Construct } from 'constructs';
import { ECHO, echoed } from '../../helm/echo';
import { Cluster } from '../../support/cluster';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { Workspace, type Format } from '../../support/workspace';

interface Layout {
  scope: string;
  release: string;
  name?: string;
  rename?(scope: Construct, release: Construct): void;
}

// Each test starts where the one before ended.
suite('renaming', ['tools'], () => {
  let cluster: Cluster;
  let vault: VaultServer;
  let workspace: Workspace;
  let before: unknown[];

  function configure({ scope: id, release: releaseId, name = 'app', rename }: Layout, format?: Format) {
    return workspace.synth((stack) => {
      new HelmProvider(stack, 'helm');
      cluster.provider(stack);
      vault.provider(stack);
      const scope = new Construct(stack, id);
      const destination = SecretDestination.vault({ mount: 'secret', path: 'db', field: 'password' });
      const password = new GeneratedSecret(scope, 'password', { destination, revision: 1 }).value;
      new KubernetesSecret(scope, 'db', { name: 'db', namespaces: ['default', 'prod'], data: { password } });
      const object = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'object' }, stringData: { password } };
      new SecretManifest(scope, 'objects', { name: 'objects', manifests: [object] });
      const release = new HelmRelease(scope, releaseId, { name, chart: ECHO, values: { password } });
      rename?.(scope, release);
    }, format);
  }

  /** The password, and the identity of each object, which must all hold it. */
  async function live() {
    const stored = await vault.get('secret/db');
    for (const name of ['db', 'object']) expect(await cluster.secretData(name)).toEqual(stored);
    expect(await echoed(cluster, 'app')).toEqual(stored);
    const objects = await Promise.all(['db', 'object', 'app'].map((name) => cluster.get('secret', name)));
    return [stored, ...objects.map(({ metadata }) => metadata.uid)];
  }

  beforeAll(async () => {
    [cluster, vault] = await Promise.all([Cluster.start(), VaultServer.start()]);
    await cluster.createNamespaces('prod');
    workspace = new Workspace({ env: cluster.env });
    await configure({ scope: 'shop', release: 'app' }).succeed('apply', '-auto-approve');
    before = await live();
  });

  test('a wrong former path does not get past the guard of a generated value', async () => {
    configure({ scope: 'store', release: 'app', rename: (scope) => Renamed.fromPath(scope, 'shpo') });
    expect(await workspace.refused()).toContain('belongs to the construct shop/password');
  });

  test.each<Format>(['json', 'hcl'])('one line moves a construct and all that is in it, as %s', async (format) => {
    const rename = (scope: Construct, release: Construct) => {
      Renamed.fromPath(scope, 'shop');
      Renamed.fromPath(release, 'shop/app');
    };
    const changes = await configure({ scope: 'store', release: 'chart', rename }, format).plan();
    const objects = Object.entries(changes).filter(([address]) => !address.startsWith('terraform_data.'));
    expect(objects.filter(([, action]) => ['create', 'delete', 'replace'].includes(action))).toEqual([]);
    expect(objects.filter(([address]) => address.startsWith('helm_release.'))).toHaveLength(2);
    if (format === 'json') return;
    await workspace.deploy();
    expect(await live()).toEqual(before);
  });

  test('a new name uninstalls the release, and installs it with its secrets', async () => {
    const rename = (scope: Construct) => Renamed.fromPath(scope, 'shop');
    await configure({ scope: 'store', release: 'chart', name: 'other', rename }).deploy();
    expect(await echoed(cluster, 'other')).toEqual(before[0]);
    expect(await cluster.get('secret', 'app')).toBeUndefined();
  });

  test('a moved block moves a module', async () => {
    const call = (id: string) => `module "${id}" {
      source   = "./modules/helm-release"
      name     = "module"
      chart    = ${JSON.stringify(ECHO)}
      values   = { word = "{{secret:word}}" }
      secrets  = { word = "word" }
      revision = 1
    }\n`;
    const root = new Workspace({ env: cluster.env });
    await root.write('main.tf', call('old')).succeed('apply', '-auto-approve');
    root.write('main.tf', `${call('new')}moved {\nfrom = module.old\nto = module.new\n}\n`);
    expect(new Set(Object.values(await root.plan()))).toEqual(new Set(['move']));
  });
});
