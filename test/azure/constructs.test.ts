import { ContainerAppEnvironmentDaprComponent } from '@cdktf/provider-azurerm/lib/container-app-environment-dapr-component';
import { DataAzurermKeyVault } from '@cdktf/provider-azurerm/lib/data-azurerm-key-vault';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { Lazy, TerraformStack, TerraformVariable, Testing } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { AzapiProvider, ContainerAppSecrets, ContainerAppSecretsPatch, KeyVaultReference } from 'cdktf-secrets/azure';
import type { Construct } from 'constructs';
import fc from 'fast-check';
import { ownApp } from '../e2e/azure/forms';
import * as bad from './bad-input';
import { APP_ID, GOOD, IDENTITY_ID, VAULT, VAULT_ID } from './bad-input';
import { toProps, type Settings } from './settings';

function newStack(azapi = {}) {
  const stack = new TerraformStack(Testing.app(), 'stack');
  new AzurermProvider(stack, 'azurerm', { features: [{}] });
  new AzapiProvider(stack, 'azapi', azapi);
  return stack;
}

const own = (settings: Settings, stack = newStack(), app: any = ownApp(stack, 'app')) =>
  new ContainerAppSecrets(stack, 'it', { app, ...toProps({ ...GOOD, ...settings }) });
const patch = (settings: Settings, stack = newStack(), id = 'it') =>
  new ContainerAppSecretsPatch(stack, id, toProps({ appId: APP_ID, ...GOOD, ...settings }));
const synth = (scope: Construct) => JSON.parse(Testing.synth(TerraformStack.of(scope), true));
const appOf = (scope: Construct) => synth(scope).resource.azurerm_container_app.app;
const warnings = ({ node }: Construct) => node.metadata.filter(({ type }) => /warn/.test(type)).map(({ data }) => data);

describe.each([
  ['ContainerAppSecrets', own, bad.BAD_FOR_NATIVE],
  ['ContainerAppSecretsPatch', patch, bad.BAD_FOR_PATCH],
])('%s refuses at synth', (_, make, special) => {
  test.each([...bad.BAD_VALUES, ...bad.BAD_SHAPES, ...special])('$name', ({ settings, place, message }) => {
    expect(() => make(settings)).toThrow(`stack/it: ${place} `);
    expect(() => make(settings)).toThrow(message);
    expect(() => make(settings)).not.toThrow(bad.PASTED);
  });

  test.each([
    ['a list for a map', { env: { main: ['db'] } }, "env['main'] must be an object"],
    ['a map that is a token', { env: Lazy.anyValue({ produce: () => ({}) }) }, 'env must be an object'],
    ['a volume without mounts', { volumes: { v: {} } }, "volumes['v'].mounts must be an object"],
    ['a misspelt grant', { vaultId: VAULT_ID, access: { grant: 'role' } }, 'access.grant must be a KeyVaultGrant'],
  ])('%s', (_, settings, message) => {
    expect(() => make(settings)).toThrow(message);
  });
});

