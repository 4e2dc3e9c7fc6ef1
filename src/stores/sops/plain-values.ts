import { ruleCondition } from '../../terraform/conditions';
import { and, call, entries, get, loop, not, op, template, type Expr } from '../../terraform/expression';
import type { Rule } from '../../terraform/rule';
import { JSON_STRING, SopsFormat } from './format';

/**
 * Whether someone has put a value into an encrypted file without sops, which the provider's error would quote. It is
 * true only where the file's own rules surely ask for ciphertext, so that no file is refused that sops can read.
 */
export function hasPlainValue(format: SopsFormat, source: Expr): Expr {
  if (format === SopsFormat.DOTENV || format === SopsFormat.INI) return inLines(source);
  return call('try', inTree(call(format === SopsFormat.YAML ? 'yamldecode' : 'jsondecode', source)), false);
}

/** A key with its colon, or a value other than null. */
const JSON_TOKEN = `${JSON_STRING}:?|[0-9]+|true|false`;
const PLAIN_TOKEN: Rule = { pattern: /^""$|^"ENC\[|":$/, forbidden: true, message: 'is not encrypted' };

/** Terraform cannot walk a tree, so this looks at the top-level keys below which everything must be encrypted. */
function inTree(file: Expr): Expr {
  const findings = loop('file', [file], (decoded) => {
    const parts = loop('key, value', decoded, (key, value) => {
      const json = call('jsonencode', entries([[key, value]]));
      const byRegex = op(call('length', call('regexall', get(decoded, 'sops', 'encrypted_regex'), key)), '>', 0);
      const bySuffix = not(call('strcontains', json, template(get(decoded, 'sops', 'unencrypted_suffix'), '":')));
      return {
        value: loop('token', call('regexall', JSON_TOKEN, json), (token) => ({
          value: ruleCondition(PLAIN_TOKEN, token),
        })),
        filter: and(op(key, '!=', 'sops'), call('try', byRegex, bySuffix, false)),
      };
    });
    return { value: parts };
  });
  return call('anytrue', call('flatten', findings));
}

const DEFAULT_RULES: Rule = { pattern: /unencrypted_suffix *= *_unencrypted\n/, message: 'has other rules' };

/** The metadata of an INI file, or the first name that may have plain text, and all that follows. */
const NOT_JUDGED = String.raw`/(?m)^(\[sops\]|.*_unencrypted *[=\]])(?s:.*)/`;

/** A comment, a section, the metadata of a .env file, ciphertext, or an empty value. */
const SAFE_LINE = String.raw`/(?m)^([ \t]*[#;\[].*|sops_.*|.*ENC\[.*|[^=\n]*= *)$/`;

function inLines(source: Expr): Expr {
  const rest = call('replace', call('replace', source, NOT_JUDGED, ''), SAFE_LINE, '');
  return and(ruleCondition(DEFAULT_RULES, source), op(call('trimspace', rest), '!=', ''));
}
