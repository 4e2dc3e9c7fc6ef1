import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { UserAssignedIdentity } from '@cdktf/provider-azurerm/lib/user-assigned-identity';
import { ContainerAppSecrets, KeyVaultGrant, KeyVaultReference } from 'cdktf-secrets/azure';
import { token } from '../../../src/terraform/argument';
import { Resource } from '../../../src/terraform/elements';
import { object } from '../../../src/terraform/expression';
import { reference, toArguments } from '../../azure/settings';
import { LOCATION } from '../../support/azure';
import { suite } from '../../support/tools';
import { FORMS, native, ownApp, patch } from './forms';
import {
  ALL_MARKERS,
  grants,
  NEW_IDENTITY as newIdentity,
  THEIR_SECRETS,
  VALUES,
  VAULT_MARKERS,
  world,
  type World,
} from './world';

// azurerm itself waits 20 s after a role assignment, so a grant here acts later than that. The tests sleep together.
const GRANT_DELAY = 36_000;
const waitSeconds = 17;

function firstApp({ azure, vault }: World, wait: number) {
  azure.directory.grantDelay = GRANT_DELAY;
  return {
    newIdentity,
    secrets: { db: vault.url('db'), api: vault.url('api') },
    secretIdentities: { api: azure.directory.addIdentity('given').id },
    env: { main: { DB: 'db', API: 'api' } },
    vaultId: vault.id,
    access: { waitSeconds: wait },
    checkExistence: true,
  };
}

suite('access for ContainerAppSecrets', ['tools'], () => {
  test.concurrent.each(FORMS)('%s: one apply gives identity, grants and app', async (form) => {
    const here = await world();
    const { azure, vault, workspace } = here;
    const app = firstApp(here, waitSeconds);
    await native(workspace, form, { app }).deploy();
    const made = azure.apps.get(azure.apps.id('ours'))!;
    expect(made.writes).toHaveLength(1);
    expect(made.environment('main')).toEqual({ MODE: 'fast', DB: VALUES.db, API: VALUES.api });
    expect(grants(here)).toEqual(['given kv1/secrets/api', 'made kv1/secrets/db']);

    // One more grant: the wait runs again, and the other grants stay.
    vault.set('more', 'more');
    const more = { ...app, secrets: { ...app.secrets, more: vault.url('more') } };
    const changes = Object.entries(await native(workspace, form, { app: more }).plan());
    const actions = (type: string) => changes.filter(([address]) => address.includes(type)).map(([, action]) => action);
    expect([actions('time_sleep'), actions('role_assignment')]).toEqual([['replace'], ['create']]);
    expect(vault.valueReads).toBe(0);
    expect(workspace.leaks(...VAULT_MARKERS)).toEqual([]);
  });

  test.concurrent('the same apply fails without the wait', async () => {
    const here = await world();
    const failure = await native(here.workspace, 'json', { app: firstApp(here, 0) }).refused('apply');
    expect(failure).toContain('Unable to get value using Managed identity');
    expect(grants(here)).toHaveLength(2);
  });

  test.concurrent.each([
    ['json', 'vault'],
    ['module', 'vault'],
    ['json', 'policy'],
    ['module', 'policy'],
  ] as const)('%s: the secrets of a job share one %s grant', async (form, grant) => {
    const here = await world('current', { rbac: grant === 'vault' });
    const { azure, vault, workspace } = here;
    const { id, principalId } = azure.directory.addIdentity('given');
    const secrets = { db: vault.url('db'), api: vault.url('api') };
    const job = { identity: id, secrets, vaultId: vault.id.toLowerCase(), access: { grant, waitSeconds: 0 } };
    await native(workspace, form, { job }).deploy();
    expect(azure.apps.get(azure.apps.id('ours', 'jobs'))!.secretValues).toEqual({ db: VALUES.db, api: VALUES.api });
    expect(grants(here)).toEqual(grant === 'vault' ? ['given kv1'] : []);
    const policies = [...vault.policies].map(([holder, { entry }]) => [holder, entry.permissions.secrets]);
    expect(policies).toEqual(grant === 'policy' ? [[principalId, ['Get']]] : []);
  });

  test.concurrent.each(['json', 'module'] as const)(
    '%s: takes a vault and an identity that are unknown at plan',
    async (form) => {
      const { azure, vault, workspace } = await world('current', { rbac: false });
      const access = { grant: KeyVaultGrant.ACCESS_POLICY, waitSeconds: 0 };
      const configure = (release: string) => {
        const identity = { name: 'given', resourceGroupName: 'rg', location: LOCATION, tags: { release } };
        const input = { id: vault.id, uri: vault.uri };
        if (form === 'module') {
          const resource = {
            terraform_data: { vault: { input } },
            azurerm_user_assigned_identity: { given: toArguments(identity) },
          };
          const app = {
            identity: reference('azurerm_user_assigned_identity.given.id'),
            vaultId: reference('terraform_data.vault.output.id'),
            secrets: { db: reference('"${terraform_data.vault.output.uri}/secrets/db"') },
          };
          workspace.write('others.tf.json', JSON.stringify({ resource }));
          return native(workspace, form, { app: { ...app, access, checkExistence: true } });
        }
        return workspace.synth((stack) => {
          new AzurermProvider(stack, 'azurerm', { features: [{}] });
          const made = new Resource(stack, 'vault', { type: 'terraform_data', body: { input: object(input) } });
          const attributes = { id: token(made.get('output', 'id')), vaultUri: token(made.get('output', 'uri')) };
          new ContainerAppSecrets(stack, 'secrets', {
            app: ownApp(stack, 'app'),
            identity: new UserAssignedIdentity(stack, 'given', identity).id,
            secrets: { db: KeyVaultReference.fromVault(attributes, 'db') },
            access,
            checkExistence: true,
          });
        });
      };
      await configure('1').deploy();
      expect(azure.apps.get(azure.apps.id('ours'))!.secretValues).toEqual({ db: VALUES.db });
      // A change to the identity leaves its grant alone.
      const changes = Object.entries(await configure('2').plan()).filter(([, action]) => action !== 'read');
      expect(changes).toEqual([['azurerm_user_assigned_identity.given', 'update']]);
    },
  );
});

