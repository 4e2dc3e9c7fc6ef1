import { isReadForId } from '../flows/trace';
import type { Resource, Unit } from '../model/resource';
import { piecesOf, textWith } from '../model/text';
import { type Value, isEmpty, referenceOf } from '../model/value';
import { type App, secretsOf } from './container-app-model';
import type { Report } from './report';

/** The built-in roles that read secret values: Secrets User, Secrets Officer and Administrator. */
const READING_ROLE =
  /^Key Vault (Secrets (User|Officer)|Administrator)$|4633458b-17de-408a-b874-0445c86b69e6|b86a8fe4-44ce-4948-aee5-eccb2c155cd7|00482a5a-887f-4fb3-b363-3b7fe8e74483/i;

/** Roles that are known to have nothing to do with reading secrets need no order; any other role may. */
function readsSecrets({ body }: Resource): boolean | undefined {
  if (!body.get('object_id').absent) return !isEmpty(body.get('secret_permissions').value);
  const role = ['role_definition_name', 'role_definition_id']
    .map((name) => body.get(name))
    .find((field) => !field.absent);
  if (role && READING_ROLE.test(textWith(role.value, () => 'x'))) return true;
  return role?.text === undefined ? undefined : false;
}

/** The identity that an `id` or `principal_id` belongs to. */
function identityOf(value: Value): string | undefined {
  const ref = referenceOf(value);
  return ref?.type.endsWith('azurerm_user_assigned_identity') ? ref.address : undefined;
}

export function checkReads(unit: Unit, apps: readonly App[], report: Report): void {
  const urls = apps.flatMap((app) => secretsOf(app).map((secret) => secret.getAnyCase(app.dialect.url)));
  const used = new Set(
    urls
      .flatMap((url) => piecesOf(url.value))
      .map((piece) => (typeof piece === 'string' ? undefined : referenceOf(piece)?.address)),
  );
  for (const source of unit.resources('data.azurerm_key_vault_secret')) {
    if (!source.declaration || !used.has(source.declaration.address) || !isReadForId(source)) continue;
    const message =
      'this puts the value in state, and only its ID is used. Drop it and write the URL: "${data.azurerm_key_vault.NAME.vault_uri}secrets/SECRET".';
    report.on(source).flag('app-needless-read', source.body, message);
  }
}

export function checkGrants(unit: Unit, apps: readonly App[], report: Report): void {
  let grants: Map<string | undefined, Resource[]> | undefined;
  const grantsOf = (identity: string): Resource[] => {
    if (!grants) {
      grants = new Map();
      for (const grant of unit.resources('azurerm_role_assignment', 'azurerm_key_vault_access_policy')) {
        const holder =
          identityOf(grant.body.get('principal_id').value) ?? identityOf(grant.body.get('object_id').value);
        if (readsSecrets(grant) !== false) grants.set(holder, [...(holder ? (grants.get(holder) ?? []) : []), grant]);
      }
    }
    return grants.get(identity) ?? [];
  };

  for (const app of apps) {
    const { declaration } = app.resource;
    const references = secretsOf(app).filter((secret) => !isEmpty(secret.getAnyCase(app.dialect.url).value));
    for (const identity of new Set(
      references.flatMap((secret) => identityOf(secret.getAnyCase('identity').value) ?? []),
    )) {
      const candidates = grantsOf(identity);
      const grant = candidates.find(readsSecrets)?.declaration;
      if (
        !declaration ||
        !grant ||
        candidates.some((other) => other.declaration && declaration.mayFollow(other.declaration))
      )
        continue;
      const message = `nothing makes this wait for ${grant.address}, so the first apply can fail to read the vault. Add that grant, or its module, to depends_on.`;
      report.on(app.resource).flag('app-unordered-grant', app.resource.body, message);
    }
  }
}
