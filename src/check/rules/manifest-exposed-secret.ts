import { manifestOf } from '../docker/secret';
import { describeSources } from '../model/secrecy';
import { secretFields } from '../model/secret-fields';
import type { Rule } from './report';

export const manifestExposedSecret: Rule = {
  severity: 'error',
  summary: 'A secret goes through kubernetes_manifest.',
  check(unit, all) {
    if (unit.origin !== 'source') return;
    for (const resource of unit.resources('kubernetes_manifest')) {
      const [manifest, report] = [manifestOf(resource), all.on(resource)];
      const [found] = secretFields(manifest, { name: '' });
      if (found) {
        const message = `manifest holds ${describeSources(found.sources)}, which kubernetes_manifest prints in plans and keeps in state. Use kubernetes_secret_v1 with data_wo and refer to it by name, or SecretManifest.`;
        report.flag(found.field, message);
      } else if (manifest.value.kind === 'unknown') {
        report.unchecked(manifest, 'manifest is not known before apply.');
      }
    }
  },
};
