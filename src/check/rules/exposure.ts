import { manifestOf } from '../docker/secret';
import { decodeYaml } from '../model/decode';
import type { Field, Resource, Unit } from '../model/resource';
import { namesCredential, namesPublicValue, soundsSecret } from '../model/secrecy';
import { base64Content, isPlaceholder, piecesOf, sketch, textOf } from '../model/text';
import { type Value, isEmpty, referenceOf } from '../model/value';
import { type Report, type ResourceReport, quoted } from './report';

const HELM_FIX = 'Move it to set_wo, with a set_wo_revision.';

/** Text under a credential's name that is a setting, or says where the credential is kept. */
const NOT_A_CREDENTIAL =
  /^(true|false|null|none|auto|admin|root|user|\d{1,5}|x+|\*+)$|passw|secret|token|key|change|replace|example|^[/$@<%]|\s|:\/\//i;

/** A word that people write where a chart wants a value that is not used. */
const FILLER = /^(dummy|placeholder|todo|tbd|unused|unset|disabled|enabled|empty|redacted|n\/a)$/i;

/** A file, a path in a store, or a hash with its scheme. Base64 has slashes too, but also capitals. */
const PATH_OR_HASH = /^(\.{1,2}|~)\/|^[a-z][-a-z0-9_.]*(\/[-a-z0-9_.]+)+$|\.(pem|txt|json|p12)$|^\{[A-Z0-9]+\}/;

/** Attributes that say nothing, so that the name of their block tells what they hold. */
const PLAIN_ATTRIBUTES = ['value', 'result'];

/** A value that nothing marks as sensitive is a secret only when both its key and its source say so. */
function credentialIn(key: string, value: Value): string | undefined {
  if (!namesCredential(key) || isEmpty(value)) return undefined;
  const [only, ...rest] = piecesOf(value);
  if (rest.length > 0 || only === undefined) return undefined;
  if (typeof only === 'string') {
    const isOther = isPlaceholder(only) || [NOT_A_CREDENTIAL, FILLER, PATH_OR_HASH].some((form) => form.test(only));
    return isOther ? undefined : 'a credential that is written out';
  }
  const ref = referenceOf(base64Content(only) ?? only);
  const name = ref?.path.findLast((step) => !PLAIN_ATTRIBUTES.includes(step));
  return ref && namesCredential(name ?? ref.address.slice(ref.address.lastIndexOf('.')))
    ? [ref.address, ...ref.path.slice(-1)].join('.')
    : undefined;
}

/** The innermost field that holds a secret, and where the secret comes from. */
function secretIn(field: Field, key = ''): { field: Field; origin: string } | undefined {
  const { value } = field;
  const inner = value.kind === 'encoded' && value.codec !== 'base64' ? field.with(value.of) : field;
  // In a list of variables, the name stands beside the value.
  const pathOf = (name = '*'): string => `${key}.${(name === 'value' ? inner.get('name').text : undefined) ?? name}`;
  const children =
    inner.value.kind === 'list'
      ? inner.items().map((item) => [item, key] as const)
      : inner.entries().map((entry) => [entry.field, pathOf(textOf(entry.key))] as const);
  for (const [child, path] of children) {
    const found = secretIn(child, path);
    if (found) return found;
  }
  const origin = value.marks.secret ?? (children.length === 0 ? credentialIn(key, value) : undefined);
  return origin === undefined ? undefined : { field, origin };
}

function checkValues(values: Field, report: ResourceReport): void {
  // Parsing YAML is slow, and most values have no such key.
  const worthParsing =
    values.value.kind !== 'encoded' &&
    /(passw(or)?d|token|key|secret)["']?(:[ \t]*\S|\s+value:)/i.test(sketch(values.value, () => 'x'));
  const decoded = worthParsing && !values.value.marks.secret ? decodeYaml(values.value) : undefined;
  const found = secretIn(decoded ? values.with(decoded) : values);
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
    if (!/[\\[]/.test(sketch(name.value, () => '0'))) continue;
    const message = `set_sensitive ${quoted(name, 'entry')} has an escape or a list index in its name, so the provider does not mask it and plans show the value. ${HELM_FIX}`;
    report.flag('helm-unmasked-name', name, message);
  }
}

function secretInManifest(manifest: Field): { field: Field; origin: string } | undefined {
  if (manifest.value.marks.secret) return secretIn(manifest);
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
