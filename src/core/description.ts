import { createHash } from 'node:crypto';
import { Token } from 'cdktf';
import { call, expr, get, hasToken, knownText, template, when, type Expr, type Term } from '../terraform/expression';

/** What a plan says of a value, such as `Vault secret/db#password, version 2`. It never holds the value. */
export interface Description {
  readonly place: Term;
  /** With its word, such as `version 2` or `revision 1`. */
  readonly version?: Term;
}

export function lineOf({ place, version }: Description): Expr {
  return version === undefined ? expr(place) : template(place, ', ', version);
}

/** A version for a description: `numbered('revision', 1)`. */
export function numbered(word: string, number: Term): Expr {
  const node = expr(number);
  return template(`${word} `, node.kind === 'literal' ? String(node.value) : node);
}

const DIGEST_DIGITS = 8;

/** Plain text is told apart by a short digest, so that an edit shows and the text does not. */
export function describeText(text: Term, isForPlan: boolean): Description {
  const known = knownText(text);
  if (known !== undefined) {
    return { place: `text ${createHash('sha256').update(known).digest('hex').slice(0, DIGEST_DIGITS)}` };
  }
  if (!isForPlan) {
    const { place } = describeText(printable(text), false);
    return { place: template(place, ' with tokens') };
  }
  const digest = call('substr', call('sha256', call('jsonencode', text)), 0, DIGEST_DIGITS);
  return { place: unlessSensitive(template('text ', digest), 'sensitive text') };
}

/** A `terraform_data` shows its input even where that is sensitive, as a user's token in a place may be. */
export function unlessSensitive(line: Expr, instead = '(sensitive)'): Expr {
  // A conditional between the two would be sensitive itself.
  return hasToken(line) ? get([line, instead], when(call('issensitive', line), 1, 0)) : line;
}

/** For printing at synth. A token shows as its number, in a form that CDKTF does not resolve. */
export function printable(term: Term): string {
  const node = expr(term);
  if (node.kind === 'literal') return String(node.value);
  if (node.kind === 'name') return node.name;
  if (node.kind === 'token') return `<token ${/\d+(?=\]\}$)/.exec(Token.asString(node.token))?.[0]}>`;
  if (node.kind === 'template') return node.parts.map(printable).join('');
  return node.kind === 'call' ? node.args.map(printable).join(' ') : '<expression>';
}
