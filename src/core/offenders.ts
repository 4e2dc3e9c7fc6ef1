import { call, get, loop, op, when, type Expr, type Term } from '../terraform/expression';
import type { StackSupport } from '../terraform/stack-support';
import type { SourceCheck } from './source';

// The names of a secret's fields are as ephemeral as its values, and Terraform drops an error message that refers to
// anything ephemeral. The result of `can` is not ephemeral, so a message gets the names by asking for each character.
// Only names and line numbers may go this way, never a value.

const PRINTABLE = Array.from({ length: 95 }, (_, offset) => String.fromCharCode(32 + offset)).join('');
const MAX_SHOWN = 300;

/** `text` for an error message: its start, with `?` for what is not printable ASCII. Empty text costs nothing. */
export function spelled(text: Expr): Expr {
  const at = (position: Term): Expr => call('substr', text, position, 1);
  const reaches = (position: Term): Expr => call('can', call('regex', '(?s).', at(position)));
  const letters = loop('at', call('range', when(reaches(0), MAX_SHOWN, 0)), (position) => {
    const found = loop('letter', call('split', '', PRINTABLE), (letter) => ({
      value: letter,
      filter: call('can', call('index', [at(position)], letter)),
    }));
    return { value: call('try', get(found, 0), '?'), filter: reaches(position) };
  });
  return call('join', '', letters, [when(reaches(MAX_SHOWN), '...', '')]);
}

/** A list of names as text: `'a', 'b'`. */
export function listed(names: Term): Expr {
  return call('join', ', ', call('formatlist', "'%s'", names));
}

/** Holds while `text` is empty. `explain` gets what a message may show of it. */
export function nothingIn(support: StackSupport, text: Term, explain: (shown: Expr) => Term): SourceCheck {
  const found = support.local('offenders', text);
  return { condition: op(found, '==', ''), message: explain(support.local('shown', spelled(found))) };
}

/** Holds while the list `names` is empty. */
export function noneOf(support: StackSupport, names: Term, explain: (shown: Expr) => Term): SourceCheck {
  return nothingIn(support, listed(names), explain);
}
