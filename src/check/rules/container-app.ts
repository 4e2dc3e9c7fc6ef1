import { APP_SECRET_NAME, IDENTITY, VARIABLE_NAME } from '../../azure/rules';
import { type Rule, satisfies } from '../../terraform/rule';
import type { Field, Unit } from '../model/resource';
import { words } from '../model/names';
import { isPlaceholder, piecesOf, textWith } from '../model/text';
import { isEmpty, referenceOf } from '../model/value';
import { type App, appsOf, secretsOf } from './container-app-model';
import { checkGrants, checkReads } from './container-app-order';
import { checkUpdates } from './container-app-update';
import { type Report, type ResourceReport, quoted } from './report';
import { attributeOf, plainReference, referenceFault } from './vault-url';

/** The app is meant to get the URL, and fetches the secret itself. */
const NAMES_A_LOCATION =
  /(secret|vault|kv|cert|key|password|token).*_(ur[il]|id|identifier|ref|reference|path|location)s?$|_(secret|vault|kv)_(ur[il]|id|identifier|ref|reference)_/;

function breaks(rule: Rule, name: Field): boolean {
  const text = textWith(name.value, () => 'a');
  return !name.absent && !isPlaceholder(text) && !(text === '' && name.value.marks.assumed) && !satisfies(rule, text);
}

function checkPlainValue(holder: Field, label: string, fix: string, report: ResourceReport): void {
  const value = holder.getAnyCase('value');
  const form = plainReference(value.value);
  const name = holder.getAnyCase('name').text;
  if (!form || (form === 'url' && NAMES_A_LOCATION.test(words(name?.slice(0, 256) ?? '')))) return;
  const what =
    form === 'url' ? 'a Key Vault URL' : 'a Key Vault reference in the syntax of App Service or the Azure CLI';
  report.flag('app-plain-reference', value, `the value of ${label} is ${what}, which the app receives as text. ${fix}`);
}

/** Why the app cannot use the identity, if that is certain. */
function unassigned(app: App, identity: Field): string | undefined {
  const kinds = app.identities.map((block) => block.getAnyCase('type').text);
  if (app.isUpdate || app.resource.declaration?.ignoresChanges('identity') || kinds.includes(undefined))
    return undefined;
  const has = (kind: string): boolean => kinds.some((text) => text?.toLowerCase().includes(kind));
  if (identity.text?.toLowerCase() === 'system') {
    return has('systemassigned')
      ? undefined
      : 'has no system-assigned identity. Add identity { type = "SystemAssigned" }';
  }
  const isManaged = (field: Field): boolean => referenceOf(field.value)?.type === 'azurerm_user_assigned_identity';
  const isUserAssigned =
    attributeOf(identity.value) === 'azurerm_user_assigned_identity.id' || identity.text?.startsWith('/');
  const listed = app.identities.flatMap((block) => block.blocks('identity_ids'));
  const address = (field: Field): string | undefined => referenceOf(field.value)?.address;
  const isOther =
    isManaged(identity) &&
    listed.length > 0 &&
    listed.every((id) => isManaged(id) && address(id) !== address(identity));
  if (!isUserAssigned || (has('userassigned') && !isOther)) return undefined;
  return 'is not assigned that identity. Add it to identity { type = "UserAssigned", identity_ids = [...] }';
}

function checkIdentity(app: App, secret: Field, label: string, report: ResourceReport): void {
  const identity = secret.getAnyCase('identity');
  const { text } = identity;
  if (isEmpty(identity.value)) {
    const message = `${label} refers to Key Vault without an identity. Set identity to a user-assigned identity's id, or to "System".`;
    return report.flag('app-no-identity', identity, message);
  }
  const isWrong =
    text === undefined
      ? /\.(principal|client|tenant)_id$/.test(attributeOf(identity.value) ?? '')
      : !satisfies(IDENTITY, text) && text !== 'system-environment' && !isPlaceholder(text);
  if (isWrong) return report.flag('app-no-identity', identity, `the identity of ${label} ${IDENTITY.message}`);
  const fault = unassigned(app, identity);
  if (fault) report.flag('app-no-identity', identity, `${label} names an identity, but the app ${fault}.`);
}

