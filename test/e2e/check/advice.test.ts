import { check } from '../../../src/check/check';
import { suite } from '../../support/tools';
import { Workspace } from '../../support/workspace';

const PASSWORD = 'variable "password" {\n sensitive = true\n}\n';
const GROUP = 'resource_group_name = "g"';

/** The arguments that each type requires, besides the one with the secret. */
const REQUIRED = {
  'aws_db_instance password': 'instance_class = "db.t4g.micro"',
  'aws_ssm_parameter value': 'name = "/db/password"\n type = "SecureString"',
  'aws_secretsmanager_secret_version secret_string': 'secret_id = "db"',
  'azurerm_postgresql_flexible_server administrator_password': `name = "db1"\n location = "x"\n ${GROUP}`,
  'google_sql_user password': 'name = "app"\n instance = "db"',
  'vault_kv_secret_v2 data_json': 'mount = "kv"\n name = "db"',
};

const READS = {
  'data aws_ssm_parameter': ['name = "/db/password"', 'arn = "arn:aws:ssm:eu-west-1:123456789012:parameter/db"'],
  'data aws_secretsmanager_secret_version': ['secret_id = "db"'],
  'data aws_eks_cluster_auth': ['name = "main"'],
  'data google_secret_manager_secret_version_access': ['secret = "db"'],
  'data vault_generic_secret': ['path = "kv/db"'],
  'data vault_kv_secret': ['path = "kv/db"'],
  'resource random_password': ['length = 20'],
  'resource tls_private_key': ['algorithm = "ED25519"'],
};

const app = (secret: string) => `resource "azurerm_container_app" "a" {
  name = "app"
  ${GROUP}
  revision_mode = "Single"
  container_app_environment_id = "/subscriptions/0/resourceGroups/g/providers/Microsoft.App/managedEnvironments/e"
  identity { type = "SystemAssigned" }
  secret {
    name = "db-password"
    ${secret}
  }
  template {
    container {
      name = "main"
      image = "app"
      cpu = 1
      memory = "2Gi"
    }
  }
}\n`;

suite('the advice of --strict', ['tools'], () => {
  const adviceOn = async (workspace: Workspace) => {
    const { findings } = await check([workspace.dir + '/main.tf'], { strict: true });
    return new Map(findings.map(({ message, wayOut }) => [message.split(':')[0]!, { message, wayOut }]));
  };

  test('each kind, followed to the letter, is valid and clears the finding', async () => {
    const written = Object.entries(REQUIRED).map(
      ([key, rest]) => [...key.split(' '), rest] as [string, string, string],
    );
    const read = Object.entries(READS).map(([key, [own, other = own]]) => [...key.split(' '), own, other] as string[]);
    const SECRET = 'metadata { name = "a" }';
    const RELEASE = 'name = "a"\n chart = "a"\n version = "1.0.0"';
    const SET = '[{ name = "a", value = var.password }]';
    const resource = (type: string, ...lines: string[]) => `resource "${type}" "a" {\n${lines.join('\n')}\n}\n`;
    const places = [
      ...written.map(([type, argument, rest]) => ({ type, argument, rest, value: 'var.password' })),
      { type: 'kubernetes_secret_v1', argument: 'data', rest: SECRET, value: '{ a = var.password }' },
      { type: 'helm_release', argument: 'set_sensitive', rest: RELEASE, value: SET },
    ];
    const workspace = new Workspace().write(
      'main.tf',
      [
        PASSWORD,
        ...places.map(({ type, argument, rest, value }) => resource(type, rest, `${argument} = ${value}`)),
        ...read.map(([mode, type, own]) => `${mode} "${type}" "a" {\n${own}\n}\n`),
        app('value = var.password'),
      ].join(''),
    );
    const advice = await adviceOn(workspace);
    expect(advice.size).toBe(places.length + read.length + 1);
    const advised = (address: string, pattern: RegExp) => pattern.exec(advice.get(address)!.message)!.slice(1);

    const [url, identity] = advised('azurerm_container_app.a', /Use a reference: a secret block with (\w+) and (\w+)/);
    workspace.write(
      'main.tf',
      [
        // Terraform then refuses any place that would store it.
        PASSWORD.replace('sensitive', 'ephemeral'),
        ...places.map(({ type, rest, value }) => {
          const [argument, version] = advised(`${type}.a`, /Use (\w+) and (\w+)/);
          return resource(type, rest, `${argument} = ${value}`, `${version} = 1`);
        }),
        ...read.map(([mode, type, , other]) => {
          const [form] = advised(`${mode === 'data' ? 'data.' : ''}${type}.a`, /Use ephemeral "(\w+)"/);
          return `ephemeral "${form}" "${type}" {\n${other}\n}\n`;
        }),
        app(`${url} = "https://kv1.vault.azure.net/secrets/db"\n${identity} = "System"`),
      ].join(''),
    );
    expect(await workspace.succeed('validate')).toContain('The configuration is valid');
    expect([...(await adviceOn(workspace)).values()]).toEqual([]);
  });

  test('where it knows no way out, Terraform refuses the forms that one might try', async () => {
    const [secret, certificate] = [
      '"kubernetes_secret_v1" "a" {\n metadata { name = "a" }\n}\n',
      'resource "tls_cert_request" "a" {\n private_key_pem = var.password\n}\n',
    ];
    const workspace = new Workspace({ toolset: 'kubernetes3' });
    const advice = await adviceOn(workspace.write('main.tf', `${PASSWORD}data ${secret}${certificate}`));
    expect([...advice.values()].map(({ wayOut }) => wayOut)).toEqual(['none', 'none']);

    workspace.write('main.tf', `${PASSWORD.replace('sensitive', 'ephemeral')}ephemeral ${secret}${certificate}`);
    const refusal = await workspace.refused('validate');
    expect(refusal).toContain('does not support ephemeral resource "kubernetes_secret_v1"');
    expect(refusal).toContain('Invalid use of ephemeral value');
  });
});
