import { APP_SECRET_NAME, VARIABLE_NAME } from '../../azure/rules';
import { appSecretsOf, appsOf, breaks, secretsOf, variablesOf } from '../azure/container-app';
import { textWith } from '../model/text';
import type { Rule } from './report';

export const appInvalidName: Rule = {
  severity: 'error',
  summary: "A secret's name is not one that Azure accepts.",
  check(unit, report) {
    for (const app of appsOf(unit)) {
      for (const secret of secretsOf(app)) {
        if (secret.value.kind !== 'object')
          report.on(app.resource).unchecked(secret, 'the secrets are not known before apply.');
      }
    }
    for (const { app, name, label } of appSecretsOf(unit)) {
      if (!breaks(APP_SECRET_NAME, name)) continue;
      report
        .on(app.resource)
        .flag(name, `the name of ${label} ${APP_SECRET_NAME.message} For DB_PASSWORD, write db-password.`);
    }
    for (const { app, name, isBound } of variablesOf(unit)) {
      // Azure takes names, such as Logging:LogLevel, that the constructs do not; none may hold `=` or be empty.
      if (isBound && breaks(VARIABLE_NAME, name) && /^$|[=\s]/.test(textWith(name.value, () => 'a'))) {
        report.on(app.resource).flag(name, `the name of a variable ${VARIABLE_NAME.message}`);
      }
    }
  },
};
