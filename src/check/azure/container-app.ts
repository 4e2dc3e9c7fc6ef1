import { APP_SECRET_NAME } from '../../azure/rules';
import { type Rule, satisfies } from '../../terraform/rule';
import { decodeJson } from '../model/decode';
import { type Field, type Resource, perUnit } from '../model/resource';
import { quoted } from '../model/secrecy';
import { isPlaceholder, textWith } from '../model/text';
import { isEmpty } from '../model/value';

/** The names that azurerm and Azure's own API give the same things. */
export interface Dialect {
  readonly url: string;
  readonly secretName: string;
  readonly passwordName: string;
}

const AZURERM: Dialect = {
  url: 'key_vault_secret_id',
  secretName: 'secret_name',
  passwordName: 'password_secret_name',
};
const API: Dialect = { url: 'keyVaultUrl', secretName: 'secretRef', passwordName: 'passwordSecretRef' };

/** A Container App or job, or an update of one. */
export interface App {
  readonly resource: Resource;
  readonly dialect: Dialect;
  /** An update sees only part of the app. */
  readonly isUpdate: boolean;
  /** The argument that holds the secrets, as `ignore_changes` names it. */
  readonly secretsArgument: string;
  /** Each list of secrets that is given: azapi has one in `body` and one in `sensitive_body`. */
  readonly secretLists: readonly Field[];
  /** Every object in which a secret's name may be used. */
  readonly objects: readonly Field[];
  readonly identities: readonly Field[];
}

/** Version 1 of azapi took its body as JSON text, and state wraps a body together with its type. */
function decoded(body: Field): Field {
  if (body.value.kind === 'object')
    return body.get('type').absent || body.get('value').absent ? body : body.get('value');
  if (body.absent) return body;
  const { result } = decodeJson(body.value);
  return typeof result === 'string' ? body : body.with(result);
}

export const secretsIn = (body: Field): Field => decoded(body).getAnyCase('properties', 'configuration', 'secrets');

function fromAzapi(resource: Resource, isUpdate: boolean): App[] {
  const { body } = resource;
  if (!/^Microsoft\.App\/(containerApps|jobs)@/i.test(textWith(body.get('type').value, () => ''))) return [];
  const bodies = [body.get('body'), body.get('sensitive_body')];
  const settings = bodies.map(decoded);
  const identities = [body, ...settings].flatMap((field) => field.blocks('identity'));
  const secretLists = bodies.map(secretsIn).filter((list) => !list.absent);
  const secretsArgument = 'body.properties.configuration.secrets';
  const objects = settings.flatMap((field) => field.objects());
  return [{ resource, dialect: API, isUpdate, secretsArgument, secretLists, objects, identities }];
}

function fromAzurerm(resource: Resource): App {
  const { body } = resource;
  // Jobs had `secrets` before azurerm 4.
  const secretLists = [body.get('secret'), body.get('secrets')].filter((list) => !list.absent);
  const identities = body.blocks('identity');
  return {
    resource,
    dialect: AZURERM,
    isUpdate: false,
    secretsArgument: 'secret',
    secretLists,
    objects: body.objects(),
    identities,
  };
}

export const appsOf = perUnit((unit): App[] => {
  const writes = ({ body }: Resource): boolean =>
    /^(PUT|PATCH)$/i.test(body.get('method').text ?? '') && !body.get('action').text;
  return [
    ...unit.resources('azurerm_container_app', 'azurerm_container_app_job').map(fromAzurerm),
    ...unit.resources('azapi_resource').flatMap((resource) => fromAzapi(resource, false)),
    ...[...unit.resources('azapi_update_resource'), ...unit.resources('azapi_resource_action').filter(writes)].flatMap(
      (resource) => fromAzapi(resource, true),
    ),
  ];
});

export function secretsOf(app: App): Field[] {
  return app.secretLists.flatMap((list) => list.items());
}

export function breaks(rule: Rule, name: Field): boolean {
  const text = textWith(name.value, () => 'a');
  return !name.absent && !isPlaceholder(text) && !(text === '' && name.value.marks.assumed) && !satisfies(rule, text);
}

export interface AppSecret {
  readonly app: App;
  readonly field: Field;
  readonly name: Field;
  readonly url: Field;
  readonly label: string;
}

export const appSecretsOf = perUnit((unit) =>
  appsOf(unit).flatMap((app) =>
    secretsOf(app).flatMap((field, index): AppSecret[] => {
      const [name, position] = [field.getAnyCase('name'), String(index + 1)];
      // An invalid name may be a value in the wrong place.
      const label = `secret ${breaks(APP_SECRET_NAME, name) ? position : quoted(name, position)}`;
      return field.value.kind === 'object' ? [{ app, field, name, url: field.getAnyCase(app.dialect.url), label }] : [];
    }),
  ),
);

/** The environment variables of all containers. One that `isBound` takes its value from a secret. */
export const variablesOf = perUnit((unit) =>
  appsOf(unit).flatMap((app) =>
    app.objects
      .flatMap((holder) => holder.blocks('env'))
      .map((field) => ({
        app,
        field,
        name: field.getAnyCase('name'),
        isBound: !isEmpty(field.getAnyCase(app.dialect.secretName).value),
      })),
  ),
);
