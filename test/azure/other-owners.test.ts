import { KeyVault } from '@cdktf/provider-azurerm/lib/key-vault';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { TerraformStack, Testing } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { AzapiProvider, ContainerAppSecrets, KeyVaultReference } from 'cdktf-secrets/azure';
import { PushSecret, SecretDestination } from 'cdktf-secrets/stores';
import { ownApp } from '../e2e/azure/forms';
import { bareResource } from '../support/bare-resource';
import { GOOD, IDENTITY_ID, PASTED, VAULT, VAULT_ID } from './bad-input';
import { toProps } from './settings';

function newStack() {
  const stack = new TerraformStack(Testing.app(), 'stack');
  new AzurermProvider(stack, 'azurerm', { features: [{}] });
  return stack;
}

describe('a reference as an App Service setting', () => {
  const VERSION = '0123456789abcdef0123456789abcdef';

  test('has the clean URL', () => {
    expect(KeyVaultReference.fromUrl('https://KV1.vault.azure.net//secrets/db/').toAppSetting()).toBe(
      `@Microsoft.KeyVault(SecretUri=${VAULT}/secrets/db)`,
    );
    expect(KeyVaultReference.fromVault(`${VAULT}/`, 'db', { version: VERSION }).toAppSetting()).toBe(
      `@Microsoft.KeyVault(SecretUri=${VAULT}/secrets/db/${VERSION})`,
    );
  });

  test.each([
    [KeyVaultReference.fromUrl(PASTED), 'must be a Key Vault URL'],
    [KeyVaultReference.fromUrl(GOOD.secrets.db, { identity: IDENTITY_ID }), 'keyVaultReferenceIdentityId'],
    [KeyVaultReference.fromUrl(GOOD.secrets.db, { version: VERSION } as any), 'Put the version in the URL'],
    [KeyVaultReference.fromVault(VAULT, 'db', { verison: VERSION } as any), 'Did you mean version?'],
    [KeyVaultReference.fromVault(VAULT, 'db', { version: '' }), 'version is empty'],
    [KeyVaultReference.fromVault(VAULT, undefined as any), 'name is required'],
  ])('refuses what the site would get wrong (%#)', (reference, message) => {
    expect(() => reference.toAppSetting()).toThrow(message);
    expect(() => reference.toAppSetting()).not.toThrow(PASTED);
  });
});

describe('an azapi_resource', () => {
  const type = 'Microsoft.App/containerApps@2025-07-01';
  const template = { containers: [{ name: 'main', env: [{ name: 'MODE', value: 'fast' }] }] };
  const secrets = (name: string) => ({ properties: { configuration: { secrets: [{ name }] } } });

  test.each([
    ['another type', { type: 'Microsoft.Web/sites@2024-04-01' }, {}, 'app must have the type Microsoft.App/'],
    ['a body that is code', { body: '${local.body}' }, {}, 'app must have a body whose properties'],
    ['an identity in its body', { body: { identity: {}, properties: { template } } }, {}, 'to the identity block'],
    ['secrets in sensitive_body', { sensitive_body: secrets('db') }, {}, "secrets['db'] is set on stack/app already"],
    ['a variable that it has', {}, { env: { main: { MODE: 'db' } } }, "env['main']['MODE'] is set on stack/app"],
    ['an unknown container', {}, { env: { mian: { A: 'db' } } }, "the key of env['mian'] must name a container"],
  ])('is refused with %s', (_, own, settings, message) => {
    const stack = newStack();
    new AzapiProvider(stack, 'azapi', {});
    const app = bareResource(stack, 'app', 'azapi_resource', { type, body: { properties: { template } }, ...own });
    expect(() => new ContainerAppSecrets(stack, 'it', { app, ...toProps({ ...GOOD, ...settings }) })).toThrow(message);
  });
});

describe("a vault's firewall", () => {
  const closed = { networkAcls: { defaultAction: 'Deny', bypass: 'AzureServices' } };
  const written = (vault: KeyVault) =>
    new PushSecret(vault.cdktfStack, 'push', {
      destination: SecretDestination.keyVault({ vaultId: vault.id, name: 'db' }),
      value: SecretValue.variable('db', { revision: 1 }),
    }).keyVaultReference;

  test.each<[string, object, (vault: KeyVault) => KeyVaultReference, number]>([
    ['that denies', closed, (vault) => KeyVaultReference.fromVault(vault, 'db'), 1],
    ['that a URL names', closed, () => KeyVaultReference.fromUrl(GOOD.secrets.db), 1],
    ['that a writer writes to', closed, written, 1],
    ['without public access', { publicNetworkAccessEnabled: false }, () => KeyVaultReference.fromVault(VAULT, 'db'), 1],
    ['that allows', {}, (vault) => KeyVaultReference.fromVault(vault, 'db'), 0],
    ['that is not used', closed, () => KeyVaultReference.fromUrl('https://kv12.vault.azure.net/secrets/db'), 0],
  ])('%s draws this many warnings', (_, settings, reference, count) => {
    const stack = newStack();
    const place = { name: 'kv1', resourceGroupName: 'rg', location: 'westeurope', tenantId: 't', skuName: 'standard' };
    const secrets = { db: reference(new KeyVault(stack, 'vault', { ...place, ...settings })) };
    const { node } = new ContainerAppSecrets(stack, 'it', {
      app: ownApp(stack, 'app'),
      identity: IDENTITY_ID,
      secrets,
    });
    Testing.synth(stack);
    const warnings = node.metadata.filter(({ type }) => /warn/.test(type)).map(({ data }) => data);
    expect(warnings).toEqual(
      Array(count).fill(expect.stringContaining('stack/vault, whose firewall denies by default')),
    );
  });
});

test.each([
  [{ followVersions: true, version: '0'.repeat(32) }, 'version is given, and so is followVersions'],
  [{}, 'Or give { followVersions: true }'],
])('SecretValue.keyVault refuses %j', (options, message) => {
  expect(() => SecretValue.keyVault({ vaultId: VAULT_ID, name: 'db', ...options } as any)).toThrow(message);
});
