import { settingsOf } from '../azure/app-service';
import { appSecretsOf } from '../azure/container-app';
import { isSettingReference, referenceFault, settingFault } from '../azure/vault-url';
import type { Field } from '../model/resource';
import { isEmpty } from '../model/value';
import type { ResourceReport, Rule } from './report';

function tell(report: ResourceReport, field: Field, label: string, fault: string | undefined): void {
  if (fault === 'unknown') report.unchecked(field, `${label} is not known before apply.`);
  else if (fault) report.flag(field, `${label} ${fault}`);
}

export const appMalformedReference: Rule = {
  severity: 'error',
  summary: 'A Key Vault reference is not the URL of a secret.',
  check(unit, report) {
    for (const { app, url, label } of appSecretsOf(unit)) {
      if (!isEmpty(url.value))
        tell(report.on(app.resource), url, `${app.dialect.url} of ${label}`, referenceFault(url.value));
    }
    for (const { resource, value, label } of settingsOf(unit)) {
      if (isSettingReference(value.value))
        tell(report.on(resource), value, `the reference in ${label}`, settingFault(value.value));
    }
  },
};
