import { CONFIG_FORM, type PullSecret, pullDocumentsOf, pullEntriesOf, pullSecretsOf } from '../docker/pull';
import { CONFIG_KEY, typeFor } from '../docker/secret';
import type { ResourceReport, Rule } from './report';

function checkType({ body, hidden, type, expected, found, unsure }: PullSecret, report: ResourceReport): void {
  const field = body.get('type');
  if (hidden) return report.unchecked(body, `${hidden}.`);
  if (unsure) return report.unchecked(unsure.field, `the keys of ${unsure.name} are not known before apply.`);
  if (expected && found?.key !== expected) {
    const fix = found
      ? `Use the type ${typeFor(found.key)}, or rename the key.`
      : 'Give the Docker config that key, with its leading dot.';
    report.flag(field, `the type ${type} needs the key ${expected}, which is missing. ${fix}`);
  } else if (found && !expected && type !== undefined) {
    const message = `the kubelet ignores ${found.key} in a Secret of any other type. Set the type to ${typeFor(found.key)}.`;
    report.flag(field.absent ? found.section.field.get(found.key) : field, message);
  }
}

export const pullTypeMismatch: Rule = {
  severity: 'error',
  summary: "A pull secret's type, key and shape disagree.",
  check(unit, report) {
    for (const secret of pullSecretsOf(unit)) checkType(secret, report.on(secret.resource));
    for (const { resource, key, auths, shape } of pullDocumentsOf(unit)) {
      if (shape === 'auths-in-legacy') {
        const fix = `Use the key ${CONFIG_KEY} and the type ${typeFor(CONFIG_KEY)}.`;
        report.on(resource).flag(auths, `${key} has no "auths" level, so the kubelet takes it for a server. ${fix}`);
      } else if (shape === 'auths-not-object') {
        report.on(resource).flag(auths, `"auths" must be an object with a key for each server. Write ${CONFIG_FORM}.`);
      }
    }
    for (const { resource, label, credentials } of pullEntriesOf(unit)) {
      if (credentials.kind !== 'malformed') continue;
      const message = `${label} must be an object of strings, or the kubelet drops the whole document. Write {"username": "USER", "password": "PASSWORD"}.`;
      report.on(resource).flag(credentials.source, message);
    }
  },
};
