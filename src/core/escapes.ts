import { call, get, loop, template, when, type Expr, type Term } from '../terraform/expression';
import { ruleCondition } from '../terraform/conditions';
import type { Rule } from '../terraform/rule';

// How one piece of text is written in each format.

const BASE64_DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

/** All of `text` as `\uXXXX`. Terraform has no code of a character but the bits of its base64. */
function unicodeEscapes(text: Term): Expr {
  const digits = call('split', '', call('trim', call('textencodebase64', text, 'UTF-16BE'), '='));
  const bits = loop('digit', digits, (digit) => ({
    value: call('format', '%06b', call('index', call('split', '', BASE64_DIGITS), digit)),
  }));
  const units = loop('unit', call('regexall', '[01]{16}', call('join', '', bits)), (unit) => ({
    value: call('format', '\\u%04x', call('parseint', unit, 2)),
  }));
  return call('join', '', units);
}

/** `text` with each character of the class `special` as `\uXXXX`, and what lies between them as `plain` gives it. */
function escaping(text: Term, special: string, plain: (run: Expr) => Term = (run) => run): Expr {
  const runs = loop('run', call('regexall', `([^${special}]*)([${special}]*)`, text), (run) => ({
    value: template(plain(get(run, 0)), unicodeEscapes(get(run, 1))),
  }));
  return call('join', '', runs);
}

/** Makes JSON readable as YAML, which takes these characters only escaped. */
export function safeInYaml(json: Term): Expr {
  return escaping(json, String.raw`\x7f-\x9f\x{FEFF}\x{FFFE}\x{FFFF}`);
}

/** ASCII alone, so that it means the same to a reader of ISO 8859-1 and of UTF-8. */
export function propertyLine(key: Term, value: Term): Expr {
  const escaped = (text: Term, special: string): Expr =>
    escaping(text, String.raw`\x00-\x09\x0b-\x1f\x7f-\x{10FFFF}`, (run) =>
      call('replace', call('replace', run, `/${special}/`, '\\$0'), '\n', '\\n'),
    );
  return template(escaped(key, String.raw`[\\ =:#!]`), '=', escaped(value, String.raw`\\|^ `), '\n');
}

function fits(pattern: RegExp, text: Term): Expr {
  return ruleCondition({ pattern, message: '' }, text);
}

const BARE = /^[\w./:@+=,%-]*$/;
const SINGLE_QUOTED = /^([^'\r]*[^'\r\\])?$/;

/** A value that no quotes of .env hold in a way that its parsers agree on. */
export const DOTENV_VALUE: Rule = {
  pattern: new RegExp(`${SINGLE_QUOTED.source}|^(\\r*[^"\\\\$\`\\r\\p{M}]\\p{M}*)*\\r*$`),
  message:
    'cannot be written to .env: it has a \', a carriage return or a last backslash, and also a ", $, ` or backslash. ' +
    'Use base64Encoded(), or another format.',
};

/** For a value that satisfies DOTENV_VALUE. */
export function dotenvLine(key: Term, value: Term): Expr {
  const double = template('"', call('replace', value, '\r', '\\r'), '"');
  const quoted = when(fits(SINGLE_QUOTED, value), template("'", value, "'"), double);
  return template(key, '=', when(fits(BARE, value), value, quoted), '\n');
}
