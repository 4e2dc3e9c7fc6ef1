import { TerraformHclModule, type TerraformStack } from 'cdktf';
import { Renamed } from 'cdktf-secrets';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { Construct } from 'constructs';
import { kubernetesStack, synthesize, warnings } from '../support/synth';

function app(stack: TerraformStack, id: string) {
  const scope = new Construct(stack, id);
  const secret = new KubernetesSecret(scope, 'db', { name: 'db', namespaces: ['a', 'b'], data: { user: 'app' } });
  secret.resources[1]!.overrideLogicalId('fixed');
  new TerraformHclModule(scope, 'network', { source: 'example/network/aws' });
  return scope;
}

test('moves resources and modules from the addresses that they had, but not one with an ID of its own', () => {
  const [old, now] = [kubernetesStack(), kubernetesStack()];
  app(old, 'shop');
  Renamed.fromPath(app(now, 'store'), 'shop');
  const addresses = ({ resource, module }: any) => [
    ...Object.keys(resource.kubernetes_secret_v1).flatMap((id) => (id === 'fixed' ? [] : `kubernetes_secret_v1.${id}`)),
    `module.${Object.keys(module)[0]}`,
  ];
  const [from, to] = [addresses(synthesize(old)), addresses(synthesize(now))];
  expect(synthesize(now).moved).toEqual(from.map((address, at) => ({ from: address, to: to[at] })));
});

test.each<[unknown, string]>([
  [undefined, 'is required'],
  ['', "must be the construct's former IDs"],
  ['/shop', "must be the construct's former IDs"],
  ['store', 'is the path that it has now'],
])('refuses the path %p', (path, message) => {
  expect(() => Renamed.fromPath(app(kubernetesStack(), 'store'), path as string)).toThrow(
    `test/store: oldPath ${message}`,
  );
});

test('warns of a path that starts with the stack, and refuses a second path', () => {
  const stack = kubernetesStack();
  const scope = app(stack, 'store');
  Renamed.fromPath(scope, 'test/shop');
  expect(warnings(stack)).toEqual([expect.stringContaining('starts with the ID of the stack')]);
  expect(() => Renamed.fromPath(scope, 'other')).toThrow('is given twice');
});
