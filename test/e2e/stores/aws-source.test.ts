import { TerraformVariable, type TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { ACCOUNT, Moto } from '../../support/moto';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { Workspace } from '../../support/workspace';
import { apply, deliver } from './helpers';

const MARKER = 'aws-marker-5e02d8';
const FAR = 'us-east-2';

// The provider takes seconds to start, so each command carries several cases.
suite('AWS as a source, with the real provider and moto', ['tools'], () => {
  let vault: VaultServer;
  let moto: Moto;
  let workspace: Workspace;

  beforeAll(async () => {
    [vault, moto] = await Promise.all([VaultServer.start(), Moto.start()]);
    workspace = new Workspace();
  });

  const token = (stack: TerraformStack, name: string, value: string) =>
    new TerraformVariable(stack, name, { default: value }).stringValue;
  const delivered = async (path: string) => (await vault.get(`secret/${path}`))!.value;

  test('reads an ARN that is a token in its own region, and follows an SSM parameter', async () => {
    const { ARN } = await moto.putSecret('db', `${MARKER}-far`, FAR);
    await moto.putSecret('db', `${MARKER}-near`);
    await moto.putParameter('/db', `${MARKER}-far`, FAR);
    await moto.putParameter('/db', `${MARKER}-near`);
    for (const name of ['/rotated', '/remade', '/pinned']) await moto.putParameter(name, 'first');
    workspace.synth((stack) => {
      stack.node.setContext('cdktf-secrets:trackPinnedVersions', true);
      vault.provider(stack);
      moto.provider(stack);
      const parameter = `arn:aws:ssm:${FAR}:${token(stack, 'account', ACCOUNT)}:parameter/db`;
      deliver(stack, 'tokens', {
        secretArn: SecretValue.awsSecretsManager(token(stack, 'arn', ARN)),
        secretName: SecretValue.awsSecretsManager(token(stack, 'name', 'db')),
        parameterArn: SecretValue.awsSsm(parameter, { revision: 1 }),
        parameterName: SecretValue.awsSsm(token(stack, 'path', '/db'), { revision: 1 }),
      });
      deliver(stack, 'rotated', { value: SecretValue.awsSsm('/rotated') });
      deliver(stack, 'remade', { value: SecretValue.parse('ref+awsssm://remade') });
      deliver(stack, 'pinned', { value: SecretValue.awsSsm('/pinned', { version: 1 }) });
    });
    await apply(workspace);
    const [far, near] = [`${MARKER}-far`, `${MARKER}-near`];
    expect(await vault.get('secret/tokens')).toEqual({
      secretArn: far,
      secretName: near,
      parameterArn: far,
      parameterName: near,
    });

    await moto.putParameter('/rotated', 'second');
    for (const Name of ['/remade', '/pinned']) {
      await moto.api('ssm', 'DeleteParameter', { Name });
      await moto.putParameter(Name, 'made again');
    }
    expect(Object.keys(await workspace.plan()).join()).not.toContain('tokens');
    await moto.putParameter('/rotated', 'third');
    const stale = await workspace.terraform('apply', 'tfplan');
    expect(stale.output.replace(/\s+/g, ' ')).toContain('parameter /rotated, which has changed since the plan');
    expect(await Promise.all(['rotated', 'remade', 'pinned'].map(delivered))).toEqual([
      'first',
      'made again',
      'made again',
    ]);
    await apply(workspace);
    expect(await delivered('rotated')).toBe('third');
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  // moto's ciphertext is the value behind a prefix, so a search for leaks can cover only what is not followed.
  test('stores only the ciphertext of a parameter that it follows', () => {
    const values = workspace
      .state()
      .resources.filter(({ type }: any) => type === 'aws_ssm_parameter')
      .map(({ instances }: any) => instances[0].attributes.value);
    expect(values).toEqual(Array(3).fill(expect.stringMatching(/^kms:/)));
  });

  test.each(['current', 'opentofu'] as const)(
    'refuses to follow a parameter that is not encrypted, before it is stored: %s',
    async (toolset) => {
      await moto.api('ssm', 'PutParameter', { Name: '/plain', Value: MARKER, Type: 'String', Overwrite: true });
      const own = new Workspace({ toolset }).synth((stack) => {
        vault.provider(stack);
        moto.provider(stack);
        deliver(stack, 'plain', { value: SecretValue.awsSsm('/plain') });
      });
      const { output } = await own.terraform('plan', '-out=tfplan');
      expect(output.replace(/\s+/g, ' ')).toContain('To follow the SSM parameter /plain would store its text');
      expect(own.leaks(MARKER)).toEqual([]);
    },
  );
});
