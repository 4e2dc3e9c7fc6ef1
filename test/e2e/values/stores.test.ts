import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { SecretFields, SecretValue } from 'cdktf-secrets';
import { HelmRelease } from 'cdktf-secrets/helm';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { ECHO, echoed } from '../../helm/echo';
import { Cluster } from '../../support/cluster';
import { codeBlocks } from '../../support/documents';
import { SopsFiles } from '../../support/sops';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { Workspace } from '../../support/workspace';

const MARKER = 'MARKER-entry-Zq8x';

let cluster: Cluster;
const started = async () => (cluster ??= await Cluster.start());

suite('all fields of a Vault entry', ['tools'], () => {
  let vault: VaultServer;
  beforeAll(async () => {
    await started();
    vault = await VaultServer.start();
  });
  const place = (path: string) => ({ mount: 'secret', path });

  test('reach a Secret and a chart, and follow a field that is added or removed', async () => {
    const workspace = new Workspace({ env: cluster.env }).synth((stack) => {
      cluster.provider(stack);
      vault.provider(stack);
      new HelmProvider(stack, 'helm');
      const fields = SecretFields.vault(place('orders'));
      new KubernetesSecret(stack, 'env', { name: 'env', dataFrom: [fields] });
      const values = { env: fields.prefixed('a,b=[0]\\'), list: [{ name: 'first', env: fields }, fields] };
      new HelmRelease(stack, 'app', { name: 'app', chart: ECHO, values });
    });
    const expectEverywhere = async (fields: Record<string, string>) => {
      expect(await cluster.secretData('env')).toEqual(fields);
      const env = Object.fromEntries(Object.entries(fields).map(([key, value]) => [`a,b=[0]\\${key}`, value]));
      expect(await echoed(cluster, 'app')).toEqual({ env, list: [{ name: 'first', env: fields }, fields] });
    };

    const hard = `{${MARKER},a=b}\\\n`;
    await vault.put('secret/orders', { 'db.password': hard, port: 5432, tls: true, key: { id: [1] } });
    await workspace.deploy();
    await expectEverywhere({ 'db.password': hard, port: '5432', tls: 'true', key: '{"id":[1]}' });

    await vault.put('secret/orders', { 'db.password': hard, added: MARKER });
    expect(await workspace.succeed('plan')).toContain(
      '"Vault secret/orders (fields), version 1" -> "Vault secret/orders (fields), version 2"',
    );
    await workspace.deploy();
    await expectEverywhere({ 'db.password': hard, added: MARKER });
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test('reach a Secret through the module, as the docs show it', async () => {
    await vault.put('secret/apps/orders', { password: MARKER, port: 5432, ADMIN_TOKEN: MARKER });
    const { code } = codeBlocks('docs/whole-entries.md', 'hcl')[0]!;
    const workspace = new Workspace({ env: { ...cluster.env, ...vault.env } }).write('main.tf', code);
    await workspace.deploy();
    expect(await cluster.secretData('orders')).toEqual({ DB_password: MARKER, DB_port: '5432' });
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test('are read as often as one field is', async () => {
    await vault.put('secret/once', { a: MARKER, b: MARKER });
    const reads = async (dataFrom: SecretFields[], ...fields: string[]) => {
      const before = vault.reads('secret/once');
      const workspace = new Workspace().synth((stack) => {
        cluster.provider(stack);
        vault.provider(stack);
        const data = Object.fromEntries(fields.map((field) => [field, SecretValue.vault({ ...place('once'), field })]));
        new KubernetesSecret(stack, 'once', { name: 'once', data, dataFrom });
      });
      await workspace.plan();
      return vault.reads('secret/once') - before;
    };
    const sets = ['x', 'y'].map((prefix) => SecretFields.vault(place('once')).prefixed(prefix));
    expect([await reads([], 'a'), await reads(sets, 'a', 'b')]).toEqual([2, 2]);
  });
});

suite('all fields of a SOPS file', ['tools', 'sops'], () => {
  test('reach a Secret, and follow the file', async () => {
    await started();
    const files = await SopsFiles.create();
    const yaml = await files.encrypted('app.yaml', `password: "${MARKER} #1"\nport: 5432\ndb:\n  user: app\n`);
    const env = await files.encrypted('app.env', `TOKEN=${MARKER}\n`);
    const workspace = new Workspace({ env: files.env }).synth((stack) => {
      cluster.provider(stack);
      new KubernetesSecret(stack, 'sops', {
        name: 'sops',
        dataFrom: [SecretFields.sops(yaml), SecretFields.sops(env)],
      });
    });
    await workspace.deploy();
    const first = { password: `${MARKER} #1`, port: '5432', db: '{"user":"app"}', TOKEN: MARKER };
    expect(await cluster.secretData('sops')).toEqual(first);
    await files.encrypted('app.yaml', `added: ${MARKER}\n`);
    await workspace.deploy();
    expect(await cluster.secretData('sops')).toEqual({ added: MARKER, TOKEN: MARKER });
    expect(workspace.leaks(MARKER)).toEqual([]);
  });
});
