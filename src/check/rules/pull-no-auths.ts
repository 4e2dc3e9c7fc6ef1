import { CONFIG_FORM, pullDocumentsOf } from '../docker/pull';
import { textOf } from '../model/text';
import { isEmpty } from '../model/value';
import type { Rule } from './report';

export const pullNoAuths: Rule = {
  severity: 'error',
  summary: 'A Docker config has no entries under "auths".',
  check(unit, all) {
    for (const { resource, document, auths, shape, filledLater } of pullDocumentsOf(unit)) {
      const report = all.on(resource);
      if (shape === 'unknown') report.unchecked(auths, 'the registry entries are not known before apply.');
      if (shape !== 'no-auths') continue;
      const isBlank = isEmpty(document.value) || (!auths.absent && isEmpty(auths.value));
      if (filledLater || (isBlank && document.parent?.value.marks.assumed)) {
        report.unchecked(document, 'the Docker config is empty, and something else fills it in.');
        continue;
      }
      const helper = ['credsStore', 'credHelpers'].find((name) =>
        document.entries().some(({ key }) => textOf(key) === name),
      );
      const cause = helper ? `, and the kubelet ignores "${helper}"` : '';
      report.flag(
        auths,
        `the Docker config has no entry under "auths"${cause}, so every pull is anonymous. Write ${CONFIG_FORM}.`,
      );
    }
  },
};
