import { SecretFields, SecretValue } from 'cdktf-secrets';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { Cluster } from '../test/support/cluster';
import { VaultServer } from '../test/support/vault';
import { Workspace } from '../test/support/workspace';
import { compared, inTurns, median, seconds, type Row } from './measure';

const FIELDS = Array.from({ length: 500 }, (_, index) => [`FIELD_${index}`, `value-of-field-${index}`]);

const BY_HAND = `ephemeral "vault_kv_secret_v2" "all" {
  mount = "secret"
  name  = "all"
}

resource "kubernetes_secret_v1" "all" {
  metadata {
    name = "all"
  }
  data_wo          = ephemeral.vault_kv_secret_v2.all.data
  data_wo_revision = 1
}\n`;

export async function benchFields(): Promise<Row[]> {
  const [cluster, vault] = [await Cluster.start(), await VaultServer.start()];
  await vault.put('secret/all', Object.fromEntries(FIELDS));
  await vault.put('secret/file', { text: FIELDS.map((field) => `${field.join('=')}\n`).join('') });
  const withDataFrom = (fields: SecretFields): Workspace =>
    new Workspace().synth((stack) => {
      cluster.provider(stack);
      vault.provider(stack);
      new KubernetesSecret(stack, 'all', { name: 'all', dataFrom: [fields] });
    });
  const workspaces = [
    withDataFrom(SecretFields.vault({ mount: 'secret', path: 'all' })),
    withDataFrom(SecretFields.fromDotenv(SecretValue.vault({ mount: 'secret', path: 'file', field: 'text' }))),
    new Workspace({ env: { ...cluster.env, ...vault.env } }).write('main.tf', BY_HAND),
  ];
  for (const workspace of workspaces) await workspace.succeed('validate');
  const runs = await inTurns(
    11,
    workspaces.map((workspace) => () => seconds(() => workspace.succeed('plan'))),
  );
  const [entry = NaN, dotenv = NaN, byHand = NaN] = runs.map(median);
  const against = "a Vault entry's `data` as `data_wo`, by hand";
  return [
    ['plan of a Secret of 500 fields, from a Vault entry', against, '1.5x', compared(entry, byHand, 's')],
    ['plan of a Secret of 500 fields, from .env text in Vault', against, '1.5x', compared(dotenv, byHand, 's')],
  ];
}
