import type { Resource } from '../model/resource';
import { jsonOf } from '../model/text';
import { type Value, isEmpty } from '../model/value';
import type { Rule } from './report';

const FIX = 'Raise it with every change to the release, or use HelmRelease or its module, which do.';

const isWrittenOut = (value: Value): boolean =>
  value.kind === 'encoded' ? isWrittenOut(value.of) : !value.marks.assumed && jsonOf(value) !== undefined;

/** What can upgrade the release although no one has edited its block. */
function movingPart({ body }: Resource): string | undefined {
  const argument = ['chart', 'version', 'values', 'set', 'set_list', 'set_sensitive'].find((name) =>
    body.blocks(name).some(({ value }) => !isWrittenOut(value)),
  );
  return argument ?? (!body.get('chart').absent && body.get('version').absent ? "the chart's version" : undefined);
}

export const helmConstantRevision: Rule = {
  severity: 'warning',
  summary: 'A release can be upgraded while set_wo_revision stays, which drops its secrets.',
  check(unit, report) {
    for (const release of unit.resources('helm_release')) {
      const revision = release.body.get('set_wo_revision');
      const before = Number(release.before?.get('set_wo_revision').text);
      if (before >= 1 && before >= Number(revision.text)) {
        report
          .on(release)
          .flag(
            revision,
            `this plan upgrades the release and set_wo_revision does not rise, so the upgrade drops the values of set_wo. ${FIX}`,
          );
      }
      const isConstant = Number(revision.text) >= 1 && isWrittenOut(revision.value);
      const part =
        unit.origin === 'source' && isConstant && !isEmpty(release.body.get('set_wo').value) && movingPart(release);
      if (part)
        report
          .on(release)
          .flag(
            revision,
            `set_wo_revision is constant, so an upgrade that a change to ${part} causes drops the values of set_wo. ${FIX}`,
          );
    }
  },
};
