import { pullEntriesOf } from '../docker/pull';
import { textOf } from '../model/text';
import type { Value } from '../model/value';
import type { Rule } from './report';

export const pullInterpolatedJson: Rule = {
  severity: 'warning',
  summary: 'A credential is put into JSON by interpolation.',
  check(unit, report) {
    for (const { resource, owner, field, label, credentials } of pullEntriesOf(unit)) {
      if (credentials.kind !== 'login' && credentials.kind !== 'opaque') continue;
      const isRaw = (part: string | Value, evenIfKnown: boolean): boolean =>
        typeof part !== 'string' &&
        owner.pasted.has(part) &&
        part.kind !== 'encoded' &&
        !part.marks.escaped &&
        (evenIfKnown || textOf(part) === undefined);
      const pasted = ['password', 'username']
        .map((key) => field.getAnyCase(key))
        .find(({ value }, index) => value.kind === 'template' && value.parts.some((part) => isRaw(part, index === 0)));
      if (!pasted) continue;
      const message = `${label} has a credential interpolated into JSON, which a quote, backslash or newline in it would break. Build the document with jsonencode({ auths = ... }).`;
      report.on(resource).flag(pasted, message);
    }
  },
};
