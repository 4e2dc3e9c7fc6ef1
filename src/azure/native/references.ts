import { Token } from 'cdktf';
import type { Checks } from '../../core/checks';
import { overrideOf } from '../../terraform/cdktf-internals';
import { satisfies } from '../../terraform/rule';
import { isAmong } from '../inputs';
import { NOT_A_VAULT_URL, UNKNOWN_SECRET } from '../rules';
import { containersOf, scaleRulesOf, visible, type App } from './app';

export function secretNamesOf(app: App): string[] {
  return visible(app.secretInput).map(({ name }) => name);
}

/** Only a warning: an app may read the vault itself. */
export function warnOfUrlsAsValues(checks: Checks, app: App): void {
  for (const { name, value = '' } of visible(app.secretInput)) {
    if (satisfies(NOT_A_VAULT_URL, value)) continue;
    checks.warn(`the value of the secret ${name} of ${app.node.path}`, NOT_A_VAULT_URL.message);
  }
}

/** Checks the app's own uses of secrets, which Azure would refuse only after a long wait. */
export function checkReferences(checks: Checks, app: App): void {
  // Secrets that come from an override cannot be seen here.
  if (overrideOf(app, 'secret') || overrideOf(app, 'dynamic', 'secret')) return;
  const uses = [
    ...containersOf(app).flatMap((container) =>
      visible(container.env).map(({ name, secretName }) => ['variable', name, secretName]),
    ),
    ...visible(app.registryInput).map(({ server, passwordSecretName }) => ['registry', server, passwordSecretName]),
    ...scaleRulesOf(app).flatMap((rule) =>
      visible(rule.authentication).map(({ secretName }) => ['scale rule', rule.name, secretName]),
    ),
  ];
  for (const [kind, name, secret] of uses) {
    if (!secret) continue;
    const place = `the ${kind} ${Token.isUnresolved(name) ? 'that a token names' : name} of ${app.node.path}`;
    checks.require(place, isAmong(secret, secretNamesOf(app)), UNKNOWN_SECRET);
  }
}
