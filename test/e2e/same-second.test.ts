import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SecretValue } from 'cdktf-secrets';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { copyOfEcho, echoed, edit } from '../helm/echo';
import { Cluster } from '../support/cluster';
import { Postgres } from '../support/postgres';
import { suite } from '../support/tools';
import type { Toolset } from '../support/toolsets';
import { VaultServer } from '../support/vault';
import { FLAGS, Workspace } from '../support/workspace';
import { native } from './azure/forms';
import { NEW_IDENTITY, world } from './azure/world';
import { addProviders, secretVariables } from './parity/root-module';

/** Begins `offset` ms into a second, so that on a quick machine the next command would be planned in the same one. */
async function applyOnTheSecond(workspace: Workspace, offset = 0, ...args: string[]): Promise<number> {
  await workspace.succeed('version');
  await sleep(1000 - ((Date.now() - offset) % 1000));
  const { code } = await workspace.terraform('apply', '-auto-approve', ...args);
  const now = new Date().toISOString().replace(/\.\d+/, '');
  const records = workspace.state().resources.filter(({ type }: any) => type === 'terraform_data');
  expect(JSON.stringify(records)).toMatch(/T\d\d:\d\d:\d\dZ/);
  expect(JSON.stringify(records)).not.toContain(now);
  return code;
}

function moduleCall(form: string, revision: number): string | undefined {
  return {
    module: `source = "./modules/kubernetes-secret"
      name        = "app"
      namespaces  = ["module"]
      secret_keys = ["word"]
      secret_data = { word = var.word }
      revision    = ${revision}`,
    many: `source = "./modules/kubernetes-secrets"
      secrets     = { "many/app" = { secret_keys = ["word"], revision = ${revision} } }
      secret_data = { "many/app" = { word = var.word } }`,
  }[form];
}

suite('a command that follows an apply at once', ['tools'], () => {
  let cluster: Cluster, vault: VaultServer, postgres: Postgres;
  beforeAll(async () => {
    [cluster, vault, postgres] = await Promise.all([Cluster.start(), VaultServer.start(), Postgres.start()]);
  });

  test.each<Toolset>(['current', 'minimum', 'opentofu'])('is no green retry of a password on %s', async (toolset) => {
    const env = { ...postgres.env, PGPASSWORD: postgres.adminPassword, TZ: 'Asia/Kolkata' };
    const workspace = new Workspace({ toolset, env }).write(
      'main.tf',
      `${secretVariables('word')}
      terraform {
        required_providers {
          postgresql = { source = "cyrilgdn/postgresql" }
        }
      }
      variable "revision" {}
      module "password" {
        source           = "./modules/write-only-argument"
        address          = "module.password"
        value            = var.word
        revision         = var.revision
        resource         = "postgresql_role.app"
        resource_id      = postgresql_role.app.id
        accepted_version = postgresql_role.app.password_wo_version
      }
      resource "postgresql_role" "app" {
        name                = "app_${toolset}"
        login               = true
        password_wo         = module.password.argument
        password_wo_version = module.password.argument_version
      }\n`,
    );
    workspace.variables = { word: 'first', revision: '1' };
    await workspace.deploy();

    workspace.variables = { word: 'second', revision: '2' };
    await postgres.whileRefusing(async () => {
      expect(await applyOnTheSecond(workspace)).toBe(1);
      expect(await workspace.refused('apply')).toContain('may still have its old value');
    });
    await workspace.succeed('apply', '-auto-approve', '-replace=module.password.terraform_data.attempt');
    expect(await postgres.accepts(`app_${toolset}`, 'second')).toBe(true);
  });

  test.each(['first', 'lean', 'module', 'many'])('is no green retry of a Secret: %s', async (form) => {
    await cluster.createNamespaces(form);
    const workspace = new Workspace({ env: cluster.env, context: form === 'lean' ? FLAGS : undefined });
    const configure = (revision: number) => {
      workspace.variables = { word: `word ${revision}` };
      const call = moduleCall(form, revision);
      if (call) return workspace.write('main.tf', `${secretVariables('word')}module "app" {\n${call}\n}\n`);
      return workspace.synth((stack) => {
        addProviders(stack);
        const word = SecretValue.variable('word', { revision });
        new KubernetesSecret(stack, 'app', { name: 'app', namespaces: [form], data: { word } });
      });
    };
    expect(await applyOnTheSecond(configure(1))).toBe(0);

    await cluster.whileRefusingUpdates(form, 'app', async () => {
      expect(await applyOnTheSecond(configure(2))).toBe(1);
      expect(await workspace.refused('apply')).toContain('did not finish');
    });
  });

  test('upgrades a Helm release with its secrets', async () => {
    const workspace = new Workspace({ toolset: 'minimum', env: cluster.env });
    workspace.variables = { word: 'kept' };
    const chart = copyOfEcho(join(workspace.dir, 'chart'));
    const call = `module "app" {
      source   = "./modules/helm-release"
      name     = "app"
      chart    = "./chart"
      values   = { word = "{{secret:word}}" }
      secrets  = { word = var.word }
      revision = 1
    }`;
    expect(await applyOnTheSecond(workspace.write('main.tf', `${secretVariables('word')}${call}\n`))).toBe(0);
    edit(join(chart, 'Chart.yaml'), '1.0.0', '1.1.0');
    await workspace.succeed('apply', '-auto-approve');
    expect(await echoed(cluster, 'app')).toEqual({ word: 'kept' });
  });

  test('does not take a secret from the running revision of a Container App', async () => {
    const { vault, workspace } = await world();
    const configure = (...names: string[]) => {
      const secrets = Object.fromEntries(names.map((name) => [name, vault.url(name)]));
      const env = { main: Object.fromEntries(names.map((name) => [name, name])) };
      const app = { newIdentity: NEW_IDENTITY, vaultId: vault.id, access: { waitSeconds: 0 }, secrets, env };
      return native(workspace, 'module', { app });
    };
    // With the app, azurerm's own work would outlast the second.
    const records = ['seen', 'uses'].map((name) => `-target=module.app.terraform_data.${name}`);
    const names = ['db', 'api'];
    // The provider takes an unknown part of a second to start, so each apply begins at another point.
    for (const offset of [0, 333, 667]) {
      names.push(`at${offset}`);
      expect(await applyOnTheSecond(configure(...names), offset, ...records)).toBe(0);
    }
    expect(await configure(...names.slice(0, -1)).refused()).toContain('Take two steps');
  });

  test('does not lower the revision of a generated secret', async () => {
    const call = `variable "revision" {}
    module "app" {
      source   = "./modules/generated-secret"
      mount    = "secret"
      path     = "app"
      field    = "password"
      revision = var.revision
    }\n`;
    const workspace = new Workspace({ env: vault.env }).write('main.tf', call);
    workspace.variables = { revision: '2' };
    expect(await applyOnTheSecond(workspace)).toBe(0);
    workspace.variables = { revision: '1' };
    expect(await workspace.refused('apply')).toContain('revision was lowered');
  });
});
