import { ServiceAccountV1 } from '@cdktf/provider-kubernetes/lib/service-account-v1';
import { Lazy, TerraformVariable } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { ImagePullSecret, KubernetesSecret, Registry, TlsSecret } from 'cdktf-secrets/kubernetes';
import { kubernetesStack, synthesize, warnings } from '../support/synth';

const MARKER = 'MARKER-synth-Zq8x';
const password = SecretValue.variable('password', { revision: 1 });
const notReady = () => Lazy.stringValue({ produce: () => undefined });
const registry = { server: 'ghcr.io', username: 'u', password };

function messageOf(build: () => unknown): string {
  try {
    build();
  } catch (error) {
    expect((error as Error).message).not.toContain(MARKER);
    return (error as Error).message;
  }
  throw new Error('It was accepted.');
}

function pull(props: object, stack = kubernetesStack()) {
  return new ImagePullSecret(stack, 'pull', { name: 'a', registries: [registry], ...props });
}

describe('ImagePullSecret', () => {
  const withRegistry = (change: object) => ({ registries: [{ ...registry, ...change }] });
  const plain = (text: string) => withRegistry({ password: SecretValue.unsafePlainText(text) });

  test.each([
    [withRegistry({ password: MARKER }), 'registries[0].password must be a SecretValue. Use SecretValue.variable'],
    [withRegistry({ password: undefined }), 'registries[0].password must be a SecretValue.'],
    [plain(''), 'registries[0].password must not be empty.'],
    [plain(`${MARKER}\n\u0303`), 'registries[0] has a combining mark'],
    [plain(MARKER.repeat(30_000)), 'registries[0] is larger than the 1 MiB'],
    [withRegistry({ username: `u:${MARKER}` }), "registries[0].username must not be empty or contain ':'"],
    [withRegistry({ username: undefined }), 'registries[0].username is required.'],
    [withRegistry({ username: `${MARKER}e\u0301` }), 'registries[0].username is not in Unicode normal form C'],
    [withRegistry({ server: 'ghcr.io\n' }), 'registries[0].server must not be empty or contain white space.'],
    [withRegistry({ email: password }), 'registries[0].email must be a string.'],
    [{ registries: [registry, registry] }, 'registries names a server twice'],
    [{ registries: [] }, 'registries must have at least one entry.'],
    [{ registries: registry }, 'registries must be a list'],
    [{ name: 'a'.repeat(254) }, 'name must be at most 253'],
    [{ name: 'a'.repeat(239), immutable: true }, 'name must be at most 238'],
    [{ labels: 'x' }, 'labels must be an object'],
    [{ immutable: 'yes' }, 'immutable must be true or false'],
    [{ dependsOn: [{}] }, 'dependsOn must be a list of resources'],
    [{ namespaces: [notReady(), notReady()] }, 'namespaces[1] cannot be told from an earlier token'],
    [{ namespaces: 'prod' }, 'namespaces must be a list'],
    [{ namespaces: ['a', ''] }, 'namespaces[1] must be at most 63'],
    [{ labels: { a: 'b c' } }, "labels['a'] must be at most 63"],
    [{ annotations: { 'a b': 'c' } }, 'a key of annotations must be an optional DNS name'],
  ])('refuses case %#', (props, message) => {
    expect(messageOf(() => pull(props))).toContain(`test/pull: ${message}`);
  });

  test.each([
    ['registry-1.docker.io', 'is never matched to Docker Hub images'],
    ['https://registry.example.com/v2', 'ends in an API version'],
    ['index.docker.io/team', 'has a path under index.docker.io'],
    ['oci://ghcr.io', 'has a scheme'],
    ['ghcr.io/Team', 'has upper case'],
  ])('warns of %s', (server, message) => {
    const stack = kubernetesStack();
    pull(withRegistry({ server }), stack);
    expect(warnings(stack)).toEqual([expect.stringContaining(`registries[0].server ${message}`)]);
  });

  test('is silent on servers that match', () => {
    const stack = kubernetesStack();
    const servers = [
      'docker.io',
      'https://index.docker.io/v1/',
      'https://r.example.com/v2/',
      'localhost:5000/team',
      '*.gcr.io',
    ];
    pull({ registries: servers.map((server) => ({ ...registry, server })) }, stack);
    expect(warnings(stack)).toEqual([]);
  });

  test('a namespace given twice is written once', () => {
    expect(pull({ namespaces: ['a', 'b', 'a'] }).resources).toHaveLength(2);
  });

  test('the Google shortcut takes no plain key', () => {
    expect(messageOf(() => Registry.google({ server: 'gcr.io', key: MARKER as any }))).toContain(
      'key must be a SecretValue',
    );
  });

  test('refuses an account in another namespace, and notices when its list is overwritten', () => {
    const stack = kubernetesStack();
    const secret = pull({}, stack);
    const account = (namespace: string) =>
      new ServiceAccountV1(stack, namespace, { metadata: { name: 'a', namespace } });
    expect(messageOf(() => secret.attachTo(account('other')))).toContain("namespaces lacks 'other'");
    const own = account('default');
    secret.attachTo(own);
    own.putImagePullSecret([{ name: 'later' }]);
    expect(messageOf(() => synthesize(stack))).toContain('Call attachTo after it.');
  });

  test('leaves the default ServiceAccount alone unless asked, and then needs to know what to keep', () => {
    const stack = kubernetesStack();
    const secret = pull({}, stack);
    expect(synthesize(stack).resource.kubernetes_default_service_account_v1).toBeUndefined();
    expect(messageOf(() => secret.attachToDefaultServiceAccounts({} as any))).toContain('keep must list');
  });
});

describe('KubernetesSecret', () => {
  test.each([
    [{}, 'data must have at least one entry.'],
    [undefined, 'data must have at least one entry'],
    [[password], 'data must be an object'],
    [{ '..a': password }, 'a key of data must be at most 253'],
    [{ a: undefined }, "data['a'] must be a SecretValue."],
    [{ a: 5 }, "data['a'] must be a SecretValue."],
    [{ a: 'é'.repeat(300_000), b: 'é'.repeat(300_000) }, 'data is larger than the 1 MiB'],
  ])('refuses case %#', (data: any, message) => {
    expect(messageOf(() => new KubernetesSecret(kubernetesStack(), 'db', { name: 'db', data }))).toContain(
      `test/db: ${message}`,
    );
  });

  test('refuses a key that is a token', () => {
    const stack = kubernetesStack();
    const data = { [new TerraformVariable(stack, 'key', {}).stringValue]: password };
    expect(messageOf(() => new KubernetesSecret(stack, 'db', { name: 'db', data }))).toContain(
      'must be known at synth',
    );
  });

  test('refuses two writers of one Secret, an unknown key, and a private key as a string', () => {
    const stack = kubernetesStack();
    const secret = (id: string) => new KubernetesSecret(stack, id, { name: 'db', data: { password } });
    expect(messageOf(() => secret('one').env('A', 'pasword'))).toBe(
      'test/one: the Secret has no such key. Use one of: password.',
    );
    expect(messageOf(() => secret('two'))).toContain('test/two: name is also written by test/one');
    const tls = () => new TlsSecret(stack, 'tls', { name: 'tls', certificate: 'c', privateKey: MARKER as any });
    const blank = () => new TlsSecret(stack, 'blank', { name: 'blank', certificate: '', privateKey: password });
    expect(messageOf(blank)).toContain('test/blank: certificate must hold a certificate in PEM');
    expect(messageOf(tls)).toContain('test/tls: privateKey must be a SecretValue.');
  });
});
