import { pullLoginsOf } from '../docker/pull';
import { textWith } from '../model/text';
import type { Rule } from './report';

/** Harbor's `robot$project+name` after a shell has expanded `$project`, or with an escape that nothing removed. */
const MANGLED = /^robot(\+|\\\$|\$\$)/;

export const pullMangledUsername: Rule = {
  severity: 'warning',
  summary: "A robot account's name has lost or escaped its dollar sign.",
  check(unit, report) {
    for (const { resource, field, server, label, username } of pullLoginsOf(unit)) {
      // Quay names a robot ORGANISATION+NAME.
      if (!MANGLED.test(textWith(username, () => 'x')) || textWith(server, () => '').includes('quay')) continue;
      const message = `the user name in ${label} looks like a Harbor robot's whose dollar sign was expanded or escaped. Write robot$PROJECT+NAME, in a shell between single quotes.`;
      report.on(resource).flag(field.getAnyCase('username'), message);
    }
  },
};
