import { SecretValue } from 'cdktf-secrets';
import { ImagePullSecret, KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { Cluster } from '../test/support/cluster';
import { VaultServer } from '../test/support/vault';
import { FLAGS, Workspace } from '../test/support/workspace';
import { compared, inTurns, median, seconds, type Row } from './measure';

const NAMESPACES = Array.from({ length: 500 }, (_, index) => `team-${index}`);

const VARIABLE = 'variable "password" {\n  type = string\n  ephemeral = true\n  sensitive = true\n}\n';
const CONFIG = `locals {
  config = jsonencode({ auths = { "ghcr.io" = { username = "ci", password = var.password, auth = base64encode("ci:\${var.password}") } } })
  namespaces = toset(${JSON.stringify(NAMESPACES)})
}\n`;

function byHand(label: string, name: string, namespace: string, forEach = ''): string {
  return `resource "kubernetes_secret_v1" "${label}" {
  ${forEach}
  metadata {
    name      = "${name}"
    namespace = ${namespace}
  }
  type             = "kubernetes.io/dockerconfigjson"
  data_wo          = { ".dockerconfigjson" = local.config }
  data_wo_revision = 1
}\n`;
}

export async function benchDeploy(): Promise<Row[]> {
  const cluster = await Cluster.start();
  await cluster.createNamespaces(...NAMESPACES);
  const forms: ((workspace: Workspace, name: string) => unknown)[] = [
    (workspace, name) =>
      workspace.synth((stack) => {
        cluster.provider(stack);
        const registries = [
          { server: 'ghcr.io', username: 'ci', password: SecretValue.variable('password', { revision: 1 }) },
        ];
        new ImagePullSecret(stack, 'pull', { name, namespaces: NAMESPACES, registries });
      }),
    (workspace, name) =>
      workspace.write(
        'main.tf',
        `${VARIABLE}module "pull" {
          source     = "./modules/image-pull-secret"
          name       = "${name}"
          namespaces = ${JSON.stringify(NAMESPACES)}
          registries = { "ghcr.io" = { username = "ci" } }
          passwords  = { "ghcr.io" = var.password }
          revision   = 1
        }\n`,
      ),
    (workspace, name) =>
      workspace.write(
        'main.tf',
        VARIABLE + CONFIG + NAMESPACES.map((place) => byHand(place, name, `"${place}"`)).join(''),
      ),
    (workspace, name) =>
      workspace.write('main.tf', VARIABLE + CONFIG + byHand('pull', name, 'each.key', 'for_each = local.namespaces')),
  ];

  let count = 0;
  const runs = await inTurns(
    3,
    forms.map((configure) => async () => {
      const workspace = new Workspace({ env: cluster.env, context: FLAGS });
      workspace.variables = { password: 'password' };
      configure(workspace, `pull-${count++}`);
      await workspace.succeed('validate');
      return seconds(() => workspace.deploy());
    }),
  );
  const [construct = NaN, module = NaN, ...written] = runs.map(median);
  const against = 'the faster of separate resources and `for_each`, by hand';
  return Object.entries({ construct, module }).map(([form, time]) => [
    `plan, apply and plan of one secret in 500 namespaces, ${form}`,
    against,
    '1.1x',
    compared(time, Math.min(...written), 's'),
  ]);
}

export async function benchStoreReads(): Promise<Row[]> {
  const [cluster, vault] = [await Cluster.start(), await VaultServer.start()];
  await vault.put('secret/db', { password: 'password' });
  const reads = async (uses: number): Promise<number> => {
    const before = vault.reads('secret/db');
    const workspace = new Workspace().synth((stack) => {
      cluster.provider(stack);
      vault.provider(stack);
      for (const name of NAMESPACES.slice(0, uses)) {
        const password = SecretValue.vault({ mount: 'secret', path: 'db', field: 'password' });
        new KubernetesSecret(stack, name, { name, data: { password } });
      }
    });
    await workspace.plan();
    return vault.reads('secret/db') - before;
  };
  const ratio = compared(await reads(500), await reads(1), 'reads');
  return [['reads at Vault in one plan, one secret used 500 times', 'used once', '1x', ratio]];
}
