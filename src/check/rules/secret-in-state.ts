import { describeWayOut } from '../catalog/way-out';
import { PROVIDER_SECRETS } from '../docker/secret';
import type { Rule } from './report';

export const secretInState: Rule = {
  severity: 'warning',
  summary: 'A plan or state holds a secret value. An error with --strict.',
  check(unit, report) {
    for (const { attribute, at, resource, source, wayOut, isKnown } of unit.stored ?? []) {
      const what = isKnown
        ? `holds a secret value in this ${unit.origin}`
        : 'holds a secret value in state once this plan is applied';
      // Any other resource's update clears the old value.
      const replace = PROVIDER_SECRETS.includes(resource.type)
        ? 'replace the Secret, which alone clears its old data, and '
        : '';
      const after =
        wayOut.kind !== 'none' && isKnown && unit.origin === 'state'
          ? ` Then ${replace}rotate the value: earlier states still hold it.`
          : '';
      report.on(resource).flag(at, `${attribute} ${what}. ${describeWayOut(wayOut)}${after}`, {
        attribute,
        sources: [source],
        wayOut: wayOut.kind,
      });
    }
  },
};
