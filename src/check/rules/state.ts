import { PROVIDER_SECRETS } from '../docker/secret';
import type { Field, Resource, Unit } from '../model/resource';
import { isVaultMetadata, namesPublicValue } from '../model/secrecy';
import { sketch, textOf } from '../model/text';
import { isEmpty } from '../model/value';
import { appsOf, secretsIn } from './container-app-model';
import type { Report } from './report';

/** Arguments that keep their value in state, each with the write-only argument that does not. */
const ARGUMENTS: readonly (readonly [types: readonly string[], name: string, instead: string])[] = [
  [PROVIDER_SECRETS, 'data', 'data_wo and data_wo_revision'],
  [PROVIDER_SECRETS, 'binary_data', 'binary_data_wo and binary_data_wo_revision'],
  [['kubernetes_secret_v1_data'], 'data', 'kubernetes_secret_v1 with data_wo'],
  [['helm_release'], 'set_sensitive', 'set_wo and set_wo_revision'],
  [['azurerm_key_vault_secret'], 'value', 'value_wo and value_wo_version'],
  [['aws_secretsmanager_secret_version'], 'secret_string', 'secret_string_wo and secret_string_wo_version'],
  [['google_secret_manager_secret_version'], 'secret_data', 'secret_data_wo and secret_data_wo_version'],
  [['vault_kv_secret_v2'], 'data_json', 'data_json_wo and data_json_wo_version'],
  [['infisical_secret'], 'value', 'value_wo and value_wo_version'],
];

const always = (): boolean => true;

/** Data sources that read a value into state, each with the case in which it does. */
const READS: Readonly<Record<string, (body: Field) => boolean>> = {
  aws_secretsmanager_secret_version: always,
  azurerm_key_vault_secret: always,
  google_secret_manager_secret_version: (body) =>
    body.get('fetch_secret_data').absent || body.get('fetch_secret_data').text === 'true',
  kubernetes_secret: always,
  kubernetes_secret_v1: always,
  vault_kv_secret_v2: always,
  vault_kv_secret: (body) =>
    body.get('path').text !== undefined && !isVaultMetadata(sketch(body.get('path').value, () => '')),
  azapi_resource_action: (body) => /^listSecrets$/i.test(body.get('action').text ?? ''),
};

function holdsSecret(field: Field): boolean {
  if (field.value.kind !== 'object') return !isEmpty(field.value);
  return field
    .entries()
    .some(
      ({ key, field: { value } }) => !isEmpty(value) && (value.marks.secret || !namesPublicValue(textOf(key) ?? '')),
    );
}

function checkSource(unit: Unit, report: Report): void {
  const flag = (resource: Resource, field: Field, what: string, instead: string): void =>
    report.on(resource).flag('value-kept-in-state', field, `${what} keeps the value in state. Use ${instead}.`);

  for (const [types, name, instead] of ARGUMENTS) {
    for (const resource of unit.resources(...types)) {
      const field = resource.body.get(name);
      if (holdsSecret(field)) flag(resource, field.items()[0] ?? field, name, instead);
    }
  }
  for (const [type, reads] of Object.entries(READS)) {
    for (const resource of unit.resources(`data.${type}`)) {
      if (reads(resource.body)) flag(resource, resource.body, 'this data source', 'an ephemeral block in its place');
    }
  }
  for (const { resource, dialect, secretLists, secretsArgument } of appsOf(unit)) {
    const inState = secretsArgument === 'secret' ? secretLists : [secretsIn(resource.body.get('body'))];
    for (const secret of inState.flatMap((list) => list.items())) {
      const value = secret.getAnyCase('value');
      if (secret.value.kind !== 'object' || isEmpty(value.value) || !isEmpty(secret.getAnyCase(dialect.url).value))
        continue;
      flag(resource, value, 'a plain secret', `a Key Vault reference: ${dialect.url} and identity`);
    }
  }
}

export function checkState(unit: Unit, report: Report): void {
  if (unit.origin === 'source' && report.strict) checkSource(unit, report);
  for (const { attribute, at, resource } of unit.stored ?? []) {
    const message = `${attribute} holds a secret value in this ${unit.origin}. Use an ephemeral value and a write-only argument, or a reference; then replace the resource and rotate the secret.`;
    report.on(resource).flag('secret-in-state', at, message);
  }
}
