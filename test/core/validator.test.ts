import { TerraformVariable } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { ReleaseBase } from 'cdktf-secrets/helm';
import { ImagePullSecret, KubernetesSecret, SecretBase } from 'cdktf-secrets/kubernetes';
import { Checks } from '../../src/core/checks';
import { OBJECT_NAME } from '../../src/kubernetes/rules';
import { kubernetesStack, synthesize, warnings } from '../support/synth';

const password = SecretValue.variable('password', { revision: 1 });
const secretWith = (props: object, stack = kubernetesStack()) =>
  new KubernetesSecret(stack, 'db', { name: 'db', data: { password }, ...props });

test.each([
  ['namespace', 'namespaces'],
  ['allow_empty', 'allowEmpty'],
  ['Labels', 'labels'],
  ['imutable', 'immutable'],
  ['tpye', 'type'],
])('the prop %s is refused in favour of %s', (given, meant) => {
  expect(() => secretWith({ [given]: 'x' })).toThrow(`test/db: ${given} is not a prop. Did you mean ${meant}?`);
});

test('any other unknown prop draws a warning, unless it is undefined', () => {
  const stack = kubernetesStack();
  secretWith({ team: 'shop', namespace: undefined }, stack);
  expect(warnings(stack)).toEqual([expect.stringContaining('team is not a prop, and has no effect')]);
});

test('nested props are checked too', () => {
  const registries = [{ server: 'ghcr.io', username: 'u', password, mail: 'a@example.com' }];
  expect(() => new ImagePullSecret(kubernetesStack(), 'pull', { name: 'pull', registries })).toThrow(
    'registries[0].mail is not a prop. Did you mean email?',
  );
});

test('a check that nothing enforces fails synth', () => {
  const stack = kubernetesStack();
  new Checks(stack).text('name', new TerraformVariable(stack, 'name', {}).stringValue, OBJECT_NAME);
  expect(() => synthesize(stack)).toThrow('has checks that nothing enforces');
});

test('a token among the pull secrets to keep is checked on the account', () => {
  const stack = kubernetesStack();
  const pull = new ImagePullSecret(stack, 'pull', {
    name: 'pull',
    registries: [{ server: 'ghcr.io', username: 'u', password }],
  });
  const keep = [new TerraformVariable(stack, 'other', {}).stringValue];
  pull.attachToDefaultServiceAccounts({ keep, automountServiceAccountToken: true });
  const [{ lifecycle }] = Object.values<any>(synthesize(stack).resource.kubernetes_default_service_account_v1);
  expect(lifecycle.precondition[0].error_message).toContain('keep[0]');
  expect(lifecycle.ignore_changes).toContain('secret');
});

test.each([SecretBase, ReleaseBase])('%p says that it cannot be subclassed, in JavaScript too', (Base: any) => {
  expect(() => new (class extends Base {})(...([kubernetesStack(), 'x', { name: 'x' }] as unknown as []))).toThrow(
    'cannot be subclassed',
  );
});

test('a SecretValue from a second copy of the package is delivered alike', () => {
  const make = (library: typeof SecretValue) => library.concat('a', library.variable('p', { revision: 1 }).trimmed());
  const peers = { cdktf: jest.requireActual('cdktf'), constructs: jest.requireActual('constructs') };
  let Other = SecretValue;
  jest.isolateModules(() => {
    for (const [name, peer] of Object.entries(peers)) jest.doMock(name, () => peer);
    Other = jest.requireActual('cdktf-secrets').SecretValue;
  });
  expect(Other).not.toBe(SecretValue);
  const [ours, theirs] = [SecretValue, Other].map((library) => {
    const stack = kubernetesStack();
    secretWith({ data: { password: make(library) } }, stack);
    const { resource, locals, variable } = synthesize(stack);
    return { resource, locals, variable };
  });
  expect(theirs).toEqual(ours);
});
