import { DeploymentV1 } from '@cdktf/provider-kubernetes/lib/deployment-v1';
import { TerraformOutput, TerraformStack, TerraformVariable, type App } from 'cdktf';
import { SecretValue, WriteOnlyArgument, type ISecretSource } from 'cdktf-secrets';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { bareResource } from '../support/bare-resource';
import { kubernetesStack, synthesize } from '../support/synth';

const value = SecretValue.variable('password', { revision: 1 });

function bodyWith(props: object, body: object = {}, type = 'some_thing') {
  const stack = kubernetesStack();
  const resource = bareResource(stack, 'thing', type, body);
  new WriteOnlyArgument(stack, 'set', { resource, argument: 'password_wo', value, ...props });
  return synthesize(stack).resource[type].thing;
}

test.each(['user[1].password_wo', 'user.1.password_wo'])('%s reaches that block alone', (argument) => {
  const { user } = bodyWith({ argument }, { user: [{ name: 'a' }, { name: 'b' }] });
  expect(user.map(Object.keys)).toEqual([['name'], ['name', 'password_wo', 'password_wo_version']]);
});

test('an argument in a dynamic block reaches its content', () => {
  const { dynamic } = bodyWith({ argument: 'user.password_wo' }, { dynamic: { user: { for_each: [1], content: {} } } });
  expect(Object.keys(dynamic.user.content)).toEqual(['password_wo', 'password_wo_version']);
});

test("with --hcl, a binding's blocks stay blocks and its maps stay maps", () => {
  const stack = kubernetesStack();
  const resource = new DeploymentV1(stack, 'app', {
    metadata: { name: 'app', labels: { app: 'a' } },
    spec: { template: { metadata: {}, spec: { container: [{ name: 'a' }, { name: 'b' }] } } },
  });
  new WriteOnlyArgument(stack, 'set', { resource, argument: 'spec.template.spec.container[1].key_wo', value });
  const hcl = String(stack.toHclTerraform().hcl).replace(/\s+/g, ' ');
  expect(hcl).toMatch(/labels = \{ app = "a" \}.* container \{ name = "a" \} container \{ name = "b" key_wo = local\./);
});

test.each([
  ['argument must be a name as Terraform spells it', { argument: 'passwordWo' }, {}],
  ['value must be a SecretValue', { value: 'text' }, {}],
  ['resource must be a Terraform resource', { resource: {} }, {}],
  ['is password_wo, which the resource sets already', {}, { password_wo: 'x' }],
  ['sets password_wo_version, which the resource sets already', {}, { password_wo_version: 1 }],
  ['lies in one of 2 user blocks. Say which', { argument: 'user.password_wo' }, { user: [{}, {}] }],
  ['lies in a block that the resource lacks', { argument: 'user[2].password_wo' }, { user: [{}, {}] }],
  ['versionArgument is not used with replace', { replace: true, versionArgument: 'v' }, {}],
])('refuses with "%s"', (message, props, body) => expect(() => bodyWith(props, body)).toThrow(message));

test('refuses a Helm release, a second value for an argument, and a resource of another stack', () => {
  expect(() => bodyWith({}, {}, 'helm_release')).toThrow('Use HelmRelease.');
  const stack = kubernetesStack();
  const props = { resource: bareResource(stack, 'thing', 'some_thing', {}), argument: 'password_wo', value };
  new WriteOnlyArgument(stack, 'one', props);
  expect(() => new WriteOnlyArgument(stack, 'two', props)).toThrow('is set by test/one too');
  const other = new TerraformStack(stack.node.root as App, 'other');
  expect(() => new WriteOnlyArgument(other, 'set', props)).toThrow('is in the stack test');
});

test('the error for a misused SecretValue names both ways out', () => {
  expect(() => `${value}`).toThrow(/WriteOnlyArgument.*asEphemeral/);
});

test('an ephemeral token is refused in another stack', () => {
  const stack = kubernetesStack();
  const other = new TerraformStack(stack.node.root as App, 'other');
  new TerraformOutput(other, 'out', { value: value.asEphemeral(stack) });
  expect(() => synthesize(other)).toThrow('is used in another stack');
});

test.each<[string, ISecretSource['bind']]>([
  ['is not a token', () => ({ value: 'plain', version: '1' })],
  [
    'version of the source mine is required',
    ({ ephemeral }) => ({ value: ephemeral('a_b', {}).attribute('c') }) as any,
  ],
  [
    'holds the value',
    ({ scope }) => {
      const token = new TerraformVariable(scope, 'v', {}).stringValue;
      return { value: token, version: `v-${token}` };
    },
  ],
])('a user\'s source is refused with "%s"', (message, bind) => {
  const data = { key: SecretValue.fromSource({ description: 'mine', bind }) };
  expect(() => new KubernetesSecret(kubernetesStack(), 'db', { name: 'db', data })).toThrow(message);
});
