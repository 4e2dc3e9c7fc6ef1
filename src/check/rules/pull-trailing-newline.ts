import { NO_TRAILING_NEWLINE } from '../../kubernetes/rules';
import { satisfies } from '../../terraform/rule';
import { pullLoginsOf } from '../docker/pull';
import { textWith } from '../model/text';
import type { Rule } from './report';

export const pullTrailingNewline: Rule = {
  severity: 'warning',
  summary: 'A one-line password ends in a newline.',
  check(unit, report) {
    for (const { resource, label, password, source } of pullLoginsOf(unit)) {
      if (
        satisfies(
          NO_TRAILING_NEWLINE,
          textWith(password, () => 'x'),
        )
      )
        continue;
      const message = `the password in ${label} ${NO_TRAILING_NEWLINE.message} Use chomp(), or printf in place of echo.`;
      report.on(resource).flag(source, message);
    }
  },
};
