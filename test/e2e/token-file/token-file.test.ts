import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DeploymentV1 } from '@cdktf/provider-kubernetes/lib/deployment-v1';
import { TerraformIterator, TerraformOutput, TerraformVariable, Token, type TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { TokenFile, TokenMode } from 'cdktf-secrets/kubernetes';
import { Cluster } from '../../support/cluster';
import { run, type Result } from '../../support/process';
import { suite, tool } from '../../support/tools';
import { Workspace } from '../../support/workspace';
import { CAN_MOUNT, Container } from './pod';
import { CLASSES, podTemplate, workload, type WorkloadName } from './workloads';

const TOKENS = ['MARKER-first-token-Zq8x', 'MARKER-second-token-Zq8x'] as const;
const USERS = { [TOKENS[0]]: 'operator-1', [TOKENS[1]]: 'operator-2' };
const WHO_AM_I = ['auth', 'whoami', '-ojsonpath={.status.userInfo.username}'];

// The older CronJob class writes batch/v1beta1, which Kubernetes stopped serving in 1.25.
const DEPLOYABLE = (Object.keys(CLASSES) as WorkloadName[]).filter((name) => name !== 'cronjob');

if (!CAN_MOUNT) process.stderr.write('SKIPPED the in-cluster client: unshare cannot make a mount namespace here\n');

const stringVariable = (stack: TerraformStack, name: string, value: string) =>
  new TerraformVariable(stack, name, { type: 'string', default: value }).stringValue;

suite('TokenFile', ['tools'], () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await Cluster.start(USERS);
  });

  /** A namespace with what the controller manager would add, where the tokens' users may read ConfigMaps only. */
  async function prepare(namespace: string) {
    const rbac = 'rbac.authorization.k8s.io';
    const metadata = { name: 'reader', namespace };
    await cluster.create(
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } },
      ...['default', 'controller'].map((name) => ({
        apiVersion: 'v1',
        kind: 'ServiceAccount',
        metadata: { name, namespace },
      })),
      {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name: 'kube-root-ca.crt', namespace },
        data: { 'ca.crt': readFileSync(cluster.caFile, 'utf8') },
      },
      {
        apiVersion: `${rbac}/v1`,
        kind: 'Role',
        metadata,
        rules: [{ apiGroups: [''], resources: ['configmaps'], verbs: ['list'] }],
      },
      {
        apiVersion: `${rbac}/v1`,
        kind: 'RoleBinding',
        metadata,
        roleRef: { apiGroup: rbac, kind: 'Role', name: 'reader' },
        subjects: Object.values(USERS).map((name) => ({ apiGroup: rbac, kind: 'User', name })),
      },
    );
  }

  /** As Kubeless does: the file's bytes, untrimmed, become the bearer token. */
  function withFile(container: Container, variable: string, ...args: string[]): Promise<Result> {
    const token = readFileSync(join(container.root, container.env[variable]!), 'utf8');
    const server = [`--server=${cluster.server}`, `--certificate-authority=${cluster.caFile}`];
    return run(tool('kubectl'), [...server, `--token=${token}`, ...args]);
  }

  describe.each([
    ['current', 'json'],
    ['kubernetes3', 'hcl'],
  ] as const)('in every kind of workload, %s %s', (toolset, format) => {
    const namespace = `all-${format}`;
    let workspace: Workspace;
    const history: Record<string, any>[] = [];

    function build(stack: TerraformStack, revision: number) {
      cluster.provider(stack);
      const token = SecretValue.variable('token', { revision });
      const file = new TokenFile(stack, 'token', {
        name: 'controller-token',
        namespace,
        token,
        server: cluster.server,
      });
      const computed = new TerraformVariable(stack, 'annotations', { type: 'map(string)', default: { kept: 'yes' } });
      for (const name of DEPLOYABLE) {
        const target = workload(
          stack,
          name,
          namespace,
          name === 'deployment' ? Token.asStringMap(computed.value) : undefined,
        );
        file.mount(target, { container: 'file', env: 'TOKEN_PATH' });
        file.mount(target, { container: 'init', env: 'TOKEN_PATH', mountPath: '/etc/token' });
        file.mount(target, { container: 'kubeconfig', mode: TokenMode.KUBECONFIG });
        file.mount(target, { container: 'account', mode: TokenMode.SERVICE_ACCOUNT });
      }

      // Every prop is known to Terraform alone.
      const labels = { app: 'rereader' };
      const container = { name: 'app', image: 'app', env: [{ name: stringVariable(stack, 'other', 'OTHER') }] };
      const rereader = new DeploymentV1(stack, 'rereader', {
        metadata: { name: 'rereader', namespace },
        spec: {
          selector: { matchLabels: labels },
          template: { metadata: { labels }, spec: { container: [container] } },
        },
        waitForRollout: false,
      });
      new TokenFile(stack, 'computed', {
        name: stringVariable(stack, 'name', 'a.b'),
        namespace: stringVariable(stack, 'namespace', namespace),
        server: stringVariable(stack, 'server', cluster.server),
        token,
      }).mount(rereader, {
        container: 'app',
        mode: TokenMode.KUBECONFIG,
        mountPath: stringVariable(stack, 'path', '/kube'),
      });

      const entries = file.podEntries({ mode: TokenMode.SERVICE_ACCOUNT });
      new TerraformOutput(stack, 'entries', { value: entries });
    }

    beforeAll(async () => {
      await prepare(namespace);
      workspace = new Workspace({ toolset });
    });

    describe.each([1, 2])('revision %d', (revision) => {
      const user = `operator-${revision}`;
      let changes: Record<string, string>;
      let objects: Record<string, any>;
      const container = (name: string, of = 'deployment-v1') =>
        Container.of(cluster, namespace, podTemplate(objects[of]).spec, name);

      beforeAll(async () => {
        workspace.variables = { token: `\uFEFF ${TOKENS[revision - 1]}\r\n` };
        changes = await workspace.synth((stack) => build(stack, revision), format).deploy();
        const list = await cluster.list('deployments,statefulsets,daemonsets,jobs,cronjobs', namespace);
        objects = Object.fromEntries(list.map((object) => [object.metadata.name, object]));
        history.push(objects);
      });

      async function expectUser(kubectl: (...args: string[]) => Promise<Result>) {
        expect((await kubectl(...WHO_AM_I)).output).toBe(user);
        expect((await kubectl('get', 'configmaps', '-oname')).output).toContain('kube-root-ca.crt');
        expect((await kubectl('get', 'secrets')).output).toContain(`User "${user}" cannot list resource "secrets"`);
      }

      test('the file identifies its user', async () => {
        const laidOut = await container('file');
        await expectUser((...args) => withFile(laidOut, 'TOKEN_PATH', '-n', namespace, ...args));
      });

      test('the kubeconfig identifies its user, in its namespace', async () => {
        for (const laidOut of [await container('kubeconfig'), await container('app', 'rereader')]) {
          await expectUser((...args) => laidOut.withKubeconfig(...args));
        }
      });

      (CAN_MOUNT ? test : test.skip)('an in-cluster client is that user, in its namespace', async () => {
        const laidOut = await container('account');
        await expectUser((...args) => laidOut.inCluster(...args));
      });

      test.each(DEPLOYABLE)('%s has what the Deployment has, and all it had', (name) => {
        const { metadata, spec } = podTemplate(objects[name]);
        const { volumes, containers, initContainers, automountServiceAccountToken } = podTemplate(
          objects['deployment-v1'],
        ).spec;
        expect(spec).toMatchObject({ volumes, containers, initContainers });
        expect(metadata.annotations.kept).toBe('yes');
        expect(automountServiceAccountToken).toBe(true);
        expect(volumes.map((volume: any) => (volume.secret ?? volume.projected)?.defaultMode)).toEqual([
          undefined,
          0o444,
          0o444,
          0o444,
        ]);
        expect(containers.map(({ env }: any) => env.map((variable: any) => variable.name))).toEqual([
          ['KEPT', 'TOKEN_PATH'],
          ['KEPT', 'KUBECONFIG'],
          ['KEPT'],
          ['KEPT'],
        ]);
        const mounts = [...initContainers, ...containers].flatMap(({ volumeMounts }) => volumeMounts);
        expect(mounts.filter((mount) => mount.name === 'cache')).toHaveLength(4);
        const added = mounts.filter((mount) => mount.name !== 'cache');
        expect(added.map(({ readOnly, subPath }) => [readOnly, subPath])).toEqual(Array(4).fill([true, undefined]));
      });

      test('no token is left anywhere', () => expect(workspace.leaks(...TOKENS)).toEqual([]));

      if (revision === 1) {
        test("only the service-account mode takes the place of a pod's own token", async () => {
          const { spec } = podTemplate(objects['deployment-v1']);
          const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'admitted', namespace }, spec };
          const admitted = JSON.parse(await cluster.kubectl(['create', '-ojson', '-f', '-'], JSON.stringify(pod)));
          const volumesAtPath = admitted.spec.containers.map(({ volumeMounts }: any) =>
            volumeMounts
              .filter(({ mountPath }: any) => mountPath.endsWith('/serviceaccount'))
              .map(({ name }: any) => name),
          );
          const own = [expect.stringMatching(/^kube-api-access-/)];
          expect(volumesAtPath).toEqual([own, own, [expect.stringMatching(/^service-account-/)], own]);
        });

        test("the plain entries make a valid pod with the Deployment's volume", async () => {
          const { volumes, volumeMounts, env, podAnnotations } = workspace.state().outputs.entries.value;
          const pod = {
            apiVersion: 'v1',
            kind: 'Pod',
            metadata: { name: 'charted', namespace, annotations: podAnnotations },
            spec: { volumes, containers: [{ name: 'app', image: 'app', volumeMounts, env }] },
          };
          const created = await cluster.kubectl(
            ['create', '--validate=strict', '-ojson', '-f', '-'],
            JSON.stringify(pod),
          );
          expect(podTemplate(objects['deployment-v1']).spec.volumes.slice(-1)).toMatchObject(
            JSON.parse(created).spec.volumes,
          );
        });
      } else {
        test('a rotation rolls the pods that read once, and reruns no Job', () => {
          const rolled = Object.keys(objects).filter(
            (name) => JSON.stringify(podTemplate(objects[name])) !== JSON.stringify(podTemplate(history[0]![name])),
          );
          expect(rolled.sort()).toEqual(DEPLOYABLE.filter((name) => !name.includes('job')).sort());
          const inCluster = Object.entries(changes).filter(([address]) => address.startsWith('kubernetes_'));
          expect(new Set(inCluster.map(([, action]) => action))).toEqual(new Set(['update']));
        });
      }
    });
  });

  test('an existing Secret is followed as it is refreshed, and never read', async () => {
    const namespace = 'existing';
    await prepare(namespace);
    const refresh = (jwt: string) => {
      const secret = {
        apiVersion: 'v1',
        kind: 'Secret',
        metadata: { name: 'oidc', namespace },
        stringData: { jwt, refresh: 'x' },
      };
      return cluster.kubectl(['apply', '-f', '-'], JSON.stringify(secret));
    };
    await refresh(`${TOKENS[0]}\n`);
    const workspace = new Workspace().synth((stack) => {
      cluster.provider(stack);
      const file = new TokenFile(stack, 'token', {
        name: 'oidc',
        namespace,
        existingKey: 'jwt',
        server: cluster.server,
      });
      file.mount(workload(stack, 'deployment-v1', namespace), { container: 'kubeconfig', mode: TokenMode.KUBECONFIG });
    });
    await workspace.succeed('apply', '-auto-approve');
    const pod = podTemplate(await cluster.get('deployment', 'deployment-v1', namespace)).spec;
    const whoAmI = async () =>
      (await (await Container.of(cluster, namespace, pod, 'kubeconfig')).withKubeconfig(...WHO_AM_I)).output;

    expect(await whoAmI()).toBe('operator-1');
    await refresh(TOKENS[1]);
    expect(await whoAmI()).toBe('operator-2');
    expect(await workspace.plan()).toEqual({});
    expect(workspace.leaks(...TOKENS)).toEqual([]);
  });

  test.each(['json', 'hcl'] as const)('what synth cannot know is refused at plan, in %s', async (format) => {
    const workspace = new Workspace().synth((stack) => {
      cluster.provider(stack);
      const token = SecretValue.variable('token', { revision: 1 });
      const file = new TokenFile(stack, 'token', { name: 'a', token });
      const value = (name: string, text: string) => stringVariable(stack, name, text);
      file.mount(workload(stack, 'deployment-v1', value('namespace', 'other')), { container: 'file', env: 'A' });
      file.mount(workload(stack, 'job-v1', 'default'), { container: 'file', env: value('env', 'KEPT') });
      file.mount(workload(stack, 'cronjob', 'default'), {
        container: 'file',
        env: 'A',
        mountPath: value('path', '/cache'),
      });
      file.podEntries({ env: value('bad_env', 'A B') });

      const each = TerraformIterator.fromList(['default', 'stray']);
      const repeated = workload(stack, 'daemonset-v1', each.value);
      repeated.forEach = each;
      file.mount(repeated, { container: 'file', env: 'A' });
      new TokenFile(stack, 'blank', { name: 'b', token: SecretValue.variable('blank', { revision: 1 }) });
      new TokenFile(stack, 'lines', { name: 'c', token: SecretValue.concat(token, '\n', token) });
    }, format);
    workspace.variables = { token: TOKENS[0], blank: ' \r\n' };

    const { stdout } = await workspace.terraform('plan', '-json');
    const events = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const errors = events.flatMap(({ diagnostic }) => (diagnostic?.severity === 'error' ? diagnostic.detail : []));
    expect(errors.sort()).toEqual([
      expect.stringContaining('test/blank/Secret: token must not be empty.'),
      expect.stringContaining("test/cronjob: cannot mount test/token: the container 'file' has a mount at /cache,"),
      expect.stringContaining("test/daemonset-v1: cannot mount test/token: it is in the namespace 'stray', and"),
      expect.stringContaining("test/deployment-v1: cannot mount test/token: it is in the namespace 'other', and"),
      expect.stringContaining("test/job-v1: cannot mount test/token: the container 'file' sets KEPT already."),
      expect.stringContaining('test/lines/Secret: token must be printable ASCII'),
      expect.stringContaining('test/token: env must name an environment variable'),
    ]);
    expect(workspace.leaks(TOKENS[0])).toEqual([]);
  });

  test('the module does not report a rotation as done that the cluster refused', async () => {
    const namespace = 'refused';
    await cluster.createNamespaces(namespace);
    const workspace = new Workspace({ env: cluster.env });
    const rotate = (revision: number) => {
      const inputs = {
        source: './modules/token-file',
        name: 'a',
        namespace,
        env: 'A',
        token: `t${revision}`,
        revision,
      };
      workspace.write('main.tf.json', JSON.stringify({ module: { token: inputs } }));
    };
    rotate(1);
    await workspace.succeed('apply', '-auto-approve');
    rotate(2);
    await cluster.whileRefusingUpdates(namespace, 'a', async () => {
      expect(await workspace.refused('apply')).toContain('refused for the test');
    });
    expect(await workspace.refused('apply')).toContain('Error: Resource postcondition failed');
    rotate(3);
    await workspace.succeed('apply', '-auto-approve');
    expect(await cluster.secretData('a', namespace)).toEqual({ token: 't3' });
  });

  describe('the Kubeless example', () => {
    beforeAll(() => prepare('kubeless'));

    test.each(['stack', 'module'])('as a %s runs the controller as the user', async (form) => {
      const workspace = new Workspace({ env: cluster.env });
      workspace.variables = { controller_token: `${TOKENS[0]}\n` };
      if (form === 'stack') workspace.stackExample('kubeless-token');
      else workspace.moduleExample('token-file');
      await workspace.succeed('apply', '-auto-approve');
      const pod = podTemplate(await cluster.get('deployment', 'kubeless-controller-manager', 'kubeless')).spec;
      const controller = await Container.of(cluster, 'kubeless', pod, 'controller');
      expect((await withFile(controller, 'KUBELESS_TOKEN_FILE_PATH', ...WHO_AM_I)).output).toBe('operator-1');
      expect(pod.automountServiceAccountToken).toBe(true);
      expect(workspace.leaks(TOKENS[0])).toEqual([]);
      await workspace.succeed('destroy', '-auto-approve');
    });
  });
});
