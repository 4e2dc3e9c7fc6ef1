import { DeploymentV1 } from '@cdktf/provider-kubernetes/lib/deployment-v1';
import { NamespaceV1 } from '@cdktf/provider-kubernetes/lib/namespace-v1';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { ServiceAccountV1 } from '@cdktf/provider-kubernetes/lib/service-account-v1';
import { TerraformVariable, type TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import {
  BasicAuthSecret,
  ImagePullSecret,
  KubernetesSecret,
  SshAuthSecret,
  TlsSecret,
  type ImagePullSecretProps,
} from 'cdktf-secrets/kubernetes';
import { Cluster, decoded, kubectlDockerConfig } from '../../support/cluster';
import { suite } from '../../support/tools';
import { Workspace, type Format } from '../../support/workspace';

const [FIRST, SECOND] = ['MARKER-first-Zq8x', 'MARKER-second-Zq8x'];
const password = (revision = 1) => SecretValue.variable('password', { revision });

const pem = (label: string) => `-----BEGIN ${label}-----\nAAAA\n-----END ${label}-----\n`;

suite('the life of a Secret', ['tools'], () => {
  let cluster: Cluster;
  let workspace: Workspace;
  beforeAll(async () => {
    cluster = await Cluster.start();
  });
  beforeEach(() => {
    workspace = new Workspace();
    workspace.variables = { password: FIRST };
  });
  afterEach(() => expect(workspace.leaks(FIRST, SECOND)).toEqual([]));

  /** Deploys, and gives what happened to Secrets. */
  async function deploy(build: (stack: TerraformStack) => void, format?: Format): Promise<string[]> {
    workspace.synth((stack) => {
      cluster.provider(stack);
      build(stack);
    }, format);
    const changes = Object.entries(await workspace.deploy()).filter(([address]) =>
      address.startsWith('kubernetes_secret'),
    );
    return changes.map(([, action]) => action);
  }

  test('a pull secret follows each change, and only that', async () => {
    await cluster.createNamespaces('a', 'b');
    const pull =
      (username: string, revision: number, rest: Partial<ImagePullSecretProps> = {}) =>
      (stack: TerraformStack) => {
        const registries = [{ server: 'ghcr.io', username, password: password(revision) }];
        new ImagePullSecret(stack, 'pull', { name: 'regcred', namespaces: ['b'], registries, ...rest });
      };
    const holds = async (namespace: string, username: string, text: string) =>
      expect(await cluster.secretData('regcred', namespace)).toEqual({
        '.dockerconfigjson': await kubectlDockerConfig(cluster, { server: 'ghcr.io', username, password: text }),
      });

    expect(await deploy(pull('one', 1))).toEqual(['create']);
    expect(await deploy(pull('two', 1))).toEqual(['update']);
    await holds('b', 'two', FIRST);

    const before = await cluster.get('secret', 'regcred', 'b');
    expect(await deploy(pull('two', 1, { namespaces: ['a', 'b'] }))).toEqual(['create']);
    expect(await cluster.get('secret', 'regcred', 'b')).toEqual(before);

    // Without a new revision, a label neither drops the password nor delivers another.
    workspace.variables.password = SECOND;
    expect(await deploy(pull('two', 1, { namespaces: ['b', 'a'], labels: { a: 'b' } }))).toEqual(['update', 'update']);
    await holds('b', 'two', FIRST);

    await deploy(pull('two', 2, { namespaces: ['a', 'b'] }));
    await holds('a', 'two', SECOND);
    await holds('b', 'two', SECOND);

    // The other output format is the same configuration.
    expect(await deploy(pull('two', 2, { namespaces: ['a'] }), 'hcl')).toEqual(['delete']);
    await holds('a', 'two', SECOND);
  });

  test('keys are renamed, dropped and turned binary without a new revision', async () => {
    const secret = (data: Record<string, string | SecretValue>) => (stack: TerraformStack) =>
      void new KubernetesSecret(stack, 'db', { name: 'db', data });
    await deploy(secret({ user: 'app', old: password(), gone: 'x' }));
    expect(await deploy(secret({ gone: 'x', old: password(), user: 'app' }))).toEqual([]);

    await deploy(secret({ user: 'admin', new: password() }));
    expect(await cluster.secretData('db')).toEqual({ user: 'admin', new: FIRST });

    await deploy(secret({ new: password(), bytes: SecretValue.unsafePlainText('aGk=').base64Decoded() }));
    expect(await cluster.secretData('db')).toEqual({ new: FIRST, bytes: 'hi' });

    await deploy(secret({ new: password() }));
    expect(await cluster.secretData('db')).toEqual({ new: FIRST });
  });

  test('a token is delivered when it changes, and its digest is marked sensitive', async () => {
    const build = (stack: TerraformStack) => {
      const held = new TerraformVariable(stack, 'held', { type: 'string' });
      new KubernetesSecret(stack, 'held-secret', {
        name: 'held',
        data: { a: SecretValue.fromToken(held.value) },
      });
    };
    workspace.variables.held = 'one';
    await deploy(build);
    workspace.variables.held = 'two';
    expect(await deploy(build)).toEqual(['update']);
    expect(await cluster.secretData('held')).toEqual({ a: 'two' });
    const state = workspace.state();
    const marked = (name: RegExp) =>
      state.resources.find((resource: any) => name.test(resource.name)).instances[0].sensitive_attributes;
    expect(marked(/_attempt_/)).toContainEqual([{ type: 'get_attr', value: 'triggers_replace' }]);
    expect(marked(/_in-default_/)).toContainEqual([{ type: 'get_attr', value: 'data_wo_revision' }]);
  });

  test('an ephemeral token is delivered when its revision rises', async () => {
    const build = (revision: number) => (stack: TerraformStack) => {
      const a = SecretValue.fromToken('${var.password}', { revision });
      new KubernetesSecret(stack, 'written', { name: 'written', data: { a } });
    };
    workspace.write('own.tf', 'variable "password" {\n ephemeral = true\n}\n');
    await deploy(build(1));
    workspace.variables.password = SECOND;
    expect(await deploy(build(1))).toEqual([]);
    await deploy(build(2));
    expect(await cluster.secretData('written')).toEqual({ a: SECOND });
  });

  test.each(['json', 'hcl'] as const)('consumers follow a rotation, from %s output', async (format) => {
    const namespace = `rotation-${format}`;
    const build = (revision: number) => (stack: TerraformStack) => {
      // Unknown until apply, and created in the same one.
      const namespaces = [new NamespaceV1(stack, 'namespace', { metadata: { name: namespace } }).id];
      const registries = [{ server: 'ghcr.io', username: 'u', password: password(revision) }];
      const pull = new ImagePullSecret(stack, 'pull', { name: 'pull', namespaces, registries, immutable: true });
      const db = new KubernetesSecret(stack, 'db', { name: 'db', namespaces, data: { password: password(revision) } });
      const metadata = { name: 'app', namespace: namespaces[0] };
      pull.attachTo(new ServiceAccountV1(stack, 'account', { metadata, imagePullSecret: [{ name: 'other' }] }));
      new DeploymentV1(stack, 'app', {
        metadata,
        waitForRollout: false,
        spec: {
          selector: { matchLabels: { app: 'app' } },
          template: {
            metadata: { labels: { app: 'app' }, annotations: db.podAnnotations },
            spec: {
              imagePullSecrets: pull.imagePullSecrets,
              container: [{ name: 'main', image: 'app', env: [db.env('PASSWORD', 'password')] }],
              volume: [db.volume('db')],
            },
          },
        },
      });
    };
    const look = async () => {
      const secrets = await cluster.list('secrets', namespace);
      const pulls = secrets.filter(({ immutable }) => immutable);
      expect(pulls).toHaveLength(1);
      const name = pulls[0].metadata.name;
      const deployment = await cluster.get('deployment', 'app', namespace);
      const { spec, metadata } = deployment.spec.template;
      expect(spec.imagePullSecrets).toEqual([{ name }]);
      expect(spec.containers[0].env).toMatchObject([
        { name: 'PASSWORD', valueFrom: { secretKeyRef: { name: 'db', key: 'password' } } },
      ]);
      expect(spec.volumes).toMatchObject([{ name: 'db', secret: { secretName: 'db' } }]);
      const account = await cluster.get('serviceaccount', 'app', namespace);
      expect(account.imagePullSecrets.map((entry: any) => entry.name).sort()).toEqual(['other', name]);
      // etcd numbers every write, so this shows that the Secrets came first.
      const written = (object: any) => Number(object.metadata.resourceVersion);
      expect(Math.max(...secrets.map(written))).toBeLessThan(written(deployment));
      return {
        name,
        annotation: metadata.annotations['cdktf-secrets/db'],
        config: decoded(pulls[0])['.dockerconfigjson'],
      };
    };

    await deploy(build(1), format);
    const before = await look();
    workspace.variables.password = SECOND;
    workspace.synth((stack) => {
      cluster.provider(stack);
      build(2)(stack);
    }, format);
    await workspace.plan();
    const log = await workspace.succeed('apply', 'tfplan');
    expect(log).toMatch(
      /pull_in-\S+ Creation complete[^]*deployment_v1.app: Modifications complete[^]*deposed.*Destroying/,
    );
    expect(await workspace.plan()).toEqual({});
    const after = await look();
    expect(after.name).not.toBe(before.name);
    expect(after.annotation).not.toBe(before.annotation);
    expect(after.config).toContain(SECOND);
  });

  test('typed Secrets, an alias, a list token and the default ServiceAccount', async () => {
    await cluster.createNamespaces('x', 'y');
    const theirs = { annotations: { role: 'kept' }, labels: { team: 'kept' } };
    const metadata = { name: 'default', namespace: 'x', ...theirs };
    await cluster.create({ apiVersion: 'v1', kind: 'ServiceAccount', metadata, automountServiceAccountToken: false });
    workspace.variables.places = '["x","y"]';
    workspace.synth((stack) => {
      new KubernetesProvider(stack, 'nowhere', { host: 'https://127.0.0.1:1' });
      const provider = cluster.provider(stack, 'real');
      const options = {
        provider,
        namespaces: new TerraformVariable(stack, 'places', { type: 'list(string)' }).listValue,
      };
      const privateKey = SecretValue.concat(password(), '\n', pem('PRIVATE KEY'));
      const tls = new TlsSecret(stack, 'tls', {
        ...options,
        name: 'tls',
        certificate: pem('CERTIFICATE'),
        privateKey,
      });
      new BasicAuthSecret(stack, 'basic', { ...options, name: 'basic', username: tls.name, password: password() });
      new SshAuthSecret(stack, 'ssh', { ...options, name: 'ssh', privateKey, dependsOn: tls.resources });
      for (const name of ['one', 'two']) {
        const registries = [{ server: 'ghcr.io', username: name, password: password() }];
        new ImagePullSecret(stack, name, {
          name,
          namespaces: ['x'],
          provider,
          registries,
        }).attachToDefaultServiceAccounts({
          keep: ['theirs'],
          automountServiceAccountToken: false,
        });
      }
    }, 'hcl');
    await workspace.deploy();

    const key = `${FIRST}\n${pem('PRIVATE KEY')}`;
    expect((await cluster.list('secrets', 'y')).map((secret) => [secret.type, decoded(secret)])).toEqual([
      ['kubernetes.io/basic-auth', { username: 'tls', password: FIRST }],
      ['kubernetes.io/ssh-auth', { 'ssh-privatekey': key }],
      ['kubernetes.io/tls', { 'tls.crt': pem('CERTIFICATE'), 'tls.key': key }],
    ]);
    const account = await cluster.get('serviceaccount', 'default', 'x');
    expect(account).toMatchObject({ metadata: theirs, automountServiceAccountToken: false });
    expect(account.imagePullSecrets.map((entry: any) => entry.name).sort()).toEqual(['one', 'theirs', 'two']);
  });
});
