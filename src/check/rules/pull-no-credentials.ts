import { pullLoginsOf } from '../docker/pull';
import { isEmpty } from '../model/value';
import type { Rule } from './report';

export const pullNoCredentials: Rule = {
  severity: 'error',
  summary: 'A registry entry has no credentials that the kubelet can use.',
  check(unit, report) {
    for (const { resource, field, label, username, password, source } of pullLoginsOf(unit)) {
      const missing = [username, password].filter(isEmpty);
      if (missing.some(({ marks }) => marks.assumed)) {
        report.on(resource).unchecked(source, `the credentials in ${label} are an empty default.`);
      } else if (missing.length > 0) {
        const ignored = ['identitytoken', 'registrytoken'].find((key) => !field.getAnyCase(key).absent);
        const cause = ignored ? `"${ignored}"` : '"credsStore" and "credHelpers"';
        const message = `${label} lacks a user name or a password, and the kubelet ignores ${cause}. Give it "username" and "password".`;
        report.on(resource).flag(field, message);
      }
    }
  },
};