describe('KeyVaultReference', () => {
  const VERSION = '0123456789abcdef0123456789abcdef';
  const using = (db: unknown, stack = newStack(), more = {}) =>
    new ContainerAppSecrets(stack, 'it', {
      app: ownApp(stack, 'app'),
      identity: IDENTITY_ID,
      secrets: { db } as any,
      ...more,
    });
  const urlOf = (reference: KeyVaultReference) => appOf(using(reference)).secret[0].key_vault_secret_id;

  test('any spelling of a URL gives the clean one', () => {
    const slashes = fc.constantFrom('/', '//');
    const spelling = fc.record({
      domain: fc.constantFrom('vault.azure.net', 'vault.azure.cn', 'vault.usgovcloudapi.net'),
      name: fc.oneof(fc.constant('secrets'), fc.stringMatching(/^[-0-9a-zA-Z]{1,20}$/)),
      version: fc.constantFrom('', VERSION),
      upper: fc.boolean(),
      port: fc.constantFrom('', ':443'),
      gaps: fc.tuple(slashes, slashes, slashes, fc.constantFrom('', '/')),
    });
    const holds = fc.property(spelling, ({ domain, name, version, upper, port, gaps: [a, b, c, end] }) => {
      const origin = `https://my-kv.${domain}`;
      const typed = `${upper ? origin.toUpperCase() : origin}${port}${a}secrets${b}${name}${version && c + version}${end}`;
      expect(urlOf(KeyVaultReference.fromUrl(typed))).toBe(`${origin}/secrets/${name}${version && `/${version}`}`);
    });
    fc.assert(holds, { seed: 7, numRuns: 60 });
  });

  test('a vault and a name follow the latest version unless one is pinned', () => {
    expect(urlOf(KeyVaultReference.fromVault(`${VAULT}/`, 'db'))).toBe(`${VAULT}/secrets/db`);
    expect(urlOf(KeyVaultReference.fromVault(VAULT, 'db', { version: VERSION }))).toBe(
      `${VAULT}/secrets/db/${VERSION}`,
    );
    expect(() => urlOf(KeyVaultReference.fromVault(VAULT, 'db', { version: '' }))).toThrow('version is empty');
    expect(() => urlOf(KeyVaultReference.fromVault('kv1', 'db'))).toThrow('must be a Key Vault URL');
  });

  test('an option that would be dropped, and a missing vault, are refused', () => {
    const pinned = KeyVaultReference.fromUrl(GOOD.secrets.db, { version: VERSION } as any);
    expect(() => urlOf(pinned)).toThrow("secrets['db'].version is not an option");
    expect(() => urlOf(KeyVaultReference.fromVault(VAULT, 'db', { verison: VERSION } as any))).toThrow(
      'verison is not',
    );
    expect(() => urlOf(KeyVaultReference.fromVault(undefined as any, 'db'))).toThrow("secrets['db'].vault is required");
  });

  test('a vault resource brings its ID, and nothing reads the secret', () => {
    const stack = newStack();
    const vault = new DataAzurermKeyVault(stack, 'vault', { name: 'kv1', resourceGroupName: 'rg' });
    const config = synth(using(KeyVaultReference.fromVault(vault, 'db'), stack, { access: {} }));
    expect(JSON.stringify(config.locals)).toContain('data.azurerm_key_vault.vault.id');
    expect(Object.keys(config.data).sort()).toEqual(['azurerm_key_vault', 'azurerm_user_assigned_identity']);
    expect(config.ephemeral).toBeUndefined();
  });

  test.each([bad.PASTED, SecretValue.unsafePlainText(bad.PASTED)])('nothing else stands in for one (%#)', (value) => {
    expect(() => using(value)).toThrow("stack/it: secrets['db'] must be a KeyVaultReference.");
    expect(() => using(value)).not.toThrow(bad.PASTED);
  });
});

describe('ContainerAppSecrets', () => {
  test('takes system for System, turns it on, and warns of the cycle', () => {
    const secrets = own({ identity: 'system' });
    expect(appOf(secrets)).toMatchObject({ identity: { type: 'SystemAssigned' }, secret: [{ identity: 'System' }] });
    expect(warnings(secrets)).toEqual([expect.stringContaining('exists only once the app does')]);
    expect(warnings(own({}))).toEqual([]);
  });

  test('lists an identity that the app has once, and leaves shared props alone', () => {
    const stack = newStack();
    const app = ownApp(stack, 'app');
    app.putIdentity({ type: 'UserAssigned', identityIds: Object.freeze([IDENTITY_ID]) as string[] });
    const before = app.templateInput!.container as any[];
    const copy = structuredClone(before);
    const secrets = own({ env: { main: { DB: 'db' } } }, stack, app);
    expect(appOf(secrets)).toEqual(appOf(secrets));
    expect(appOf(secrets).identity).toEqual({ type: 'UserAssigned', identity_ids: [IDENTITY_ID] });
    expect(before).toEqual(copy);
  });

  test.each([
    [
      'a secret that the app has',
      { secrets: { plain: GOOD.secrets.db } },
      "secrets['plain'] is set on stack/app already",
    ],
    ['a variable that the app has', { env: { main: { MODE: 'db' } } }, "env['main']['MODE'] is set on stack/app"],
    ['an unknown scale rule', { scaleRules: { nope: { a: 'db' } } }, 'must name a scale rule of the app'],
    ['a mount in an unknown container', { volumes: { v: { mounts: { nope: '/m' } } } }, 'must name a container'],
    ['chosen files', { volumes: { v: { mounts: {}, files: { a: 'db' } } } }, 'cannot be set through azurerm'],
  ])('refuses %s', (_, settings, message) => {
    const stack = newStack();
    expect(() => own(settings, stack, ownApp(stack, 'app', { plain: 'x' }))).toThrow(message);
  });

  test("checks the app's own uses of secrets", () => {
    const stack = newStack();
    const app = ownApp(stack, 'job');
    own({}, stack, app);
    app.putRegistry([{ server: 'ghcr.io', username: 'ci', passwordSecretName: 'gone' }]);
    expect(() => synth(stack)).toThrow('the registry ghcr.io of stack/job must name one of the secrets');
  });

  test("warns of a vault URL as the value of one of the app's own secrets", () => {
    const stack = newStack();
    const found = warnings(own({}, stack, ownApp(stack, 'app', { url: GOOD.secrets.db, other: 'text' })));
    expect(found).toEqual([expect.stringContaining('the secret url of stack/app is a Key Vault reference')]);
  });

  test('still waits after dependsOn is set on the app', () => {
    const stack = newStack();
    const app = ownApp(stack, 'app');
    own({ vaultId: VAULT_ID, access: {} }, stack, app);
    app.dependsOn = ['terraform_data.late'];
    expect(appOf(stack).depends_on).toEqual(
      expect.arrayContaining(['terraform_data.late', expect.stringMatching(/^time_sleep/)]),
    );
  });

  test('a grant keeps its address when its URL becomes another token', () => {
    const grantsFor = (name: string) => {
      const stack = newStack();
      const secrets = { db: new TerraformVariable(stack, name, {}).stringValue };
      const { locals } = synth(own({ secrets, vaultId: VAULT_ID, access: {} }, stack));
      return [...new Set(JSON.stringify(locals).match(/\b[0-9a-f]{12}\b(?!\/)/g))];
    };
    expect(grantsFor('latest')).toHaveLength(1);
    expect(grantsFor('pinned')).toEqual(grantsFor('latest'));
  });

  test('refuses blocks that it cannot see', () => {
    const stack = newStack();
    const app = ownApp(stack, 'app');
    app.putSecret(Lazy.anyValue({ produce: () => [] }));
    expect(() => own({}, stack, app)).toThrow('secrets cannot be added to blocks that are a token');
  });

  test("refuses a Dapr component, an ID, and another stack's app", () => {
    const stack = newStack();
    const component = new ContainerAppEnvironmentDaprComponent(stack, 'dapr', {} as any);
    expect(() => own({}, stack, component)).toThrow('secretstores.azure.keyvault');
    expect(() => own({}, newStack(), APP_ID)).toThrow('use ContainerAppSecretsPatch');
    expect(() => own({}, newStack(), ownApp(stack, 'app'))).toThrow('must be in the same stack');
  });

  test('a grant keeps its address when its secret is renamed, pinned or used twice', () => {
    const keys = (secrets: object) => {
      const { locals } = synth(own({ secrets, vaultId: VAULT_ID, access: {} }));
      return JSON.stringify(Object.entries(locals).find(([name]) => name.endsWith('it_grants'))).match(/[0-9a-f]{12}/g);
    };
    const before = keys({ db: `${VAULT}/secrets/db` });
    expect(before).toHaveLength(1);
    expect(keys({ a: `${VAULT}/secrets/DB/`, b: `${VAULT}/secrets/db/${'0'.repeat(32)}` })).toEqual(before);
    expect(keys({ db: `${VAULT}/secrets/other` })).not.toEqual(before);
  });
});

