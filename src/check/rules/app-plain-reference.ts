import { settingsOf } from '../azure/app-service';
import { appSecretsOf, variablesOf } from '../azure/container-app';
import { plainReference } from '../azure/vault-url';
import { words } from '../model/names';
import type { Field } from '../model/resource';
import { quoted } from '../model/secrecy';
import { isEmpty } from '../model/value';
import type { ResourceReport, Rule } from './report';

/** The app is meant to get the URL, and fetches the secret itself. */
const NAMES_A_LOCATION =
  /(secret|vault|kv|cert|key|password|token).*_(ur[il]|id|identifier|ref|reference|path|location)s?$|_(secret|vault|kv)_(ur[il]|id|identifier|ref|reference)_/;

function checkValue(name: Field, value: Field, label: string, fix: string, report: ResourceReport): void {
  const form = plainReference(value.value);
  if (!form || (form === 'url' && NAMES_A_LOCATION.test(words(name.text?.slice(0, 256) ?? '')))) return;
  const what =
    form === 'url' ? 'a Key Vault URL' : 'a Key Vault reference in the syntax of App Service or the Azure CLI';
  report.flag(value, `the value of ${label} is ${what}, which the app receives as text. ${fix}`);
}

export const appPlainReference: Rule = {
  severity: 'error',
  summary: 'A Key Vault reference is given as a plain value.',
  check(unit, report) {
    for (const { app, field, name, url, label } of appSecretsOf(unit)) {
      const fix = `Put the secret's URL in ${app.dialect.url} and set identity.`;
      if (isEmpty(url.value)) checkValue(name, field.getAnyCase('value'), label, fix, report.on(app.resource));
    }
    for (const { app, field, name, isBound } of variablesOf(unit)) {
      const fix = `Declare a secret with ${app.dialect.url} and an identity, and name it in ${app.dialect.secretName}.`;
      const label = `variable ${quoted(name, '')}`.trimEnd();
      if (!isBound) checkValue(name, field.getAnyCase('value'), label, fix, report.on(app.resource));
    }
    for (const { resource, name, value, label } of settingsOf(unit)) {
      const own = report.on(resource);
      if (plainReference(value.value) === 'url')
        checkValue(name, value, label, 'Write "@Microsoft.KeyVault(SecretUri=URL)".', own);
    }
  },
};
