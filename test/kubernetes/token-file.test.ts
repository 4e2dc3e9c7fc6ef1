import { ConfigMapV1 } from '@cdktf/provider-kubernetes/lib/config-map-v1';
import { DeploymentV1 } from '@cdktf/provider-kubernetes/lib/deployment-v1';
import { JobV1 } from '@cdktf/provider-kubernetes/lib/job-v1';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, TerraformIterator, TerraformStack, Testing } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { TokenFile, TokenMode } from 'cdktf-secrets/kubernetes';
import { kubernetesStack, synthesize, warnings } from '../support/synth';

const token = SecretValue.variable('token', { revision: 1 });
const FILE = { container: 'app', env: 'TOKEN' };

function deploy(stack: TerraformStack, container: object = {}, pod: object = {}, namespace?: string) {
  const spec = { container: [{ name: 'app', image: 'app', ...container }], ...pod };
  return new DeploymentV1(stack, 'app', {
    metadata: { name: 'app', namespace },
    spec: { template: { metadata: {}, spec } },
  });
}

function setUp(props: object = {}) {
  const stack = kubernetesStack();
  return { stack, file: new TokenFile(stack, 'token', { name: 'bearer', token, ...props }) };
}

const mountAt = (mountPath: string) => ({ volumeMount: [{ name: 'other', mountPath }] });
const written = (stack: TerraformStack): any => Object.values(synthesize(stack).resource.kubernetes_secret_v1)[0];

describe('the token', () => {
  test('is trimmed at synth when it is known', () => {
    const { stack } = setUp({ token: SecretValue.unsafePlainText('\uFEFF\t abc\r\n') });
    expect(written(stack).data_wo).toEqual({ token: 'abc' });
  });

  test.each([
    ['', 'must not be empty'],
    [' \r\n', 'must not be empty'],
    ['Bearer MARKER', 'no white space inside'],
    ['MARKER\nMARKER', 'no white space inside'],
    ['MARKER\u00a0MARKER', 'printable ASCII'],
    ['M\0MARKER', 'printable ASCII'],
  ])('%j is refused without being shown', (text, message) => {
    const create = () => setUp({ token: SecretValue.unsafePlainText(text) });
    expect(create).toThrow(message);
    expect(create).not.toThrow('MARKER');
  });

  test('must be a SecretValue', () => {
    expect(() => setUp({ token: 'MARKER' })).toThrow('token must be a SecretValue');
  });
});

