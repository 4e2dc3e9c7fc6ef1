import { SecretValue } from 'cdktf-secrets';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { Cluster } from '../test/support/cluster';
import { VaultServer } from '../test/support/vault';
import { FLAGS, Workspace } from '../test/support/workspace';
import { compared, inTurns, median, seconds, type Row } from './measure';

// Many Secrets, each from a Vault path of its own.

type Form = (workspace: Workspace, names: string[], namespace: string) => unknown;

const SIZES = [300, 30];
const PROVIDERS = 'provider "vault" {\n  skip_child_token = true\n}\n';

/** The version in an entry's metadata, and that version's values. */
function reads(name: string): string {
  return `data "vault_kv_secret" "${name}" {
  path = "secret/metadata/apps/${name}"
}
ephemeral "vault_kv_secret_v2" "${name}" {
  mount   = "secret"
  name    = "apps/${name}"
  version = data.vault_kv_secret.${name}.data.current_version
}\n`;
}

/** The same with `for_each`. The locals spare Terraform going through all instances again for each one. */
function allReads(names: string[]): string {
  return `data "vault_kv_secret" "app" {
  for_each = toset(${JSON.stringify(names)})
  path     = "secret/metadata/apps/\${each.key}"
}
ephemeral "vault_kv_secret_v2" "app" {
  for_each = local.versions
  mount    = "secret"
  name     = "apps/\${each.key}"
  version  = each.value
}
locals {
  versions = { for name, entry in data.vault_kv_secret.app : name => nonsensitive(entry.data.current_version) }
  values   = { for name, entry in ephemeral.vault_kv_secret_v2.app : name => entry.data }
}\n`;
}

/** It follows rotations too: the revision is the version. */
function secret(name: string, namespace: string): string {
  return `${reads(name)}resource "kubernetes_secret_v1" "${name}" {
  metadata {
    name      = "${name}"
    namespace = "${namespace}"
  }
  data_wo          = { password = ephemeral.vault_kv_secret_v2.${name}.data.password }
  data_wo_revision = data.vault_kv_secret.${name}.data.current_version
}\n`;
}

function allSecrets(names: string[], namespace: string): string {
  return `${allReads(names)}resource "kubernetes_secret_v1" "app" {
  for_each = local.versions
  metadata {
    name      = each.key
    namespace = "${namespace}"
  }
  data_wo          = { password = local.values[each.key].password }
  data_wo_revision = each.value
}\n`;
}

function moduleCall(names: string[], namespace: string): string {
  return `${allReads(names)}module "secrets" {
  source = "./modules/kubernetes-secrets"
  secrets = { for name, version in local.versions : "${namespace}/\${name}" => {
    secret_keys = ["password"]
    source      = "Vault secret/apps/\${name}"
    revision    = version
  } }
  secret_data = { for name, values in local.values : "${namespace}/\${name}" => values }
}\n`;
}

const BY_HAND: Form[] = [
  (workspace, names, namespace) =>
    workspace.write('main.tf', PROVIDERS + names.map((name) => secret(name, namespace)).join('')),
  (workspace, names, namespace) => workspace.write('main.tf', PROVIDERS + allSecrets(names, namespace)),
];

export async function benchEstate(): Promise<Row[]> {
  const [cluster, vault] = [await Cluster.start(), await VaultServer.start()];
  const all = Array.from({ length: Math.max(...SIZES) }, (_, index) => `app-${index}`);
  for (const name of all) await vault.put(`secret/apps/${name}`, { password: `password of ${name}` });

  const ours: [form: string, goal: string, configure: Form][] = [
    [
      'constructs',
      '1.25x',
      (workspace, names, namespace) =>
        workspace.synth((stack) => {
          cluster.provider(stack);
          vault.provider(stack);
          for (const name of names) {
            const password = SecretValue.vault({ mount: 'secret', path: `apps/${name}`, field: 'password' });
            new KubernetesSecret(stack, name, { name, namespaces: [namespace], data: { password } });
          }
        }),
    ],
    [
      'the module kubernetes-secrets',
      '2x',
      (workspace, names, namespace) => workspace.write('main.tf', PROVIDERS + moduleCall(names, namespace)),
    ],
  ];

  let count = 0;
  const measure = (configure: Form, names: string[]) => async (): Promise<{ time: number; extra: number }> => {
    const namespace = `estate-${count++}`;
    await cluster.createNamespaces(namespace);
    const workspace = new Workspace({ env: { ...cluster.env, ...vault.env }, context: FLAGS });
    configure(workspace, names, namespace);
    await workspace.succeed('validate');
    const time = await seconds(async () => {
      await workspace.succeed('plan', '-out=tfplan');
      await workspace.applySaved();
      await workspace.succeed('plan', '-detailed-exitcode');
    });
    const { resources } = workspace.state() as { resources: { mode: string; instances: unknown[] }[] };
    const managed = resources.filter(({ mode }) => mode === 'managed').flatMap(({ instances }) => instances);
    return { time, extra: managed.length - names.length };
  };

  const rows: Row[] = [];
  for (const size of SIZES) {
    const forms = [...ours.map(([, , configure]) => configure), ...BY_HAND];
    const runs = await inTurns(
      3,
      forms.map((configure) => measure(configure, all.slice(0, size))),
    );
    const times = runs.map((each) => median(each.map(({ time }) => time)));
    const baseline = Math.min(...times.slice(ours.length));
    for (const [position, [form, goal]] of ours.entries()) {
      const isLargest = size === all.length;
      rows.push([
        `plan, apply and plan of ${size} Secrets from ${size} Vault paths, ${form}`,
        'the faster of separate blocks and `for_each`, by hand, with a metadata read for each revision',
        isLargest ? goal : `no lower than at ${all.length}`,
        compared(times[position] ?? NaN, baseline, 's'),
      ]);
      if (isLargest)
        rows.push([
          `extra resources for ${size} Secrets, ${form}`,
          '',
          'a handful',
          String(runs[position]?.[0]?.extra),
        ]);
    }
  }
  return rows;
}
