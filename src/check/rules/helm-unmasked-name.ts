import { quoted } from '../model/secrecy';
import { textWith } from '../model/text';
import type { Rule } from './report';

export const helmUnmaskedName: Rule = {
  severity: 'error',
  summary: 'A set_sensitive name defeats masking.',
  check(unit, report) {
    for (const release of unit.resources('helm_release')) {
      for (const name of release.body.blocks('set_sensitive').map((entry) => entry.get('name'))) {
        // The provider masks by splitting the name at every dot, and knows neither escapes nor indexes.
        if (!/[\\[]/.test(textWith(name.value, () => '0'))) continue;
        const message = `set_sensitive ${quoted(name, 'entry')} has an escape or a list index in its name, so the provider does not mask it and plans show the value. Move it to set_wo, with a set_wo_revision.`;
        report.on(release).flag(name, message);
      }
    }
  },
};
