import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, Testing, TerraformStack, TerraformVariable, Token } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';

function stackWithSecrets() {
  const stack = new TerraformStack(new App({ context: { 'cdktf-secrets:leanLayout': true } }), 'shop');
  new KubernetesProvider(stack, 'kubernetes');
  const input = new TerraformVariable(stack, 'input', {});
  const data = { password: SecretValue.variable('password', { revision: 1 }), text: 'a ${b} "c"' };
  const overrides = [
    'plain',
    input.stringValue,
    input.numberValue,
    `port ${input.numberValue}`,
    input.listValue,
    Token.asNumberList(input.value),
    Token.asStringMap(input.value),
    input.value,
    { [input.stringValue]: 'a key' },
  ];
  const secrets = overrides.map((override, position) => {
    const secret = new KubernetesSecret(stack, `s${position}`, { name: `s${position}`, data });
    secret.resources[0].addOverride('custom', override);
    return secret;
  });
  return { stack, secrets };
}

test('a stack is what CDKTF renders when it searches all of it for tokens', () => {
  const [ours, theirs] = [stackWithSecrets().stack, stackWithSecrets().stack];
  // Any override of resources makes CDKTF see them all.
  theirs.addOverride('resource', {});
  const rendered = (stack) => ({ ...JSON.parse(Testing.synth(stack)), '//': undefined });
  expect(rendered(ours)).toEqual(rendered(theirs));
  expect(Testing.synth(ours)).not.toMatch(/TfToken|e\+2\d\d/);
});

test("a stack's override reaches into a Secret", () => {
  const { stack, secrets } = stackWithSecrets();
  const name = secrets[0].resources[0].friendlyUniqueId;
  stack.addOverride(`resource.kubernetes_secret_v1.${name}.custom`, 'changed');
  expect(JSON.parse(Testing.synth(stack)).resource.kubernetes_secret_v1[name]).toMatchObject({
    custom: 'changed',
    metadata: { name: 's0' },
  });
});
