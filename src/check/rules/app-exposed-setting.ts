import { settingsOf } from '../azure/app-service';
import { isSettingReference } from '../azure/vault-url';
import { describeSources } from '../model/secrecy';
import { secretFields } from '../model/secret-fields';
import type { Rule } from './report';

export const appExposedSetting: Rule = {
  severity: 'warning',
  summary: 'A secret is a plain setting of App Service or Functions.',
  check(unit, report) {
    if (unit.origin !== 'source') return;
    for (const { resource, name, value, label } of settingsOf(unit)) {
      const [found] = isSettingReference(value.value) ? [] : secretFields(value, { name: name.text ?? '' });
      if (!found) continue;
      const message = `${label} holds ${describeSources(found.sources)}, which all who can list the app's settings can read. Keep it in Key Vault, and write "@Microsoft.KeyVault(SecretUri=URL)".`;
      report.on(resource).flag(value, message);
    }
  },
};
