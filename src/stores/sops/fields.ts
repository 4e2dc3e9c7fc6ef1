import type { SourceCheck } from '../../core/source';
import { BYTE_ORDER_MARK } from '../../core/transforms';
import { ruleCondition } from '../../terraform/conditions';
import { and, call, every, loop, template, type Expr } from '../../terraform/expression';
import type { Rule } from '../../terraform/rule';
import type { StackSupport } from '../../terraform/stack-support';
import type { Decrypted } from './file';
import { JSON_STRING, SopsFormat } from './format';

/** A file's fields as one JSON object. */
export interface Fields {
  readonly json: Expr;
  /** Its message follows the name of the file. */
  readonly check?: SourceCheck;
}

export function fieldsOf(support: StackSupport, format: SopsFormat, file: Decrypted): Fields {
  if (format === SopsFormat.YAML) return yamlFields(support, file);
  if (format === SopsFormat.DOTENV) return dotenvFields(support, file);
  return { json: format === SopsFormat.JSON ? file.text : kept(support, call('jsonencode', file.leaves)) };
}

function kept(support: StackSupport, json: Expr): Expr {
  return support.local('sops_fields', call('sensitive', call('try', json, '')));
}

/**
 * Text that sops leaves without quotes because no 64-bit number holds it, but that Terraform would take for a number:
 * a key in hex, or digits around an `e`. It is the whole value of a key or of a list's item.
 */
const NUMBER_TO_TERRAFORM = String.raw`/(?m)^( *(?:- )*(?:- |[^\s#].*: ))(0x[0-9a-fA-F]{17,}|[-+]?[0-9.]+[eE]\+?[0-9]{3,})$/`;

/** How the provider prints what is not text, in JSON's quotes. */
const NOT_TEXT: Rule = {
  pattern: /^"(true|false|null|-?[0-9]+(\.[0-9]+)?(e[+-][0-9]{2,3})?|[0-9]{4}-[0-9-]{5} [0-9:.]+ [+-][0-9]{4} [^ ]+)"$/,
  message: 'has YAML that Terraform cannot read exactly, such as several documents. Keep the fields in a JSON file.',
};

/** The provider flattens the tree, so Terraform parses it. Each text that the provider found must be in the result. */
function yamlFields(support: StackSupport, { text, leaves }: Decrypted): Fields {
  const json = kept(
    support,
    call('jsonencode', call('yamldecode', call('replace', text, NUMBER_TO_TERRAFORM, '$1"$2"'))),
  );
  const expected = loop('leaf', leaves, (leaf) => ({ value: call('jsonencode', leaf) }));
  const lost = call('setsubtract', expected, call('regexall', JSON_STRING, json));
  const isExact = and(
    call('can', call('keys', call('jsondecode', json))),
    every('leaf', lost, (leaf) => ruleCondition(NOT_TEXT, leaf)),
  );
  return { json, check: { condition: support.local('sops_exact', isExact), message: NOT_TEXT.message } };
}

const PLAIN_NAME: Rule = { pattern: /[ \t]/, forbidden: true, message: 'spaces or export around a name' };
const PLAIN_VALUE: Rule = { pattern: /^["']/, forbidden: true, message: 'quotes around a value' };

/** sops takes all before the first `=` as the name and all after it as the value, which other readers do not. */
function dotenvFields(support: StackSupport, { leaves }: Decrypted): Fields {
  const fields = loop('name, value', leaves, (name, value) => ({
    key: call('trimprefix', name, BYTE_ORDER_MARK),
    value: call('trimsuffix', value, '\r'),
  }));
  const isPlain = every('name, value', leaves, (name, value) =>
    and(ruleCondition(PLAIN_NAME, name), ruleCondition(PLAIN_VALUE, value)),
  );
  const message = template(
    `has ${PLAIN_VALUE.message}, or ${PLAIN_NAME.message}, which sops keeps. `,
    'Remove them, or use SecretFields.fromDotenv on the whole file.',
  );
  return {
    json: kept(support, call('jsonencode', fields)),
    check: { condition: support.local('sops_plain', isPlain), message },
  };
}
