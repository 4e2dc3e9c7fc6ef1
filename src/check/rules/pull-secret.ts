import {
  CONFIG_KEY,
  type KubernetesSecret,
  LEGACY_KEY,
  type Section,
  contentOf,
  secretsOf,
  typeFor,
} from '../docker/secret';
import { DOCKER_CONFIG, type Field, type Unit } from '../model/resource';
import { isPlaceholder, textOf } from '../model/text';
import { type Value, isEmpty } from '../model/value';
import { checkEntries } from './pull-entry';
import type { Report, ResourceReport } from './report';

const FORM = '{"auths": {"SERVER": {"username": "USER", "password": "PASSWORD"}}}';

interface Context {
  readonly key: string;
  readonly pasted: ReadonlySet<Value>;
  /** Whether nothing renews the credentials after they are written. */
  readonly frozen: boolean;
  /** Whether something else is going to fill in the document. */
  readonly filledLater: boolean;
}

/** A login directly under a key is one level too high, whatever that key turns out to be. */
function isLogin({ value }: Field): boolean {
  const fields = value.kind === 'object' ? [...value.fields] : [];
  return fields.some(([name, entry]) => /^(username|password|auth)$/i.test(name) && entry.value.kind !== 'object');
}

function checkDocument(document: Field, { key, filledLater, ...context }: Context, report: ResourceReport): void {
  const auths = document.getAnyCase('auths');
  if (key === LEGACY_KEY) {
    if (auths.value.kind !== 'object') return checkEntries(document, context, report);
    const fix = `Use the key ${CONFIG_KEY} and the type ${typeFor(CONFIG_KEY)}.`;
    return report.flag(
      'pull-type-mismatch',
      auths,
      `${key} has no "auths" level, so the kubelet takes it for a server. ${fix}`,
    );
  }
  const hasOnlyLogins =
    document.value.kind === 'object' &&
    document.value.loose.length > 0 &&
    document.entries().every(({ field }) => isLogin(field));
  if (auths.value.kind === 'unknown' && !hasOnlyLogins)
    return report.unchecked(auths, 'the registry entries are not known before apply.');
  if (isEmpty(auths.value) || hasOnlyLogins) {
    if (filledLater || (!auths.absent && !hasOnlyLogins && document.value.marks.assumed)) {
      return report.unchecked(document, 'the Docker config is empty, and something else fills it in.');
    }
    const helper = ['credsStore', 'credHelpers'].find((name) =>
      document.entries().some((entry) => textOf(entry.key) === name),
    );
    const cause = helper ? `, and the kubelet ignores "${helper}"` : '';
    const message = `the Docker config has no entry under "auths"${cause}, so every pull is anonymous. Write ${FORM}.`;
    return report.flag('pull-no-auths', auths, message);
  }
  if (auths.value.kind !== 'object') {
    return report.flag(
      'pull-type-mismatch',
      auths,
      `"auths" must be an object with a key for each server. Write ${FORM}.`,
    );
  }
  checkEntries(auths, context, report);
}

/** Replicators and operators start from an empty document, and say so in an annotation. */
function isManagedElsewhere({ resource, body }: KubernetesSecret, section: Section): boolean {
  const [metadata] = body.blocks('metadata');
  const annotations = metadata?.get('annotations').entries() ?? [];
  return (
    resource.declaration?.ignoresChanges(section.name) === true ||
    metadata?.get('ownerReferences').absent === false ||
    annotations.some(({ key, field }) => /replicat|reflect/.test(field.with(key).text ?? ''))
  );
}

function checkKey(secret: KubernetesSecret, section: Section, key: string, report: ResourceReport): void {
  const field = section.field.get(key);
  const place = `${key} in ${section.name}`;
  const content = contentOf(field, section.takesBase64);
  const filledLater = isManagedElsewhere(secret, section);
  switch (content.kind) {
    case 'document':
      if (isEmpty(content.document.value) && field.value.marks.assumed)
        return report.unchecked(field, `${place} is an empty default.`);
      return checkDocument(
        content.document,
        { key, pasted: content.pasted, frozen: !filledLater, filledLater },
        report,
      );
    case 'unknown':
      return report.unchecked(field, `${place} is not known before apply.`);
    case 'encoded-twice': {
      const message = section.takesBase64
        ? `${place} is base64-encoded twice. Encode the JSON once.`
        : `${place} is base64, and ${section.name} encodes it again. Give the JSON itself, as jsonencode({ auths = ... }), or move it to ${section.counterpart}.`;
      return report.flag('pull-double-base64', field, message);
    }
    case 'not-base64':
      return report.flag(
        'pull-not-json',
        field,
        `${place} must be base64 of a JSON document. Encode it, or move it to ${section.counterpart}.`,
      );
    case 'not-json':
      return report.flag(
        'pull-not-json',
        field,
        `${place} is not a JSON object. Write ${FORM}; in Terraform, with one jsonencode of an object.`,
      );
  }
}

function checkSecret(secret: KubernetesSecret, all: Report): void {
  const type = secret.body.get('type');
  const typeText = type.absent ? 'Opaque' : isPlaceholder(type.text ?? '') ? undefined : type.text;
  const keys = [CONFIG_KEY, LEGACY_KEY];
  const present = keys.flatMap((key) => {
    const mayHave = ({ field }: Section): boolean =>
      field.entries().some((entry) => field.with(entry.key).text === key);
    const section = secret.sections.find(mayHave);
    return section ? { key, section } : [];
  });
  const expected = keys.find((key) => typeFor(key) === typeText);
  if (!expected && present.length === 0) return;

  const report = all.on(secret.resource);
  if (secret.hidden) return report.unchecked(secret.body, `${secret.hidden}.`);
  const found = present.find(({ key }) => key === expected) ?? present[0];
  if (expected && found?.key !== expected) {
    const unsure = secret.sections.find(({ field }) => field.get(expected).value.kind === 'unknown');
    if (unsure) return report.unchecked(unsure.field, `the keys of ${unsure.name} are not known before apply.`);
    const fix = found
      ? `Use the type ${typeFor(found.key)}, or rename the key.`
      : 'Give the Docker config that key, with its leading dot.';
    report.flag('pull-type-mismatch', type, `the type ${typeText} needs the key ${expected}, which is missing. ${fix}`);
  } else if (found && !expected && typeText !== undefined) {
    const message = `the kubelet ignores ${found.key} in a Secret of any other type. Set the type to ${typeFor(found.key)}.`;
    report.flag('pull-type-mismatch', type.absent ? found.section.field.get(found.key) : type, message);
  }
  if (found) checkKey(secret, found.section, found.key, report);
}

export function checkPullSecrets(unit: Unit, report: Report): void {
  for (const secret of secretsOf(unit)) checkSecret(secret, report);
  for (const config of unit.resources(DOCKER_CONFIG)) {
    const key = config.at.file.endsWith(LEGACY_KEY) ? LEGACY_KEY : CONFIG_KEY;
    checkDocument(config.body, { key, pasted: new Set(), frozen: false, filledLater: false }, report.on(config));
  }
}
