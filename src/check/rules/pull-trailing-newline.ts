import { pullLoginsOf } from '../docker/pull';
import { textWith } from '../model/text';
import type { Rule } from './report';

export const pullTrailingNewline: Rule = {
  severity: 'warning',
  summary: 'A one-line password ends in a newline.',
  check(unit, report) {
    for (const { resource, label, password, source } of pullLoginsOf(unit)) {
      // A JSON key is parsed, so white space after it does no harm.
      if (!/^(?!\{\s*")[^\n]*\n$/.test(textWith(password, () => 'x'))) continue;
      const message = `the password in ${label} ends in a newline, which the registry takes as part of it. Use chomp(), or printf in place of echo.`;
      report.on(resource).flag(source, message);
    }
  },
};
