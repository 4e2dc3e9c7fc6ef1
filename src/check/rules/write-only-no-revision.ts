import { PROVIDER_SECRETS } from '../docker/secret';
import { isEmpty } from '../model/value';
import type { Rule } from './report';

const ARGUMENTS = [
  { types: PROVIDER_SECRETS, name: 'data_wo', outcome: 'the Secret is created without these keys' },
  { types: PROVIDER_SECRETS, name: 'binary_data_wo', outcome: 'the Secret is created without these keys' },
  { types: ['helm_release'], name: 'set_wo', outcome: 'the chart is installed without these values' },
];

export const writeOnlyNoRevision: Rule = {
  severity: 'error',
  summary: 'A write-only argument has no revision, so it is never sent.',
  check(unit, report) {
    if (unit.origin !== 'source') return;
    for (const { types, name, outcome } of ARGUMENTS) {
      for (const resource of unit.resources(...types)) {
        const [data, revision] = [resource.body.get(name), resource.body.get(`${name}_revision`)];
        if (isEmpty(data.value)) continue;
        const own = report.on(resource);
        if (revision.absent || (Number(revision.text) < 1 && !revision.value.marks.assumed)) {
          const message = `${name} is sent only with a revision of 1 or more, so ${outcome}. Set ${name}_revision = 1, and raise it with each change.`;
          own.flag(revision.absent ? data : revision, message);
        }
      }
    }
  },
};
