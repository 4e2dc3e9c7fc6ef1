import { SecretValue } from 'cdktf-secrets';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { Cluster, decoded } from '../../support/cluster';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { FLAGS, Workspace } from '../../support/workspace';

const MARKER = 'MARKER-repair-Zq8x';
const RESEND = 'cdktf-secrets:resend';

suite('the repair after a failed apply', ['tools'], () => {
  let cluster: Cluster, vault: VaultServer;
  beforeAll(async () => {
    [cluster, vault] = await Promise.all([Cluster.start(), VaultServer.start()]);
  });

  function estate(workspace: Workspace, namespace: string, count: number) {
    const names = Array.from({ length: count }, (_, index) => `s${index}`);
    return {
      names,
      configure: () =>
        workspace.synth((stack) => {
          cluster.provider(stack);
          vault.provider(stack);
          for (const name of names) {
            const password = SecretValue.vault({ mount: 'secret', path: `${namespace}/${name}`, field: 'password' });
            new KubernetesSecret(stack, name, { name, namespaces: [namespace], data: { password } });
          }
        }),
      rotate: (to: number, which = names) =>
        Promise.all(which.map((name) => vault.put(`secret/${namespace}/${name}`, { password: `${MARKER}-${to}` }))),
      values: async () => [...new Set((await cluster.list('secret', namespace)).map((each) => decoded(each).password))],
    };
  }

  test('Vault is sealed between the plan and the apply of 30 rotations: one error, one command', async () => {
    const workspace = new Workspace({ context: FLAGS });
    const { configure, rotate, values } = estate(workspace, 'sealed', 30);
    await Promise.all([cluster.createNamespaces('sealed'), rotate(1)]);
    await configure().succeed('apply', '-auto-approve');
    await rotate(2);
    await workspace.plan();
    workspace.env.VAULT_MAX_RETRIES = '0';
    expect(await vault.whileSealed(() => workspace.terraform('apply', 'tfplan'))).toMatchObject({ code: 1 });

    const refusal = await workspace.refused('apply');
    expect(refusal.match(/Error:/g)).toHaveLength(1);
    // As `cdktf deploy` passes it on.
    workspace.env.TF_CLI_ARGS_apply = /TF_CLI_ARGS_apply=(\S+) cdktf deploy test/.exec(refusal)![1]!;
    await workspace.succeed('apply', '-auto-approve');
    expect(await values()).toEqual([`${MARKER}-2`]);
    expect(await workspace.plan()).toEqual({});
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test.each([
    ['lean', 'opentofu'],
    ['lean', 'minimum'],
    ['first', 'current'],
  ] as const)('%s layout, %s: another rotation does not hide a refused one', async (layout, toolset) => {
    const namespace = `${layout}-${toolset}`;
    const workspace = new Workspace({ toolset, context: layout === 'lean' ? FLAGS : {} });
    const { configure, rotate, values } = estate(workspace, namespace, 2);
    await rotate(1);
    // A creation that fails is simply retried.
    expect(await configure().refused('apply')).toContain(`namespaces "${namespace}" not found`);
    await cluster.createNamespaces(namespace);
    await workspace.succeed('apply', '-auto-approve');

    await rotate(2, ['s0']);
    await cluster.whileRefusingUpdates(namespace, 's0', async () => {
      expect(await workspace.refused('apply')).toContain('refused for the test');
    });
    await rotate(2, ['s1']);
    expect(await workspace.refused('apply')).toMatch(/may still hold (its|their) old data/);

    workspace.context = { ...workspace.context, [RESEND]: 1 };
    await configure().deploy();
    expect(await values()).toEqual([`${MARKER}-2`]);
    expect(workspace.leaks(MARKER)).toEqual([]);
  });
});
