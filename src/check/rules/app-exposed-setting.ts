import { settingsOf } from '../azure/app-service';
import { variablesOf } from '../azure/container-app';
import { isSettingReference } from '../azure/vault-url';
import type { Field } from '../model/resource';
import { describeSources, quoted } from '../model/secrecy';
import { secretFields } from '../model/secret-fields';
import type { ResourceReport, Rule } from './report';

function checkSetting(name: Field, value: Field, label: string, fix: string, report: ResourceReport): void {
  const [found] = isSettingReference(value.value) ? [] : secretFields(value, { name: name.text ?? '' });
  if (!found) return;
  report.flag(
    value,
    `${label} holds ${describeSources(found.sources)}, which all who can list the app's settings can read. ${fix}`,
  );
}

export const appExposedSetting: Rule = {
  severity: 'warning',
  summary: 'A secret is a plain setting or variable of an Azure app.',
  dependsOnCaller: true,
  check(unit, report) {
    if (unit.origin !== 'source') return;
    for (const { resource, name, value, label } of settingsOf(unit)) {
      checkSetting(
        name,
        value,
        label,
        'Keep it in Key Vault, and write "@Microsoft.KeyVault(SecretUri=URL)".',
        report.on(resource),
      );
    }
    for (const { app, field, name } of variablesOf(unit)) {
      const fix = `Declare a secret with ${app.dialect.url} and an identity, and name it in ${app.dialect.secretName}.`;
      checkSetting(
        name,
        field.getAnyCase('value'),
        `variable ${quoted(name, '')}`.trimEnd(),
        fix,
        report.on(app.resource),
      );
    }
  },
};
