import { IDENTITY } from '../../azure/rules';
import { satisfies } from '../../terraform/rule';
import { settingsOf } from '../azure/app-service';
import { type App, type AppSecret, appSecretsOf } from '../azure/container-app';
import { attributeOf, isSettingReference, referenceFault, settingFault } from '../azure/vault-url';
import type { Field, Resource } from '../model/resource';
import { isPlaceholder } from '../model/text';
import { isEmpty, referenceOf } from '../model/value';
import type { ResourceReport, Rule } from './report';

/** Why the app cannot use the identity, if that is certain. No identity stands for the system-assigned one. */
function unassigned(
  { resource, identities }: Pick<App, 'resource' | 'identities'>,
  identity: Field,
): string | undefined {
  const kinds = identities.map((block) => block.getAnyCase('type').text);
  if (resource.declaration?.ignoresChanges('identity') || kinds.includes(undefined)) return undefined;
  const has = (kind: string): boolean => kinds.some((text) => text?.toLowerCase().includes(kind));
  if (identity.absent || /^system(assigned)?$/i.test(identity.text ?? '')) {
    return has('systemassigned')
      ? undefined
      : 'has no system-assigned identity. Add identity { type = "SystemAssigned" }';
  }
  const isManaged = (field: Field): boolean => referenceOf(field.value)?.type === 'azurerm_user_assigned_identity';
  const isUserAssigned =
    attributeOf(identity.value) === 'azurerm_user_assigned_identity.id' || identity.text?.startsWith('/');
  const listed = identities.flatMap((block) => block.blocks('identity_ids'));
  const address = (field: Field): string | undefined => referenceOf(field.value)?.address;
  const isOther =
    isManaged(identity) &&
    listed.length > 0 &&
    listed.every((id) => isManaged(id) && address(id) !== address(identity));
  if (!isUserAssigned || (has('userassigned') && !isOther)) return undefined;
  return 'is not assigned that identity. Add it to identity { type = "UserAssigned", identity_ids = [...] }';
}

const isOtherId = (identity: Field): boolean =>
  /\.(principal|client|tenant)_id$/.test(attributeOf(identity.value) ?? '');

function checkSecret({ app, field, url, label }: AppSecret, report: ResourceReport): void {
  // An unknown URL beside a value may well be null.
  if (url.value.kind === 'unknown' && referenceFault(url.value) === 'unknown' && !field.getAnyCase('value').absent)
    return;
  const identity = field.getAnyCase('identity');
  const { text } = identity;
  if (isEmpty(identity.value)) {
    const message = `${label} refers to Key Vault without an identity. Set identity to a user-assigned identity's id, or to "System".`;
    return report.flag(identity, message);
  }
  const isWrong =
    text === undefined
      ? isOtherId(identity)
      : !satisfies(IDENTITY, text) && text !== 'system-environment' && !isPlaceholder(text);
  if (isWrong) return report.flag(identity, `the identity of ${label} ${IDENTITY.message}`);
  const fault = app.isUpdate ? undefined : unassigned(app, identity);
  if (fault) report.flag(identity, `${label} names an identity, but the app ${fault}.`);
}

function checkAppService(resource: Resource, report: ResourceReport): void {
  const name = 'key_vault_reference_identity_id';
  const identity = resource.body.get(name);
  if (isOtherId(identity))
    return report.flag(identity, `${name} must be the identity's id, not its client or principal ID.`);
  // A fragment, which lacks even its resource group, may have its identity elsewhere.
  if (resource.body.get('identity').absent && resource.body.get('resource_group_name').absent) return;
  const fault = unassigned({ resource, identities: resource.body.blocks('identity') }, identity);
  const choice = identity.absent ? `, or set ${name} to a user-assigned identity's id` : '';
  if (fault) report.flag(identity, `its Key Vault references stay text, because the app ${fault}${choice}.`);
}

export const appNoIdentity: Rule = {
  severity: 'error',
  summary: 'A Key Vault reference has no identity that the app can use.',
  check(unit, report) {
    for (const secret of appSecretsOf(unit))
      if (!isEmpty(secret.url.value)) checkSecret(secret, report.on(secret.app.resource));
    const references = settingsOf(unit).filter(
      ({ value: { value } }) => isSettingReference(value) && (settingFault(value) ?? 'unknown') === 'unknown',
    );
    for (const resource of new Set(references.map((setting) => setting.resource)))
      checkAppService(resource, report.on(resource));
  },
};