function checkSecret(app: App, secret: Field, position: number, report: ResourceReport): void {
  if (secret.value.kind !== 'object') return report.unchecked(secret, 'the secrets are not known before apply.');
  const [name, url] = [secret.getAnyCase('name'), secret.getAnyCase(app.dialect.url)];
  const isInvalid = breaks(APP_SECRET_NAME, name);
  // An invalid name may be a value in the wrong place.
  const label = `secret ${isInvalid ? position + 1 : quoted(name, String(position + 1))}`;
  if (isInvalid)
    report.flag(
      'app-invalid-name',
      name,
      `the name of ${label} ${APP_SECRET_NAME.message} For DB_PASSWORD, write db-password.`,
    );

  if (isEmpty(url.value)) {
    return checkPlainValue(secret, label, `Put the secret's URL in ${app.dialect.url} and set identity.`, report);
  }
  const fault = referenceFault(url.value);
  if (fault === 'unknown') report.unchecked(url, `${app.dialect.url} of ${label} is not known before apply.`);
  else if (fault) report.flag('app-malformed-reference', url, `${app.dialect.url} of ${label} ${fault}`);
  // An unknown URL beside a value may well be null.
  const mayBePlain = fault === 'unknown' && url.value.kind === 'unknown' && !secret.getAnyCase('value').absent;
  if (!mayBePlain) checkIdentity(app, secret, label, report);
}

/** Whether the name could be the text, given the parts of the name that are known. */
function mayEqual(name: Field, text: string): boolean {
  const pieces = piecesOf(name.value);
  const [first, last] = [pieces[0], pieces.at(-1)];
  return (typeof first !== 'string' || text.startsWith(first)) && (typeof last !== 'string' || text.endsWith(last));
}

function checkUses(app: App, holders: readonly Field[], isPatched: boolean, report: ResourceReport): void {
  const names = secretsOf(app).map((secret) => secret.getAnyCase('name'));
  const declared = new Set(names.map((name) => name.text));
  const unknownNames = names.filter((name) => name.text === undefined);
  const isPartial = app.isUpdate || isPatched || app.resource.declaration?.ignoresChanges(app.secretsArgument);
  for (const holder of holders) {
    for (const key of [app.dialect.secretName, app.dialect.passwordName]) {
      const use = holder.getAnyCase(key);
      const { text } = use;
      if (isEmpty(use.value) || (text !== undefined && declared.has(text))) continue;
      const label = `${key} of ${quoted(holder.getAnyCase('name'), 'an entry')}`;
      if (text === undefined && (holder.value.kind !== 'object' || !holder.value.fields.has(key))) continue;
      if (text === undefined || isPartial || unknownNames.some((name) => mayEqual(name, text))) {
        report.unchecked(use, `whether ${label} names a secret of the app is not known before apply.`);
      } else {
        // The name is not shown: a common cause is the value itself in its place.
        const shown = [...declared]
          .filter((name) => name !== undefined && satisfies(APP_SECRET_NAME, name))
          .slice(0, 8);
        const choice =
          shown.length > 0 && !names.some((name) => name.value.marks.secrets)
            ? `, or use one of: ${shown.join(', ')}`
            : '';
        report.flag(
          'app-dangling-secret',
          use,
          `${label} names no secret of this app. Declare a secret of that name${choice}.`,
        );
      }
    }
  }
}

function checkApp(app: App, isPatched: boolean, report: ResourceReport): void {
  secretsOf(app).forEach((secret, position) => checkSecret(app, secret, position, report));
  const holders = app.settings.flatMap((settings) => settings.objects());
  checkUses(app, holders, isPatched, report);
  for (const variable of holders.flatMap((holder) => holder.blocks('env'))) {
    const name = variable.getAnyCase('name');
    const isBound = !isEmpty(variable.getAnyCase(app.dialect.secretName).value);
    const label = `variable ${quoted(name, '')}`.trimEnd();
    const fix = `Declare a secret with ${app.dialect.url} and an identity, and name it in ${app.dialect.secretName}.`;
    if (!isBound) checkPlainValue(variable, label, fix, report);
    // Azure takes names, such as Logging:LogLevel, that the constructs do not; none may hold `=` or be empty.
    if (isBound && breaks(VARIABLE_NAME, name) && /^$|[=\s]/.test(textWith(name.value, () => 'a'))) {
      report.flag('app-invalid-name', name, `the name of a variable ${VARIABLE_NAME.message}`);
    }
  }
}

export function checkContainerApps(unit: Unit, report: Report): void {
  const apps = appsOf(unit);
  if (apps.length === 0) return;
  const patched = new Set(apps.map(({ resource }) => referenceOf(resource.body.get('resource_id').value)?.address));
  for (const app of apps) {
    const address = app.resource.declaration?.address;
    checkApp(app, address !== undefined && patched.has(address), report.on(app.resource));
  }
  if (unit.origin !== 'source') return;
  checkUpdates(apps, report);
  checkReads(unit, apps, report);
  checkGrants(unit, apps, report);
}
