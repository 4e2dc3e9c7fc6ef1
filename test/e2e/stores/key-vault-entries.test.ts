import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { TerraformOutput, type TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { GeneratedSecret, PushSecret, SecretDestination } from 'cdktf-secrets/stores';
import { AzureStandIn, OTHER_SUBSCRIPTION, type Vault } from '../../support/azure';
import { suite } from '../../support/tools';
import { Workspace } from '../../support/workspace';
import { apply, moduleCall } from './helpers';

const MARKER = 'entry-marker-4be210';
const NAMES = ['made', 'pushed', 'module'];
const DAY = 86_400;

suite('Key Vault entries', ['tools'], () => {
  let azure: AzureStandIn;
  let vault: Vault;
  let far: Vault;
  let workspace: Workspace;

  beforeAll(async () => {
    azure = await AzureStandIn.start();
    vault = azure.directory.addVault('kv1');
    far = azure.directory.addVault('far', { subscription: OTHER_SUBSCRIPTION });
    vault.policyTags = { costCentre: '7' };
    workspace = new Workspace({ env: azure.env });
    workspace.variables = { password: MARKER };
  });
  afterAll(() => azure.stop());

  function configure(revision: number, tags: Record<string, string>, contentType: string, hasAlias = true) {
    const inputs = { vault_id: vault.id, name: 'module', tags, content_type: contentType, validity_days: 30, revision };
    const module = { module: moduleCall('generated-secret/key-vault', inputs) };
    const output = { module: { value: '${module.module.url}/${module.module.version}' } };
    return workspace.write('module.tf.json', JSON.stringify({ module, output })).synth((stack: TerraformStack) => {
      new AzurermProvider(stack, 'azurerm', { features: [{}] });
      const other = new AzurermProvider(stack, 'other', {
        features: [{}],
        alias: 'other',
        subscriptionId: OTHER_SUBSCRIPTION,
      });
      const at = (name: string, more: object) =>
        SecretDestination.keyVault({ vaultId: vault.id, name, tags, contentType, ...more });
      const value = SecretValue.variable('password', { revision });
      const writers = {
        made: new GeneratedSecret(stack, 'a', { destination: at('made', { validityDays: 30 }), revision }),
        pushed: new PushSecret(stack, 'b', {
          destination: at('pushed', { expirationDate: '2040-01-01T00:00:00Z' }),
          value,
        }),
      };
      for (const [name, { keyVaultSecret }] of Object.entries(writers)) {
        new TerraformOutput(stack, name, { value: `${keyVaultSecret.url}/${keyVaultSecret.version}` });
      }
      const destination = SecretDestination.keyVault({
        vaultId: far.id,
        name: 'far',
        provider: hasAlias ? other : undefined,
      });
      new PushSecret(stack, 'far', { destination, value });
    });
  }

  function expectEntries(versions: number, tags: object, contentType: string) {
    for (const name of NAMES) {
      const entry = vault.get(name)!;
      const shown = Object.entries(entry.tags!).filter(([key]) => !key.startsWith('cdktf-secrets-'));
      expect([name, Object.fromEntries(shown), entry.contentType]).toEqual([
        name,
        { ...tags, costCentre: '7' },
        contentType,
      ]);
      expect(vault.versions(name)).toHaveLength(versions);
      expect(workspace.state().outputs[name].value).toBe(`${vault.url(name)}/${entry.version}`);
      const expiry = name === 'pushed' ? Date.UTC(2040, 0) / 1000 : Date.now() / 1000 + 30 * DAY;
      expect(Math.abs((entry.attributes.exp as number) - expiry)).toBeLessThan(DAY / 24);
    }
  }

  test("a vault outside the provider's subscription is refused, with the fix", async () => {
    expect(await configure(1, {}, 'text/plain', false).refused()).toContain(
      `far/far is not in the provider's subscription, where azurerm would lose it after one apply. Give it a provider with an alias and subscription_id = ${OTHER_SUBSCRIPTION}.`,
    );
  });

  test('they get expiry, content type and tags, and offer their URL and version', async () => {
    await apply(configure(1, { team: 'a', old: 'x' }, 'text/plain'));
    expectEntries(1, { team: 'a', old: 'x' }, 'text/plain');
    expect(far.get('far')!.value).toBe(MARKER);
    expect(await workspace.plan()).toEqual({});
  });

  test('new settings keep the version, and the tags of others', async () => {
    for (const name of NAMES) vault.get(name)!.tags!.owner = 'them';
    await apply(configure(1, { team: 'b' }, 'text/x-password'));
    expectEntries(1, { team: 'b', owner: 'them' }, 'text/x-password');
  });

  test('a rotation keeps all settings, and offers the new version in the same apply', async () => {
    await configure(2, { team: 'b' }, 'text/x-password').deploy();
    expectEntries(2, { team: 'b', owner: 'them' }, 'text/x-password');
    expect(workspace.leaks(...NAMES.map((name) => vault.get(name)!.value))).toEqual([]);
  });
});
