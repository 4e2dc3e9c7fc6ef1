import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { AwsReadPolicy, GeneratedSecret, PushSecret, SecretDestination } from 'cdktf-secrets/stores';
import { VaultProvider } from '../../../examples/providers';
import { Moto } from '../../support/moto';
import { ROOT, suite } from '../../support/tools';
import { documentedPolicy, VaultServer } from '../../support/vault';
import { Workspace } from '../../support/workspace';
import { apply, deliver, moduleCall, PASSWORD } from './helpers';

/** The actions in a store's row of the grants on a page under docs/. */
function documentedActions(page: string, store: string, service: string): string[] {
  const [, grants] = readFileSync(join(ROOT, 'docs', page), 'utf8').split('## Access for the deployer');
  const row = grants!.split('\n').find((line) => line.startsWith(`| ${store} `))!;
  return [...row.matchAll(/`(\w+:)?([A-Z]\w+)`/g)].map(([, prefix = `${service}:`, action]) => prefix + action);
}

const awsActions = (page: string) => [
  ...documentedActions(page, 'AWS Secrets Manager', 'secretsmanager'),
  ...documentedActions(page, 'AWS SSM', 'ssm'),
];

suite('the documented grants', ['tools'], () => {
  let vault: VaultServer;

  beforeAll(async () => {
    vault = await VaultServer.start();
  });

  test("let a token with nothing else generate, push, rotate and destroy in Vault, with the provider's defaults", async () => {
    const paths = ['made', 'pushed', 'module'];
    const policy = paths.map((path) => documentedPolicy('generate-and-push.md').replaceAll('apps/db', path));
    await vault.allowExactly('deployer', policy.join('\n'));
    const workspace = new Workspace();
    const deploy = async (revision: number) => {
      const at = (path: string) => ({ mount: 'secret', path, field: 'password' });
      const password = moduleCall('generated-secret', { ...at('module'), revision });
      workspace.write('modules.tf.json', JSON.stringify({ module: { password } })).synth((stack) => {
        new VaultProvider(stack, 'vault', { address: vault.address, token: 'deployer' });
        const destination = SecretDestination.vault(at('made'));
        const { value } = new GeneratedSecret(stack, 'made', { destination, revision });
        deliver(stack, 'pushed', { password: value });
      });
      await apply(workspace);
      const [made, pushed, module] = await stored();
      expect([made, pushed, module]).toEqual([expect.stringMatching(PASSWORD), made, expect.stringMatching(PASSWORD)]);
      return made;
    };
    const stored = () => Promise.all(paths.map(async (path) => (await vault.get(`secret/${path}`))?.password));

    expect(await deploy(1)).not.toBe(await deploy(2));
    await workspace.succeed('destroy', '-auto-approve');
    expect(await stored()).toEqual([undefined, undefined, undefined]);
  });

  // moto's own check of policies is not AWS's, so this compares the calls with the lists.
  test('name each call that the aws provider makes to read, and to generate, push, rotate and destroy', async () => {
    const moto = await Moto.start();
    await Promise.all([moto.putSecret('read', 'a'), moto.putParameter('/read', 'b')]);
    const workspace = new Workspace();
    const configure = (build: (stack: TerraformStack) => void) =>
      workspace.synth((stack) => {
        vault.provider(stack);
        moto.provider(stack);
        build(stack);
      });

    let granted: string[] = [];
    await configure((stack) => {
      deliver(stack, 'read', { a: SecretValue.awsSecretsManager('read'), b: SecretValue.awsSsm('/read') });
      granted = AwsReadPolicy.of(stack).statements.flatMap(({ actions }) => actions);
    }).plan();
    expect(moto.actionsOfTerraform()).toEqual(granted.sort());
    expect(awsActions('stores.md')).toEqual(expect.arrayContaining(granted));

    for (const revision of [1, 2]) {
      const write = (stack: TerraformStack) => {
        for (const at of [SecretDestination.awsSecretsManager, SecretDestination.awsSsm]) {
          const { value } = new GeneratedSecret(stack, `made-${at.name}`, { destination: at('/made'), revision });
          new PushSecret(stack, `pushed-${at.name}`, { destination: at('/pushed'), value });
        }
      };
      await apply(configure(write));
      // The provider takes its labels off a version that is no longer the current one.
      await moto.putSecret('/made', 'rotated by someone else');
    }
    await workspace.succeed('destroy', '-auto-approve');
    const documented = [...awsActions('stores.md'), ...awsActions('generate-and-push.md')];
    expect(moto.actionsOfTerraform()).toContain('secretsmanager:UpdateSecretVersionStage');
    expect(moto.actionsOfTerraform().filter((action) => !documented.includes(action))).toEqual([]);
  });
});
