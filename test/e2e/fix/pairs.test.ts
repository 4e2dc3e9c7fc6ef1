import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { copyOfEcho } from '../../helm/echo';
import { AzureStandIn } from '../../support/azure';
import { Cluster } from '../../support/cluster';
import { GoogleStandIn, PROJECT } from '../../support/google';
import { Moto } from '../../support/moto';
import { Postgres } from '../../support/postgres';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { CONSUMERS, SOURCES, STORES, role, type Servers } from './pairs';
import { HandWritten } from './support';

const providers = (vaultId: string) => `terraform {
  required_providers {
    postgresql = { source = "cyrilgdn/postgresql" }
  }
}

provider "aws" {
  skip_metadata_api_check = true
}

provider "azurerm" {
  features {}
}

provider "google" {
  project      = "${PROJECT}"
  access_token = "stand-in"
}

locals {
  vault_id = "${vaultId}"
}
`;

/** Each source goes into every sink. A generated password goes into its one store, and into all that consume. */
const FLOWS = [
  ...Object.entries(SOURCES).map(([kind, { code, value }]) => ({
    name: `from-${kind}`,
    code,
    value,
    sinks: [...Object.values(STORES), ...Object.values(CONSUMERS)],
  })),
  ...Object.entries(STORES).map(([kind, store]) => ({
    name: `made-${kind}`,
    code: `resource "random_password" "made-${kind}" {\n  length  = 24\n  special = false\n}`,
    value: `random_password.made-${kind}.result`,
    sinks: [store, ...Object.values(CONSUMERS)],
  })),
];

const marked = (kind: string, edition: string) => `${edition}-marker-${kind} "\${é}" %{x} #:`;

suite('fix, from each source to each sink', ['tools'], () => {
  let servers: Servers, postgres: Postgres, azure: AzureStandIn, summary: string, before: Record<string, string>;

  /** The value of each flow, which all of its sinks must agree on. */
  async function delivered(): Promise<Record<string, string>> {
    const values = FLOWS.map(async ({ name, sinks }) => {
      const copies = (await Promise.all(sinks.map((sink) => sink.get(servers, name)))).flat() as string[];
      expect({ name, copies }).toEqual({ name, copies: copies.map(() => copies[0]) });
      expect({ name, signsIn: await postgres.accepts(name, copies[0]!) }).toEqual({ name, signsIn: true });
      return [name, copies[0]];
    });
    return Object.fromEntries(await Promise.all(values));
  }

  const generated = (values: Record<string, string>) => Object.keys(STORES).map((kind) => values[`made-${kind}`]!);
  const given = (edition: string) =>
    Object.fromEntries(Object.keys(SOURCES).map((kind) => [`from-${kind}`, marked(kind, edition)]));
  const putAll = (edition: string) =>
    Promise.all(Object.entries(SOURCES).map(([kind, { put }]) => put(servers, marked(kind, edition))));

  beforeAll(async () => {
    const [cluster, vault, moto, google] = await Promise.all([
      Cluster.start(),
      VaultServer.start(),
      Moto.start(),
      GoogleStandIn.start(),
    ]);
    [postgres, azure] = await Promise.all([Postgres.start(), AzureStandIn.start()]);
    // Azure's proxy refuses all other hosts, also Google's.
    const workspace = new HandWritten({
      ...Object.assign({}, ...[cluster, vault, moto, postgres, azure].map(({ env }) => env)),
      PGPASSWORD: postgres.adminPassword,
      GOOGLE_SECRET_MANAGER_CUSTOM_ENDPOINT: google.endpoint,
      TF_CLI_ARGS_apply: '-parallelism=30',
    });
    servers = { workspace, cluster, vault, moto, google, keyVault: azure.directory.addVault('kv1') };
    copyOfEcho(join(workspace.dir, 'chart'));
    workspace.write('providers.tf', providers(servers.keyVault.id));
    for (const { name, code, value, sinks } of FLOWS) {
      const blocks = [code, ...sinks.map((sink) => sink.code(name, value)), role(name, value)];
      workspace.write(`${name}.tf`, `${blocks.filter(Boolean).join('\n\n')}\n`);
    }
    await putAll('first');
    await workspace.succeed('apply', '-auto-approve');
    before = await delivered();
    expect(before).toMatchObject(given('first'));
    expect(workspace.holders('first-marker-').length).toBeGreaterThan(50);
    summary = await workspace.fix();
    await workspace.applyAsPrinted(summary);
  });

  afterAll(() => Promise.all([azure?.stop(), servers?.google.stop()]));

  test('every destination has the same bytes', async () => {
    expect(await delivered()).toEqual(before);
  });

  test('state holds none of them', () => {
    // moto's ciphertext of a parameter is its text behind a prefix.
    const holders = servers.workspace.holders('first-marker-', ...generated(before));
    expect(holders).toEqual([' aws_ssm_parameter.db_version']);
  });

  test('the next plan is empty', async () => {
    expect(await servers.workspace.plan()).toEqual({});
  });

  test('the code is formatted, passes check --strict, and needs no second run', () => servers.workspace.expectClean());

  test('a rotation of each source lands', async () => {
    const { workspace } = servers;
    await putAll('second');
    const manual = [...summary.matchAll(/Raise var\.(\w+)/g)].map(([, name]) => name!);
    expect(manual.sort()).toEqual(['api_key_revision', 'db_revision', 'password_revision']);
    for (const name of manual) workspace.variables[name] = '2';
    for (const kind of Object.keys(STORES)) workspace.edit(`made-${kind}.tf`, /^( +revision += )1$/m, '$12');
    await workspace.succeed('apply', '-auto-approve');
    const after = await delivered();
    expect(after).toMatchObject(given('second'));
    for (const password of generated(after)) expect(generated(before)).not.toContain(password);
    const state = readFileSync(join(workspace.dir, 'terraform.tfstate'), 'utf8');
    for (const password of generated(after)) expect(state).not.toContain(password);
    expect(workspace.holders('second-marker-')).toEqual([' aws_ssm_parameter.db_version']);
  });
});
