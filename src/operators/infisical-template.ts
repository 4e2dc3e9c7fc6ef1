import type { Checks } from '../core/checks';
import { knownText, template, type Expr } from '../terraform/expression';
import { goRequire, goText } from './go-template';

// The operator renders a missing key as "<no value>" and pushes that. So a template may reach the source only in forms
// whose keys can be read here, and each key gets a guard.

const STRING = /"(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.)*'/.source;
const COMMENT = /\{\{(?:-\s)?\/\*[^]*?\*\/(?:\s-)?\}\}/.source;
const ACTION = new RegExp(`(${COMMENT}|\\{\\{(?:${STRING}|[^"'\`])*?\\}\\})`);

const FIELD = /\.(?:Value|SecretPath)(?![\w.])/.source;
const BY_NAME = /(?<![\w$).])\$?\.([A-Za-z_]\w*)/.source + FIELD;
const BY_INDEX = /\(\s*index\s+[.$]\s+"([-.\w]+)"\s*\)/.source + FIELD;
const REFERENCE = new RegExp(`${BY_NAME}|${BY_INDEX}|${STRING}`, 'g');

/** The dot or `$` as a value, or a field of either. A field of a variable or of a result follows a word or `)`. */
const OTHER_ACCESS = /(?<![\w)])\.(?!\d)|\$(?!\w)/;

const UNGUARDED =
  'reads the source in a way that would push "<no value>" for a missing key. Write each key as .KEY.Value, or as ' +
  '(index . "my-key").Value, and keep results in variables rather than in the dot.';

const NO_FOLDERS = 'calls secretFrom, which always fails in a push. Read the source as .KEY.Value.';

export interface GuardedTemplate {
  /** The source's keys that it reads. */
  readonly keys: string[];
  readonly text: Expr;
}

function field(key: string, name: 'Value' | 'SecretPath'): string {
  return `(index . "${key}").${name}`;
}

/** A user's Go template, which now fails when a key that it reads is missing or empty. Tokens in it stay text. */
export function guardedTemplate(checks: Checks, prop: string, source: unknown): GuardedTemplate {
  const whole = checks.text(prop, source);
  checks.require(prop, source !== '', 'must not be empty.');
  const keys = new Set<string>();
  const parts = (whole.kind === 'template' ? whole.parts : [whole]).map((part) => {
    const known = knownText(part);
    if (known === undefined) return goText(part);
    const pieces = known.split(ACTION).map((piece, position, all) => {
      if (position % 2 === 1) {
        keysOf(checks, prop, piece).forEach((key) => keys.add(key));
        return piece;
      }
      checks.require(
        prop,
        !piece.includes('{{'),
        'has a {{ that is not closed, or a token inside {{ }}. Keep tokens outside.',
      );
      // A brace at the end would run into the action of the token that follows.
      return position === all.length - 1 ? piece.replace(/\{$/, '{{ "{" }}') : piece;
    });
    return pieces.join('');
  });
  const guards = [...keys].map((key) => goRequire(field(key, 'Value'), `the source's key ${key} is missing or empty`));
  return { keys: [...keys], text: template(...guards, ...parts) };
}

function keysOf(checks: Checks, prop: string, action: string): string[] {
  if (/^\{\{(-\s)?\/\*/.test(action)) return [];
  checks.require(
    prop,
    !action.startsWith('{{{'),
    'has a { just before {{, which Go cannot parse. Write it as {{ "{" }}.',
  );
  const keys: string[] = [];
  const rest = action.replace(REFERENCE, (_, byName?: string, byIndex?: string) => {
    const key = byName ?? byIndex;
    if (key !== undefined) keys.push(key);
    return ' ';
  });
  checks.require(prop, !OTHER_ACCESS.test(rest), UNGUARDED);
  checks.require(prop, !/(?<![\w.$])secretFrom\b/.test(rest), NO_FOLDERS);
  return keys;
}

/** A template that passes a key on as it is. The value may be empty: only a missing key has no path. */
export function passedOn(key: string): Expr {
  return template(
    goRequire(field(key, 'SecretPath'), `the source's key ${key} is missing`),
    `{{ ${field(key, 'Value')} }}`,
  );
}
