import { inspect } from 'node:util';
import { App, TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { ImagePullSecret, KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { VaultProvider } from '../../examples/providers';
import { codeBlocks, runBlock } from '../support/documents';
import { kubernetesStack, synthesize } from '../support/synth';

const field = (name: string, path = 'db') => SecretValue.vault({ mount: 'secret', path, field: name });
const variable = (revision: number) => SecretValue.variable('word', { revision });

test('SecretValues are equal under toEqual only if they are the same secret', () => {
  const all = () => [
    field('a'),
    field('b'),
    field('a', 'other'),
    field('a').trimmed(),
    field('a').jsonField('x'),
    field('a').jsonField('y'),
    variable(1),
    variable(2),
    SecretValue.unsafePlainText('a'),
    SecretValue.unsafePlainText('b'),
    SecretValue.concat('a', field('a')),
    SecretValue.concat('b', field('a')),
    SecretValue.json({ a: field('a') }),
    SecretValue.json({ b: field('a') }),
    SecretValue.yaml({ b: field('a') }),
  ];
  for (const [position, value] of all().entries()) {
    expect(value).toEqual(all()[position]);
    expect(all().slice(position + 1)).not.toContainEqual(value);
  }
});

test('a SecretValue prints as its description', () => {
  expect(inspect({ password: field('a') })).toBe('{ password: SecretValue(Vault secret/db#a) }');
});

test('a sibling renames no local and no resource', () => {
  const rendered = (...names: string[]) => {
    const stack = kubernetesStack();
    new VaultProvider(stack, 'vault');
    for (const name of names) {
      const data = { a: field('a', name), b: field('b', name).jsonField('c').urlEncoded() };
      new KubernetesSecret(stack, name, { name, data });
    }
    return synthesize(stack);
  };
  const [alone, beside] = [rendered('db'), rendered('sibling', 'db')];
  const own = Object.entries(alone.locals).filter(([name]) => !name.startsWith('secrets_edited'));
  expect(own.length).toBeGreaterThan(2);
  expect(beside.locals).toMatchObject(Object.fromEntries(own));
  expect(beside.resource.kubernetes_secret_v1).toMatchObject(alone.resource.kubernetes_secret_v1);
});

test("a pull secret's sources name each registry's password", () => {
  const registries = [{ server: 'ghcr.io', username: 'ci', password: field('token') }];
  const { sources } = new ImagePullSecret(kubernetesStack(), 'pull', { name: 'pull', registries });
  expect(Object.values(sources)).toContain('Vault secret/db#token');
});

test('the test that the docs show passes', () => {
  const stack = new TerraformStack(new App(), 'test');
  expect.assertions(2);
  runBlock(
    codeBlocks('docs/kubernetes-secrets.md', 'ts').find(({ code }) => code.includes('expect('))!,
    stack,
  );
});
