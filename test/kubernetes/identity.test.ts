import { ConfigMapV1 } from '@cdktf/provider-kubernetes/lib/config-map-v1';
import { NamespaceV1 } from '@cdktf/provider-kubernetes/lib/namespace-v1';
import { App, TerraformStack, TerraformVariable, Testing } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';

const data = { password: SecretValue.variable('password', { revision: 1 }) };

function stacks(...names: string[]) {
  const app = new App();
  return names.map((name) => new TerraformStack(app, name));
}

/** The same address in each of the stacks. */
const namespacesOf = (owners: TerraformStack[]) =>
  owners.map((stack) => new NamespaceV1(stack, 'ns', { metadata: { name: stack.node.id } }).metadata.name);

test('tokens of two stacks are two namespaces, although they read alike', () => {
  const [own, ...others] = stacks('own', 'staging', 'prod');
  const namespaces = namespacesOf(others);
  expect(new KubernetesSecret(own!, 'both', { name: 'both', namespaces, data }).resources).toHaveLength(2);
  for (const [index, namespace] of namespaces.entries()) {
    expect(
      () => new KubernetesSecret(own!, `one-${index}`, { name: 'one', namespaces: [namespace], data }),
    ).not.toThrow();
  }
});

test('a switch to the token of another stack is a new revision', () => {
  const [own, ...others] = stacks('own', 'staging', 'prod');
  const names = namespacesOf(others).map((token, index) => {
    const a = SecretValue.fromToken(token, { revision: 1 });
    const [resource] = new KubernetesSecret(own!, `s${index}`, { name: 's', immutable: true, data: { a } }).resources;
    return resource!.toTerraform().resource.kubernetes_secret_v1[resource!.friendlyUniqueId].metadata.name;
  });
  expect(names[0]).not.toBe(names[1]);
});

test('the output that carries a name to another stack does not depend on unrelated constructs', () => {
  const outputs = (unrelated: boolean) => {
    const [producer, consumer] = stacks('producer', 'consumer');
    if (unrelated) new KubernetesSecret(producer!, 'first', { name: 'first', data });
    const { name } = new KubernetesSecret(producer!, 'db', { name: 'db', data });
    new ConfigMapV1(consumer!, 'map', { metadata: { name } });
    consumer!.prepareStack();
    return Object.keys(producer!.toTerraform().output);
  };
  expect(outputs(false)).toHaveLength(1);
  expect(outputs(true)).toEqual(outputs(false));
});

test('the revision follows a number token inside text', () => {
  const [stack] = stacks('own');
  const port = new TerraformVariable(stack!, 'port', { type: 'number' }).numberValue;
  new KubernetesSecret(stack!, 'db', { name: 'db', data: { url: `db:${port}` } });
  expect(JSON.parse(Testing.synth(stack!)).locals.secret_db_revision).toContain('tostring(var.port)');
});
