import { APP_SECRET_NAME } from '../../azure/rules';
import { satisfies } from '../../terraform/rule';
import { type App, appsOf, secretsOf } from '../azure/container-app';
import type { Field } from '../model/resource';
import { quoted } from '../model/secrecy';
import { piecesOf } from '../model/text';
import { isEmpty, referenceOf } from '../model/value';
import type { ResourceReport, Rule } from './report';

/** Whether the name could be the text, given the parts of the name that are known. */
function mayEqual(name: Field, text: string): boolean {
  const pieces = piecesOf(name.value);
  const [first, last] = [pieces[0], pieces.at(-1)];
  return (typeof first !== 'string' || text.startsWith(first)) && (typeof last !== 'string' || text.endsWith(last));
}

function checkUses(app: App, isPatched: boolean, report: ResourceReport): void {
  const names = secretsOf(app).map((secret) => secret.getAnyCase('name'));
  const declared = new Set(names.map((name) => name.text));
  const unknownNames = names.filter((name) => name.text === undefined);
  const isPartial = app.isUpdate || isPatched || app.resource.declaration?.ignoresChanges(app.secretsArgument);
  // The name that is used is not shown: a common cause is the value itself in its place.
  const shown = [...declared].filter((name) => name !== undefined && satisfies(APP_SECRET_NAME, name)).slice(0, 8);
  const choice =
    shown.length > 0 && !names.some((name) => name.value.marks.secrets) ? `, or use one of: ${shown.join(', ')}` : '';

  for (const holder of app.objects) {
    for (const key of [app.dialect.secretName, app.dialect.passwordName]) {
      const use = holder.getAnyCase(key);
      const { text, value } = use;
      if (isEmpty(value) || (text !== undefined && declared.has(text))) continue;
      if (text === undefined && (holder.value.kind !== 'object' || !holder.value.fields.has(key))) continue;
      // An unknown name may be null, unless it is a secret, has a known part, or belongs to a login.
      const isSet =
        value.kind !== 'unknown' || (key === app.dialect.passwordName && holder.getAnyCase('identity').absent);
      const isWrong =
        text === undefined
          ? unknownNames.length === 0 && (value.marks.secrets !== undefined || (names.length === 0 && isSet))
          : !unknownNames.some((name) => mayEqual(name, text));
      const label = `${key} of ${quoted(holder.getAnyCase('name'), 'an entry')}`;
      if (isWrong && !isPartial)
        report.flag(use, `${label} names no secret of this app. Declare a secret of that name${choice}.`);
      else report.unchecked(use, `whether ${label} names a secret of the app is not known before apply.`);
    }
  }
}

export const appDanglingSecret: Rule = {
  severity: 'error',
  summary: 'A secret name is used that the app does not declare.',
  check(unit, report) {
    const patched = new Set(
      appsOf(unit).flatMap(({ resource }) => referenceOf(resource.body.get('resource_id').value)?.address ?? []),
    );
    for (const app of appsOf(unit))
      checkUses(app, patched.has(app.resource.declaration?.address ?? ''), report.on(app.resource));
  },
};
