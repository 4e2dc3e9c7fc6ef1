import { SecretValue } from 'cdktf-secrets';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { Cluster, decoded } from '../../support/cluster';
import { suite } from '../../support/tools';
import { FLAGS, Workspace } from '../../support/workspace';
import { secretVariables } from '../parity/root-module';

suite('an immutable Secret', ['tools'], () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await Cluster.start();
  });

  test.each(['construct', 'module'])('of a %s can be reverted after its user refused a rotation', async (form) => {
    await cluster.createNamespaces(form);
    const workspace = new Workspace({ env: cluster.env });
    // A Secret stands in for the workload, since the cluster can refuse the updates of those.
    const user = (name: string) => ({ metadata: { name: 'user', namespace: form, annotations: { uses: name } } });
    const configure = (revision: number, isUnique = true) => {
      workspace.variables = { word: `word ${revision}` };
      workspace.context = isUnique ? FLAGS : {};
      if (form === 'construct') {
        return workspace.synth((stack) => {
          cluster.provider(stack);
          const data = { a: SecretValue.variable('word', { revision }) };
          const { name } = new KubernetesSecret(stack, 'db', { name: 'db', namespaces: [form], data, immutable: true });
          stack.addOverride('resource.kubernetes_secret_v1.user', user(name));
        });
      }
      const resource = { kubernetes_secret_v1: { user: user('${module.db.name}') } };
      return workspace.write('user.tf.json', JSON.stringify({ resource })).write(
        'main.tf',
        `${secretVariables('word')}module "db" {
          source       = "./modules/kubernetes-secret/immutable"
          name         = "db"
          namespaces   = ["${form}"]
          secret_keys  = ["a"]
          secret_data  = { a = var.word }
          revision     = ${revision}
          unique_names = ${isUnique}
        }\n`,
      );
    };
    /** The only immutable Secret, which must be the one in use. */
    const inUse = async () => {
      const all = (await cluster.list('secret', form)).filter(({ immutable }) => immutable);
      const { uses } = (await cluster.get('secret', 'user', form)).metadata.annotations;
      expect(all.map(({ metadata }) => metadata.name)).toEqual([uses]);
      return { uid: all[0].metadata.uid, data: decoded(all[0]) };
    };

    await configure(1, false).succeed('apply', '-auto-approve');
    const before = await inUse();
    await configure(1).succeed('plan', '-refresh-only');
    await configure(1).succeed('apply', '-auto-approve');
    expect(await inUse()).toEqual(before);

    await cluster.whileRefusingUpdates(form, 'user', async () => {
      expect(await configure(2).refused('apply')).toContain('refused for the test');
    });
    await configure(1).deploy();
    expect((await inUse()).data).toEqual({ a: 'word 1' });

    // With names from the revision alone, the revert is stuck, and a revision that was never used is the way on.
    await configure(3, false).succeed('apply', '-auto-approve');
    await cluster.whileRefusingUpdates(form, 'user', () => configure(4, false).refused('apply'));
    expect(await configure(3, false).refused('apply')).toContain('already exists');
    await configure(5).succeed('apply', '-auto-approve');
    expect((await inUse()).data).toEqual({ a: 'word 5' });
  });
});
