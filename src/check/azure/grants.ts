import { distance } from 'fastest-levenshtein';
import { type Field, type Resource, type Unit, perUnit } from '../model/resource';
import { textWith } from '../model/text';
import { type Value, isEmpty, referenceOf } from '../model/value';

/** The built-in roles that read secret values. */
const READING_ROLES = ['Key Vault Secrets User', 'Key Vault Secrets Officer', 'Key Vault Administrator'];
const READING_IDS =
  /4633458b-17de-408a-b874-0445c86b69e6|b86a8fe4-44ce-4948-aee5-eccb2c155cd7|00482a5a-887f-4fb3-b363-3b7fe8e74483/i;

/** A role assignment or access policy that may let its holder read secrets. */
export interface Grant {
  readonly resource: Resource;
  readonly principal: Field;
  /** False where the role is not known. */
  readonly isCertain: boolean;
  /** The role that was meant, where the name is misspelt. */
  readonly meant?: string;
}

/** The user-assigned identity that an `id` or `principal_id` belongs to. */
export function identityIn(value: Value): string | undefined {
  const ref = referenceOf(value);
  return ref?.type.endsWith('azurerm_user_assigned_identity') ? ref.address : undefined;
}

function grantOf(resource: Resource): Grant[] {
  const { body } = resource;
  if (!body.get('object_id').absent) {
    return isEmpty(body.get('secret_permissions').value)
      ? []
      : [{ resource, principal: body.get('object_id'), isCertain: true }];
  }
  const principal = body.get('principal_id');
  const role = body.get(body.get('role_definition_name').absent ? 'role_definition_id' : 'role_definition_name');
  const text = textWith(role.value, () => '*')
    .slice(0, 300)
    .toLowerCase();
  const near = READING_ROLES.find((name) => distance(name.toLowerCase(), text) <= 2);
  const isCertain = near !== undefined || READING_IDS.test(text);
  const meant = role.text === undefined || near?.toLowerCase() === text ? undefined : near;
  return isCertain || role.text === undefined ? [{ resource, principal, isCertain, meant }] : [];
}

export const grantsOf = perUnit((unit: Unit) =>
  unit.resources('azurerm_role_assignment', 'azurerm_key_vault_access_policy').flatMap(grantOf),
);
