import { manifestOf } from '../docker/secret';
import { describeSource } from '../model/secrecy';
import { secretFields } from '../model/secret-fields';
import type { Field, Resource, Unit } from '../model/resource';
import { namesPublicValue, soundsSecret } from '../model/names';
import { base64Content, isPlaceholder, textWith, textOf } from '../model/text';
import { type Value, isEmpty } from '../model/value';
import { type Report, type ResourceReport, quoted } from './report';

const HELM_FIX = 'Move it to set_wo, with a set_wo_revision.';

function secretIn(field: Field, name = ''): { field: Field; origin: string } | undefined {
  const [found] = secretFields(field, { name });
  return found && { field: found.field, origin: found.sources.map(describeSource).join(', ') };
}

function checkValues(values: Field, report: ResourceReport): void {
  const found = secretIn(values);
  if (found) {
    report.flag(
      'helm-exposed-secret',
      found.field,
      `values holds ${found.origin}, which Helm's metadata shows in plans and keeps in state. ${HELM_FIX}`,
    );
  } else if (values.value.kind === 'unknown') {
    report.unchecked(values, 'values is not known before apply.');
  }
}

function checkRelease({ body }: Resource, report: ResourceReport): void {
  for (const values of body.blocks('values')) checkValues(values, report);
  for (const argument of ['set', 'set_list']) {
    for (const entry of body.blocks(argument)) {
      const name = entry.get('name');
      const found = secretIn(entry.get('value'), name.text);
      const label = `${argument} ${quoted(name, 'entry')}`;
      if (found)
        report.flag(
          'helm-exposed-secret',
          found.field,
          `${label} holds ${found.origin}, which Helm's metadata shows in plans and keeps in state. ${HELM_FIX}`,
        );
      else if (entry.value.kind === 'unknown') report.unchecked(entry, `${argument} is not known before apply.`);
    }
  }
  for (const name of body.blocks('set_sensitive').map((entry) => entry.get('name'))) {
    // The provider masks by splitting the name at every dot, and knows neither escapes nor indexes.
    if (!/[\\[]/.test(textWith(name.value, () => '0'))) continue;
    const message = `set_sensitive ${quoted(name, 'entry')} has an escape or a list index in its name, so the provider does not mask it and plans show the value. ${HELM_FIX}`;
    report.flag('helm-unmasked-name', name, message);
  }
}

function secretInManifest(manifest: Field): { field: Field; origin: string } | undefined {
  if (manifest.value.marks.secrets) return secretIn(manifest);
  if (manifest.get('kind').text !== 'Secret') return undefined;
  const entries = ['data', 'stringData'].flatMap((name) => manifest.get(name).entries());
  const isFilled = (value: Value): boolean =>
    !isEmpty(value) && ![value, base64Content(value) ?? value].some((form) => isPlaceholder(textOf(form) ?? ''));
  // Some Secrets hold only settings, such as a repository's URL.
  const isSecretKey = (key: string): boolean => soundsSecret(key) && !namesPublicValue(key);
  const entry = entries.find(({ key, field }) => isSecretKey(textOf(key) ?? '') && isFilled(field.value));
  return entry && { field: entry.field, origin: "a Secret's data" };
}

export function checkExposure(unit: Unit, report: Report): void {
  if (unit.origin === 'source') {
    for (const resource of unit.resources('kubernetes_manifest')) {
      const [manifest, own] = [manifestOf(resource), report.on(resource)];
      const found = secretInManifest(manifest);
      const fix = 'Use kubernetes_secret_v1 with data_wo and refer to it by name, or SecretManifest.';
      if (found)
        own.flag(
          'manifest-exposed-secret',
          found.field,
          `manifest holds ${found.origin}, which kubernetes_manifest prints in plans and keeps in state. ${fix}`,
        );
      else if (manifest.value.kind === 'unknown') own.unchecked(manifest, 'manifest is not known before apply.');
    }
  }
  for (const resource of unit.resources('helm_release')) checkRelease(resource, report.on(resource));
}