suite('access for ContainerAppSecretsPatch', ['tools', 'azapi'], () => {
  test.concurrent.each([
    ['json', 'current'],
    ['hcl', 'opentofu'],
    ['module', 'current'],
  ] as const)(
    '%s on %s: makes, grants and assigns an identity, then moves to another secret',
    async (form, toolset) => {
      const here = await world(toolset);
      const { azure, vault, workspace, foreignApp } = here;
      azure.directory.grantDelay = GRANT_DELAY;
      const app = foreignApp();
      const using = (name: string) => ({
        appId: app.id,
        newIdentity,
        secrets: { [name]: vault.url(name) },
        env: { main: { OURS: name } },
        removeEnv: { main: ['MODE'] },
        vaultId: vault.id,
        access: { waitSeconds },
      });
      await patch(workspace, form, using('db')).deploy();
      expect(app.secretValues).toEqual({ ...THEIR_SECRETS, db: VALUES.db });
      // No request was refused and sent again.
      expect(app.writes).toHaveLength(3);

      const dropped = await patch(workspace, form, using('api')).refused('plan');
      expect(dropped).toMatch(/Dropping an entry revokes its grant, so name it in remove\..* Found: db\./);

      await patch(workspace, form, { ...using('api'), remove: ['db'] }).deploy();
      expect(app.secretValues).toStrictEqual({ ...THEIR_SECRETS, api: VALUES.api });
      expect(app.environment('main').OURS).toBe(VALUES.api);
      expect(grants(here)).toEqual(['made kv1/secrets/api']);
      expect(workspace.leaks(...ALL_MARKERS)).toEqual([]);
    },
  );

  test.concurrent.each(['json', 'module'] as const)('%s: grants to the System identity of the app', async (form) => {
    const here = await world();
    const { vault, workspace, foreignApp } = here;
    const app = foreignApp();
    app.edit(({ identity }) => (identity.type = 'SystemAssigned,UserAssigned'));
    const systemPrincipal = { principal_id: app.systemPrincipalId, tenant_id: app.read().identity.tenantId };
    await patch(workspace, form, {
      appId: app.id,
      identity: 'system',
      secrets: { db: vault.url('db') },
      vaultId: vault.id,
      access: { waitSeconds: 0, systemPrincipal },
    }).deploy();
    expect(app.secretValues.db).toBe(VALUES.db);
    expect(app.listSecrets().at(-1).identity).toBe('System');
    expect(grants(here)).toEqual(['System kv1/secrets/db']);
  });
});
