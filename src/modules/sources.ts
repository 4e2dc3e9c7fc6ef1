import { describeText, lineOf } from '../core/description';
import { call, every, get, loop, object, template, when, type Expr, type Term } from '../terraform/expression';
import { types, variable, type Variable } from './definition';

// A module is given values alone. `sources` is how its caller says where they are from, for the plan.

const sources = variable('sources');

/** `keys` are those that it may have, which `holder` describes. */
export function sourcesVariable(holder: string, keys: Term): Variable {
  return {
    description:
      `Where the secrets are from, such as "Vault secret/db#password, version 3", by ${holder}. The plan shows these lines, ` +
      'and a change to one delivers the values again.',
    type: types.map(types.string),
    default: object({}),
    validations: [
      {
        condition: every('key', call('keys', sources), (key) => call('contains', keys, key)),
        message: `sources must be by ${holder}, and have no other key. Check the names.`,
      },
    ],
  };
}

/** What a revision is made of. Without sources it is the lists `inputs` alone, as in released state. */
export function withSources(...inputs: Term[]): Expr {
  return call(
    'concat',
    ...inputs,
    loop('key, source', sources, (key, source) => ({ value: [key, source] })),
  );
}

/** A map of lines without what is sensitive: a `terraform_data` shows its input even where that is. */
export function shown(lines: Term): Expr {
  return loop('key, line', lines, (key, line) => ({
    key,
    value: call('nonsensitive', when(call('issensitive', line), '(sensitive)', line)),
  }));
}

/** The plan's line for a secret. `holder` is the variable that it comes through. */
export function sourceLine(key: Term, holder: string): Expr {
  return template(call('lookup', sources, key, holder), ', revision ', variable('revision'));
}

/** The plan's line for plain text: a short digest, so that an edit shows and the text does not. */
export function textLine(text: Term): Expr {
  return lineOf(describeText(text, true));
}

/** A line for each key of a map. Indexing keeps a sensitive map's mark on each line, which a loop over it would not. */
export function linesOf(map: Expr, line: (key: Expr, value: Expr) => Term, name = (key: Expr): Term => key): Expr {
  return loop('key', call('nonsensitive', call('keys', map)), (key) => ({
    key: name(key),
    value: line(key, get(map, key)),
  }));
}
