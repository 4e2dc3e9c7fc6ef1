import { SECRET } from './run';

/** For each rule, code that breaks it and near misses in which no rule finds anything. */
export type Cases = Record<string, Record<'fails' | 'passes', Record<string, string | Record<string, string>>>>;

export const PULL_TYPE = 'kubernetes.io/dockerconfigjson';
export const LOGIN = `{ username = "ci", password = "${SECRET}" }`;
export const CONFIG = `{ auths = { "ghcr.io" = ${LOGIN} } }`;
export const CONFIG_JSON = JSON.stringify({ auths: { 'ghcr.io': { username: 'ci', password: SECRET } } });
export const URL = 'https://kv1.vault.azure.net/secrets/db';
export const SENSITIVE = 'variable "pw" {\n  sensitive = true\n}\n';

/** The document is on line 4. */
export const pull = (
  document: string,
  { argument = 'data', type = PULL_TYPE, key = '.dockerconfigjson', extra = '' } = {},
) => `resource "kubernetes_secret_v1" "pull" {
  type = "${type}"
  ${argument} = {
    "${key}" = ${document}
  }
  ${extra}
}
`;

export const entry = (fields: string, server = '"ghcr.io"') =>
  pull(`jsonencode({ auths = { ${server} = ${fields} } })`);

export const heredoc = (text: string) => `<<-EOT\n      ${text}\n    EOT`;

export const manifest = (body: string, type = PULL_TYPE) => ({
  'secret.yaml': `apiVersion: v1\nkind: Secret\nmetadata:\n  name: regcred\ntype: ${type}\n${body}\n`,
});

export const block = (type: string, ...lines: string[]) => `${type} {\n${lines.join('\n')}\n}\n`;

export const SYSTEM = block('identity', 'type = "SystemAssigned"');
export const app = (...lines: string[]) => block('resource "azurerm_container_app" "app"', ...lines);
export const reference = (url = `"${URL}"`, identity = '"System"', name = '"db"') =>
  block('secret', `name = ${name}`, `key_vault_secret_id = ${url}`, `identity = ${identity}`);
export const plain = (value: string, name = '"db"') => block('secret', `name = ${name}`, `value = ${value}`);
export const env = (...lines: string[]) => block('template', block('container', block('env', ...lines)));

export const release = (...lines: string[]) => block('resource "helm_release" "chart"', ...lines);
