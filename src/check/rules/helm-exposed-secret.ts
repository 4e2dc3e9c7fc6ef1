import { isOverridden } from '../catalog/exceptions';
import { describeSources, quoted } from '../model/secrecy';
import { secretFields } from '../model/secret-fields';
import type { Rule } from './report';

export const helmExposedSecret: Rule = {
  severity: 'error',
  summary: 'A secret goes through values or set.',
  check(unit, all) {
    for (const release of unit.resources('helm_release')) {
      const report = all.on(release);
      for (const argument of ['values', 'set', 'set_list']) {
        for (const entry of release.body.blocks(argument)) {
          const found = secretFields(entry, { name: '' }, [argument]).find((secret) => !isOverridden(release, secret));
          if (found) {
            const label = argument === 'values' ? argument : `${argument} ${quoted(entry.get('name'), 'entry')}`;
            const message = `${label} holds ${describeSources(found.sources)}, which Helm's metadata shows in plans and keeps in state. Move it to set_wo, with a set_wo_revision.`;
            report.flag(found.field, message);
          } else if (entry.value.kind === 'unknown') {
            report.unchecked(entry, `${argument} is not known before apply.`);
          }
        }
      }
    }
  },
};
