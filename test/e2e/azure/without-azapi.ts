import { search } from 'jmespath';
import { renderModule } from '../../../src/modules/render';
import { containerAppSecretsPatch } from '../../../src/modules/container-app-secrets-patch';
import { bodyToJson } from '../../../src/terraform/body';
import type { App } from '../../support/azure';
import type { Workspace } from '../../support/workspace';

const literal = (value: unknown) =>
  `\${jsondecode(base64decode("${Buffer.from(JSON.stringify(value)).toString('base64')}"))}`;

function outputOf({ action, response_export_values: queries }: any, app: App) {
  const response = action ? { value: app.listSecrets() } : app.read();
  // Each query is plain text, a quoted string inside ${...}, or a list of those to join.
  const text = (query: string) =>
    query.startsWith('${')
      ? [JSON.parse(query.slice(2, -1).replace(/^join\(" ", (.*)\)$/, '$1'))].flat().join(' ')
      : query;
  return Object.fromEntries(
    Object.entries<string>(queries).map(([name, query]) => [
      name,
      search(JSON.parse(JSON.stringify(response)), text(query)),
    ]),
  );
}

/**
 * A configuration that Terraform can evaluate without the azapi provider. Each read becomes a local with what the
 * stand-in would answer now, and each write a `terraform_data` whose input is its bodies.
 */
export function withoutAzapi(original: any, app: App): string {
  const { data, ephemeral, resource, ...config } = structuredClone(original);
  for (const [name, body] of Object.entries<any>({ ...data.azapi_resource, ...ephemeral.azapi_resource_action })) {
    const result = { id: app.id, output: outputOf(body, app) };
    config.locals[`read_${name}`] = literal(body.count ? [result] : result);
  }
  const writes = Object.entries<any>({ ...resource.azapi_update_resource, ...resource.azapi_resource_action })
    .filter(([, { method }]) => method !== 'GET')
    .map(([name, { count, type, body, sensitive_body }]) => [name, { count, input: { type, body, sensitive_body } }]);
  config.resource = { terraform_data: { ...resource.terraform_data, ...Object.fromEntries(writes) } };
  delete config.provider;
  delete config.terraform?.required_providers;
  return JSON.stringify(config).replace(/\b(data|ephemeral)\.azapi_resource(_action)?\./g, 'local.read_');
}

/** Writes the patch module to ./patch in that form, with its variables as they are. */
export function writeModuleWithoutAzapi(workspace: Workspace, app: App): void {
  const config: any = { locals: {} };
  for (const { header, body } of containerAppSecretsPatch.main) {
    const [mode, type, name] = header;
    const json = bodyToJson(body, new Set());
    if (type && name) ((config[mode] ??= {})[type] ??= {})[name] = json;
    else Object.assign(config.locals, json);
  }
  workspace.write('patch/main.tf.json', withoutAzapi(config, app));
  workspace.write('patch/variables.tf', renderModule(containerAppSecretsPatch)['variables.tf']!);
}