describe('ContainerAppSecretsPatch', () => {
  test('refuses a second patch of one app, however its ID is spelt', () => {
    const stack = newStack();
    const { stringValue } = new TerraformVariable(stack, 'app', {});
    patch({}, stack, 'first');
    patch({ appId: stringValue }, stack, 'second');
    patch({ appId: `${APP_ID}2` }, stack, 'other');
    expect(() => patch({ appId: APP_ID.toUpperCase() }, stack, 'a')).toThrow('is already patched by stack/first');
    expect(() => patch({ appId: stringValue }, stack, 'b')).toThrow('is already patched by stack/second');
  });

  test.each(['app', 'job'] as const)('points to the native construct for an azurerm %s of the stack', (kind) => {
    const literal = APP_ID.replace('containerApps/theirs', kind === 'app' ? 'containerApps/ours' : 'jobs/ours');
    for (const idOf of [(app: any) => app.id, () => literal]) {
      const stack = newStack();
      const found = warnings(patch({ appId: idOf(ownApp(stack, kind)) }, stack));
      expect(found).toEqual([expect.stringContaining('Use ContainerAppSecrets')]);
    }
    const stack = newStack();
    ownApp(stack, kind);
    expect(warnings(patch({}, stack))).toEqual([]);
  });

  test.each(['2.9.0', '= 2.8', '~> 2.9.0', '~> 1.15', '>= 2.0, < 2.10', '<= 2.9.9'])('refuses azapi %s', (version) => {
    expect(() => synth(patch({}, newStack({ version })))).toThrow('stack/it needs azapi 2.10.0 or later');
  });

  test.each(['2.10.0', '~> 2.0', '>= 1.0', '<= 2.10.0', '< 3'])('adds its minimum to azapi %s', (version) => {
    const { azapi } = synth(patch({}, newStack({ version }))).terraform.required_providers;
    expect(azapi.version).toBe(`${version}, >= 2.10.0`);
  });

  test('needs azapi 2.11 to remove', () => {
    expect(() => synth(patch({ remove: ['old'] }, newStack({ version: '2.10.0' })))).toThrow('needs azapi 2.11.0');
  });

  test('says which provider is missing', () => {
    const stack = new TerraformStack(Testing.app(), 'stack');
    patch({ vaultId: VAULT_ID, access: {} }, stack);
    expect(() => synth(stack)).toThrow(/needs the azapi provider[^]*needs the azurerm provider/);
  });
});