describe('mount', () => {
  test.each<[string, object, object, object, string]>([
    [
      'an unknown container',
      {},
      { initContainer: [{ name: 'init' }] },
      { container: 'ap' },
      "no container 'ap'. Name one of: 'app', 'init'.",
    ],
    ['a variable in use', { env: [{ name: 'TOKEN', value: 'x' }] }, {}, {}, "the container 'app' sets TOKEN already"],
    [
      'KUBECONFIG in use',
      { env: [{ name: 'KUBECONFIG' }] },
      {},
      { mode: TokenMode.KUBECONFIG, env: undefined },
      'sets KUBECONFIG already',
    ],
    ['a path in use', mountAt('/etc/token'), {}, { mountPath: '/etc/token' }, 'has a mount at /etc/token,'],
    ['a path in use, spelled otherwise', mountAt('/run//secrets/token/bearer/'), {}, {}, 'Choose another mountPath.'],
    ['a mount over the file', mountAt('/etc/token/token'), {}, { mountPath: '/etc/token' }, 'which is in the way'],
    [
      'a service account mounted by hand',
      mountAt('/var/run/secrets/kubernetes.io/serviceaccount'),
      {},
      { mode: TokenMode.SERVICE_ACCOUNT, env: undefined },
      'Remove that mount.',
    ],
    [
      'Kubeless without its account',
      {},
      { automountServiceAccountToken: false },
      { env: 'KUBELESS_TOKEN_FILE_PATH' },
      'Kubeless crashes',
    ],
    [
      'computed variables',
      { env: TerraformIterator.fromList(['A']).dynamic({ name: 'A' }) },
      {},
      {},
      "variables of the container 'app' are computed",
    ],
    [
      'computed volumes',
      {},
      { volume: TerraformIterator.fromList(['a']).dynamic({ name: 'a' }) },
      {},
      'the volumes are computed',
    ],
    [
      'a path that Kubernetes would expand',
      {},
      {},
      { mountPath: '/$(HOME)' },
      'mountPath must be an absolute directory',
    ],
    ['a path that climbs', {}, {}, { mountPath: '/a/../b' }, 'mountPath must be an absolute directory'],
    ['an unknown mode', {}, {}, { mode: 'File' }, 'mode must be a TokenMode'],
    ['no container', {}, {}, { container: undefined }, 'container is required'],
  ])('refuses %s and leaves the workload as it was', (_, container, pod, options, message) => {
    const { stack, file } = setUp();
    const deployment = deploy(stack, container, pod);
    const before = deployment.specInput;
    expect(() => file.mount(deployment, { ...FILE, ...options })).toThrow(message);
    expect(deployment.specInput).toEqual(before);
  });

  test('refuses a workload in another namespace', () => {
    const { stack, file } = setUp({ namespace: 'kubeless' });
    expect(() => file.mount(deploy(stack), FILE)).toThrow(
      "test/app: cannot mount test/token: it is in the namespace 'default', and the token in 'kubeless'.",
    );
  });

  test('refuses what is no workload', () => {
    const { stack, file } = setUp();
    expect(() => file.mount(new ConfigMapV1(stack, 'map', { metadata: {} }), FILE)).toThrow('mount takes a Deployment');
  });

  test('refuses to roll a Job', () => {
    const { stack, file } = setUp();
    const job = new JobV1(stack, 'job', { metadata: {}, spec: { template: { metadata: {} } } });
    expect(() => file.mount(job, { ...FILE, rollPods: true })).toThrow('rollPods cannot be true for a Job');
  });

  test('takes a path beside or below another mount, and two tokens in one container', () => {
    const { stack, file } = setUp();
    const deployment = deploy(stack, {
      volumeMount: ['/etc', '/etc/token-2'].map((mountPath) => ({ name: 'a', mountPath })),
    });
    file.mount(deployment, { ...FILE, mountPath: '/etc/token' });
    new TokenFile(stack, 'second', { name: 'second', token }).mount(deployment, { ...FILE, env: 'SECOND' });
    const [{ spec }] = Object.values<any>(synthesize(stack).resource.kubernetes_deployment_v1);
    expect(spec.template.spec.container[0].env.map(({ value }: any) => value)).toEqual([
      '/etc/token/token',
      '/var/run/secrets/token/second/token',
    ]);
    expect(Object.keys(spec.template.metadata.annotations)).toEqual(['cdktf-secrets/bearer', 'cdktf-secrets/second']);
  });

  test.each<[string, (deployment: DeploymentV1) => void]>([
    ['putContainer', ({ spec }) => spec.template.spec.putContainer([{ name: 'app' }])],
    ['an override', (deployment) => deployment.addOverride('spec.template.spec.volume', undefined)],
  ])('fails synth when %s undoes it', (_, undo) => {
    const { stack, file } = setUp();
    const deployment = deploy(stack);
    file.mount(deployment, FILE);
    undo(deployment);
    expect(() => synthesize(stack)).toThrow('test/app lost the token');
  });

  test('in another stack makes that stack wait for the Secret', () => {
    const app = Testing.app();
    const [secrets, workloads] = ['secrets', 'workloads'].map((id) => new TerraformStack(app, id));
    for (const stack of [secrets!, workloads!]) new KubernetesProvider(stack, 'kubernetes');
    const file = new TokenFile(secrets!, 'token', { name: 'bearer', token });
    file.mount(deploy(workloads!), { container: 'app', mode: TokenMode.KUBECONFIG, rollPods: true });
    (app as App).synth();
    expect(workloads!.dependencies).toEqual([secrets]);
    expect(JSON.stringify(synthesize(workloads!).resource)).not.toMatch(/\$\{(local|var)\./);
  });
});

describe('rolling', () => {
  test.each([
    [{ env: 'TOKEN' }, true],
    [{ env: 'TOKEN', rollPods: false }, false],
    [{ mode: TokenMode.SERVICE_ACCOUNT }, true],
    [{ mode: TokenMode.KUBECONFIG }, false],
    [{ mode: TokenMode.KUBECONFIG, rollPods: true }, true],
  ])('%j: %s', (options, rolls) => {
    expect('cdktf-secrets/bearer' in setUp().file.podEntries(options).podAnnotations).toBe(rolls);
  });

  test.each([
    [{ env: 'TOKEN' }, 1],
    [{ env: 'TOKEN', rollPods: false }, 0],
    [{ mode: TokenMode.KUBECONFIG }, 0],
  ])('with an existing Secret, %j gives %d warnings', (options, count) => {
    const { stack, file } = setUp({ token: undefined, existingKey: 'jwt' });
    file.podEntries(options);
    expect(warnings(stack)).toEqual(Array(count).fill(expect.stringContaining('keeps the old one')));
  });
});

describe('the kubeconfig', () => {
  test('has one writer', () => {
    const { stack, file } = setUp();
    file.podEntries({ mode: TokenMode.KUBECONFIG });
    const rival = new TokenFile(stack, 'rival', { name: 'bearer', existingKey: 'token' });
    expect(() => rival.podEntries({ mode: TokenMode.KUBECONFIG })).toThrow('written by test/token too');
  });

  test('needs room in the name', () => {
    const { file } = setUp({ name: 'a'.repeat(243) });
    expect(() => file.podEntries({ mode: TokenMode.KUBECONFIG })).toThrow('name must be at most 242 characters');
  });
});
