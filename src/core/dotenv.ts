import { and, call, get, loop, op, or, template, when, type Expr, type Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import { BYTE_ORDER_MARK } from './transforms';

// The part of the .env format that its parsers agree on. All else is refused.

const NAME = '[A-Za-z0-9_.-]+';
const DIGIT = '[A-Za-z0-9+/]';

export const DOTENV_NAME: Rule = {
  pattern: new RegExp(`^${NAME}$`),
  message: "must be letters, digits, '_', '.' and '-'.",
};

/** Parsers differ on whether `\'` closes it. */
const IN_SINGLE_QUOTES = String.raw`(?:[^']*[^'\\])?`;
const IN_DOUBLE_QUOTES = String.raw`(?:[^"\\]|\\[nr])*`;
const BLANK = String.raw`\p{Z}\p{Cc}\x{FEFF}`;
/** Some parsers end it at any `#`, or trim white space that others keep. */
const BARE = String.raw`(?:[^#'"\x60${BLANK}](?:[^#\n\x{2028}\x{2029}]*[^#${BLANK}])?)`;
/** Outside single quotes, some parsers replace these with a variable, one `$`, a command's output or the next line. */
const EXPANDED = String.raw`\$[A-Za-z_{($]|[ \t]\\$`;

const start = (name: string): string => String.raw`[ \t]*(?:export[ \t]+)?${name}[ \t]*=`;
const VALUE = String.raw`[ \t]*(?:'(?P<single>${IN_SINGLE_QUOTES})'|"(?P<double>${IN_DOUBLE_QUOTES})"|(?P<bare>${BARE}))`;
const END = String.raw`(?:[ \t]+#.*|[ \t]*)`;

/** Base64 as Ruby, openssl and base64 wrap it. Its last line looks like an assignment, whose name would be secret. */
const WRAPPED = String.raw`[^=\n]*=(?:${DIGIT}{60}|${DIGIT}{64}|${DIGIT}{76})\n(?:${DIGIT}{4})*${DIGIT}{2}(?:${DIGIT}=|==)`;

const ASSIGNMENT = `${start(`(?P<name>${NAME})`)}(?:${VALUE})?${END}`;

/** Every line is in one match: a comment or a blank line, an assignment, or what is refused. */
const STATEMENT = String.raw`(?P<text>(?:[ \t]*(?:#.*)?|(?P<wrapped>${WRAPPED})|${ASSIGNMENT}|(?P<unclear>${start(NAME)}.*)|(?P<other>.+))\n)`;

/** The statements of a file, as a list. */
export function statementsOf(text: Term): Expr {
  const lines = call('replace', call('trimprefix', text, BYTE_ORDER_MARK), '/\\r\\n?/', '\n');
  return call('regexall', STATEMENT, template(lines, '\n'));
}

/** For each name, the position of the last statement that sets it. */
export function positionsOf(statements: Expr): Expr {
  const names = loop('statement', statements, (statement) => ({ value: nameOf(statement) }));
  const positions = loop('position, statement', statements, (position) => ({ value: position }));
  return call('zipmap', names, positions);
}

function nameOf(statement: Expr): Expr {
  return call('coalesce', get(statement, 'name'), '#');
}

/** The values by name. */
export function assignmentsOf(statements: Expr, positions: Expr): Expr {
  return loop('position, statement', statements, (position, statement) => {
    const unescaped = call('replace', call('replace', part(statement, 'double'), '\\n', '\n'), '\\r', '\r');
    return {
      key: get(statement, 'name'),
      value: template(part(statement, 'single', 'bare'), unescaped),
      filter: and(has(statement, 'name'), op(get(positions, nameOf(statement)), '==', position)),
    };
  });
}

/** The one of `groups` that matched, or empty text. */
function part(statement: Expr, ...groups: string[]): Expr {
  return call(
    'join',
    '',
    call(
      'compact',
      groups.map((group) => get(statement, group)),
    ),
  );
}

function has(statement: Expr, group: string): Expr {
  return op(get(statement, group), '!=', null);
}

/** For each statement, what is wrong with it, or empty text. It quotes nothing. */
export function problemsOf(statements: Expr, positions: Expr): Expr {
  return loop('position, statement', statements, (position, statement) => {
    const isExpanded = call('can', call('regex', EXPANDED, part(statement, 'double', 'bare')));
    const isRepeated = and(has(statement, 'name'), op(get(positions, nameOf(statement)), '!=', position));
    const cases: [Expr, string][] = [
      [has(statement, 'other'), NO_ASSIGNMENT],
      [has(statement, 'wrapped'), RUNS_ON],
      [or(has(statement, 'unclear'), isExpanded), UNCLEAR],
      [isRepeated, REPEATED],
    ];
    return {
      value: call('try', call('coalesce', ...cases.map(([applies, problem]) => when(applies, problem, ''))), ''),
    };
  });
}

/** The first of `problems`, such as `line 3 is not NAME=value`, or empty text. */
export function firstProblem(statements: Expr, problems: Expr): Expr {
  const first = loop('position, problem', call('compact', problems), (position, problem) => {
    const before = loop('statement', call('slice', statements, 0, call('index', problems, problem)), (statement) => ({
      value: get(statement, 'text'),
    }));
    const line = call('length', call('split', '\n', call('join', '', before)));
    return { value: template('line ', line, ' ', problem), filter: op(position, '==', 0) };
  });
  return call('join', '', first);
}

const NO_ASSIGNMENT = 'is not NAME=value. Start a comment with #, and put a value of several lines in quotes.';
const UNCLEAR =
  'has a value that parsers read in different ways, for a #, $, backslash or quote in it. Put it in single quotes.';
const RUNS_ON = 'has base64 that seems to go on in the next line. Join the lines, or put the value in quotes.';
const REPEATED = 'sets a name that a later line sets again. Keep one of them.';
