import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ServiceAccountV1 } from '@cdktf/provider-kubernetes/lib/service-account-v1';
import { App, LocalBackend, TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { ImagePullSecret, KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { Cluster } from '../../support/cluster';
import { scratch } from '../../support/process';
import { suite } from '../../support/tools';
import { Workspace } from '../../support/workspace';

const MARKER = 'MARKER-stacks-Zq8x';

suite('whole apps', ['tools'], () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await Cluster.start();
    await cluster.createNamespaces('staging', 'prod');
  });

  function workspace() {
    const made = new Workspace({ env: cluster.env });
    made.variables = { shared: MARKER, gcr_key: MARKER, db_password: `${MARKER}/`, dotenv: `A=${MARKER}` };
    return made;
  }

  test('one SecretValue serves two stacks, and the second uses the name from the first', async () => {
    const outdir = scratch();
    const app = new App({ outdir });
    const [one, two] = ['one', 'two'].map((id) => {
      const own = workspace();
      const stack = new TerraformStack(app, id);
      new LocalBackend(stack, { path: join(own.dir, 'terraform.tfstate') });
      cluster.provider(stack);
      return { stack, own };
    });
    const password = SecretValue.variable('shared', { revision: 1 }).trimmed();
    const registries = [{ server: 'ghcr.io', username: 'u', password }];
    const pull = new ImagePullSecret(one!.stack, 'pull', { name: 'first', registries, immutable: true });
    new KubernetesSecret(two!.stack, 'db', { name: 'second', data: { password } });
    pull.attachTo(new ServiceAccountV1(two!.stack, 'account', { metadata: { name: 'second' } }));
    app.synth();
    for (const { stack, own } of [one!, two!]) {
      await own.write('cdk.tf.json', readFileSync(join(outdir, 'stacks', stack.node.id, 'cdk.tf.json'))).deploy();
      expect(own.leaks(MARKER)).toEqual([]);
    }
    const [{ name }] = (await cluster.get('serviceaccount', 'second')).imagePullSecrets;
    expect((await cluster.secretData(name))['.dockerconfigjson']).toContain(MARKER);
    expect(await cluster.secretData('second')).toEqual({ password: MARKER });
  });

  test.each([
    ['stackExample', 'pull-secret', 'regcred', '.dockerconfigjson', `"password":"${MARKER}"`],
    ['stackExample', 'app-secret', 'db', 'url', `postgres://app:${MARKER}%2F@db/app`],
    ['moduleExample', 'image-pull-secret', 'regcred', '.dockerconfigjson', `"password":"${MARKER}"`],
    ['moduleExample', 'kubernetes-secret', 'db', 'password', `${MARKER}/`],
  ] as const)('the %s %s deploys and is destroyed', async (kind, example, name, key, text) => {
    const own = workspace()[kind](example);
    await own.deploy();
    expect((await cluster.secretData(name, 'prod'))[key]).toContain(text);
    await own.succeed('destroy', '-auto-approve');
    expect(await cluster.list('secrets', 'prod')).toEqual([]);
    expect(own.leaks(MARKER)).toEqual([]);
  });
});
