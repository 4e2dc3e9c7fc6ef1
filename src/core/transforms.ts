import { ruleCondition } from '../terraform/conditions';
import { call, get, knownText, op, template, type Expr, type Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import type { StackSupport } from '../terraform/stack-support';
import { bareSecretWarnings, type Piece } from './bare-secrets';
import { lineOf, printable } from './description';
import { bind, checksForText, type BoundSecret, type SecretSource, type SourceCheck } from './source';
import { CHANGED_BY_TERRAFORM, survivesTerraform } from './validation';

export const BYTE_ORDER_MARK = '\uFEFF';

export const BASE64: Rule = {
  pattern: /^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/,
  message: 'must be padded base64. Is it decoded already?',
};

type Step = (input: BoundSecret, support: StackSupport) => Pick<BoundSecret, 'value'> & Partial<BoundSecret>;

/** `name` becomes part of the version, and `suffix` of the description. */
export function transform(source: SecretSource, name: Term, suffix: Term, step: Step): SecretSource {
  return {
    describe(support) {
      const { place, version } = source.describe(support);
      return { place: template(place, suffix), version };
    },
    bind(support) {
      const input = bind(source, support);
      const output = step(input, support);
      return {
        label: input.label,
        warnings: input.warnings,
        ...output,
        version: [input.version, name],
        checks: [...checksForText(input), ...(output.checks ?? [])],
      };
    },
  };
}

/** Without the white space around it, and without the byte order mark that some editors put first. */
export function trim(text: Term): Expr {
  return call('trimspace', call('trimprefix', text, BYTE_ORDER_MARK));
}

export function trimmed(source: SecretSource): SecretSource {
  return transform(source, 'trimmed', ' (trimmed)', ({ value }) => ({ value: trim(value) }));
}

export function urlEncoded(source: SecretSource): SecretSource {
  // urlencode writes a space as '+', which only a query string reads back as a space.
  return transform(source, 'urlEncoded', ' (URL-encoded)', ({ value }) => ({
    value: call('replace', call('urlencode', value), '+', '%20'),
    fits: 'anywhere',
  }));
}

export function base64Encoded(source: SecretSource): SecretSource {
  // Bytes need not be text to be encoded.
  const bytes: SecretSource = {
    describe: (support) => source.describe(support),
    bind(support) {
      const input = bind(source, support);
      return input.base64 ? { ...input, textChecks: [] } : input;
    },
  };
  return transform(bytes, 'base64Encoded', ' (base64-encoded)', ({ value, base64 }) => ({
    value: base64 ?? call('base64encode', value),
    fits: 'anywhere',
  }));
}

/** The base64 command wraps its output in lines. */
export function withoutLineBreaks(base64: Term): Expr {
  return call('replace', base64, '/[\\r\\n]/', '');
}

/** A decoding function's error quotes its input, so each one here is inside `try` or `can`. */
export function base64Decoded(source: SecretSource): SecretSource {
  return transform(source, 'base64Decoded', ' (base64-decoded)', ({ value, label }, support) => {
    const base64 = support.local('base64', withoutLineBreaks(trim(value)));
    const decoded = support.local('decoded', call('sensitive', call('try', call('base64decode', base64), '')));
    const isBase64 = ruleCondition(BASE64, base64);
    const isExact = op(call('base64encode', decoded), '==', base64);
    return {
      value: decoded,
      base64,
      checks: [{ condition: isBase64, message: template('is ', label, ', which ', BASE64.message) }],
      textChecks: [
        {
          condition: isExact,
          message: template(
            'takes text, but ',
            label,
            ' does not decode to UTF-8 in Unicode normal form C. Only a KubernetesSecret takes any bytes.',
          ),
        },
      ],
    };
  });
}

/** join refuses null, lists and objects, and turns numbers and booleans into text. */
function scalarText(field: Term): Expr {
  return call('join', '', [field]);
}

/** A decoded field as text, with an object or a list as JSON. It fails for null, and where `jsonencode` does. */
export function fieldText(field: Term): Expr {
  // jsonencode joins a combining mark with the last letter of an escape before it, which is no JSON any more.
  const intact = call('jsondecode', call('jsonencode', call('coalesce', field)));
  return call('try', scalarText(field), call('jsonencode', intact));
}

export function jsonField(source: SecretSource, path: readonly string[]): SecretSource {
  if (path.length === 0 || path.some((key) => typeof key !== 'string')) {
    throw new Error("SecretValue.jsonField: name the field, with one string for each level: jsonField('tls', 'key').");
  }
  return fieldAt(source, path, scalarText, 'which has no such field that holds text, a number or a boolean.');
}

/** A field of a store's entry, where an object such as a service account's key is one value. */
export function entryField(source: SecretSource, path: readonly string[]): SecretSource {
  return fieldAt(source, path, fieldText, 'which has no such field, or holds null there.');
}

function fieldAt(source: SecretSource, path: readonly string[], text: typeof fieldText, lack: string): SecretSource {
  const name = template(...path.flatMap((key, position) => (position === 0 ? [key] : ['/', key])));
  return transform(source, ['jsonField', ...path], template('#', name), ({ value, label }, support) => {
    const document = call('jsondecode', call('trimprefix', value, BYTE_ORDER_MARK));
    const field = text(get(document, ...path));
    const message = template('needs the field ', name, ' of ', label);
    return {
      label: template('the field ', name, ' of ', label),
      value: support.local('field', call('sensitive', call('try', field, ''))),
      checks: [
        { condition: call('can', document), message: template(message, ', which is not JSON.') },
        { condition: call('can', field), message: template(message, ', ', lack) },
      ],
    };
  });
}

/** An empty secret in a larger text is far more often a mistake than meant, unless the program says so itself. */
export function filledPart({ value, label }: BoundSecret): SourceCheck[] {
  if (knownText(value) !== undefined) return [];
  return [{ condition: op(value, '!=', ''), message: template('has an empty part: ', label, '. Give it a value.') }];
}

/** `secrets` are the parts that came as SecretValues. */
export function concatenated(parts: readonly SecretSource[], secrets: ReadonlySet<SecretSource>): SecretSource {
  return {
    describe: (support) => ({
      place: template(
        ...parts.flatMap((part, position) => [position === 0 ? '' : ' + ', lineOf(part.describe(support))]),
      ),
    }),
    bind(support) {
      const inputs = parts.map((part) => bind(part, support));
      const value = template(...inputs.map((input) => input.value));
      const pieces = value.kind === 'template' ? value.parts : [value];
      if (!pieces.every((piece) => survivesTerraform(knownText(piece) ?? ''))) {
        throw new Error(`SecretValue.concat: the joined text ${CHANGED_BY_TERRAFORM}`);
      }
      const filled = [...secrets].flatMap((part) => filledPart(bind(part, support)));
      const outline = inputs.map(({ value: part, fits }, position): Piece => {
        return secrets.has(parts[position] as SecretSource) ? { fits } : printable(part);
      });
      return {
        label: 'the joined text',
        value,
        version: ['concat', ...inputs.map((input) => input.version)],
        checks: [...inputs.flatMap(checksForText), ...filled],
        warnings: [...inputs.flatMap(({ warnings = [] }) => warnings), ...bareSecretWarnings(outline)],
      };
    },
  };
}

/** The same value, with one more thing that must hold for it. */
export function checked(source: SecretSource, check: (secret: BoundSecret) => SourceCheck): SecretSource {
  return {
    describe: (support) => source.describe(support),
    bind(support) {
      const input = bind(source, support);
      return { ...input, checks: [...(input.checks ?? []), check(input)] };
    },
  };
}
