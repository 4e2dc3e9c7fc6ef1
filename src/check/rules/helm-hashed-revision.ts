import { isEmpty } from '../model/value';
import type { Rule } from './report';

const MESSAGE =
  'set_wo is sent only when set_wo_revision rises, and a hash falls half the time: that upgrade drops the secrets. Use a number that you raise with every change to the release.';

export const helmHashedRevision: Rule = {
  severity: 'error',
  summary: 'set_wo_revision is a hash, which does not always rise.',
  check(unit, report) {
    for (const release of unit.resources('helm_release')) {
      const revision = release.body.get('set_wo_revision');
      if (revision.value.marks.hash && !isEmpty(release.body.get('set_wo').value))
        report.on(release).flag(revision, MESSAGE);
    }
  },
};
