import { textSource } from '../../core/local-sources';
import { Options } from '../../core/options';
import type { SecretSource } from '../../core/source';
import { concatenated } from '../../core/transforms';
import type { Rule } from '../../terraform/rule';
import { cloudFormationReference } from './cloudformation';
import type { ParseOptions } from './reference';
import { valsReference } from './vals';

/** A reference ends at a `+`, which is dropped, at white space or at a double quote, and never with a comma. */
const VALS = String.raw`(?:secret)?ref\+(?<scheme>[\w.-]+):(?<slashes>\/\/)?(?<rest>[^+\s"]*[^+\s",])?\+?`;
/** One closing brace may belong to a CDKTF token in the reference. */
const CLOUDFORMATION = String.raw`\{\{(?<gap>\s*)resolve:(?:(?<body>(?:\$\{TfToken\[[^\]]*\]\}|[^{}])*)\}\})?`;
const REFERENCE = new RegExp(`${VALS}|${CLOUDFORMATION}`, 'g');

/** Forbids a well-formed reference, which would be delivered in place of its secret. */
export const NO_REFERENCE: Rule = {
  pattern: /\b(secret)?ref\+[\w-]+:\/\/[^\t\n\r "]|\{\{resolve:(secretsmanager|ssm|ssm-secure):.+\}\}/,
  forbidden: true,
  message: 'refers to a secret. Wrap it in SecretValue.parse to read it, or in unsafePlainText to pass the text on.',
};

/** Whether `text` has anything that starts like a reference, be it one that `parsedSource` refuses. */
export function holdsReference(text: string): boolean {
  return text.search(REFERENCE) >= 0;
}

/** `place` starts each error. Errors quote nothing of the text around a reference, which may be secret. */
export function parsedSource(text: string, given?: ParseOptions, place = 'SecretValue.parse'): SecretSource {
  const options = new Options(place, given, ['revision', 'providers', 'vaultMounts', 'vaultKv1Mounts']);
  options.revision();
  if (typeof text !== 'string' || !holdsReference(text)) {
    options.fail('the text', 'has no reference. Write ref+BACKEND://... or {{resolve:...}}.');
  }
  const parts: SecretSource[] = [];
  const secrets = new Set<SecretSource>();
  const addText = (piece: string): unknown => piece !== '' && parts.push(textSource(`${place}: the text`, piece));
  let end = 0;
  for (const match of text.matchAll(REFERENCE)) {
    addText(text.slice(end, match.index));
    end = match.index + match[0].length;
    try {
      if (runsIntoReference(match[0], text.slice(end))) {
        throw new Error("it runs into another reference. End it with '+'. References cannot be nested.");
      }
      if (losesFragment(match[0], text.slice(end))) {
        throw new Error("it ends at a '+' or a space before its #/ part. Write a '+' in a name as %2B.");
      }
      const source = referenced(match.groups ?? {}, given ?? {});
      parts.push(source);
      secrets.add(source);
    } catch (error) {
      const start = match.groups?.scheme === undefined ? '{{resolve:...}}' : `ref+${match.groups.scheme}://...`;
      const reason = (error as Error).message.replace(/^SecretValue\.\w+: /, '');
      options.fail(`reference ${secrets.size + 1} (${start}):`, reason);
    }
  }
  addText(text.slice(end));
  return parts.length === 1 ? (parts[0] as SecretSource) : concatenated(parts, secrets);
}

function referenced(
  { scheme, slashes, rest = '', gap, body }: Record<string, string | undefined>,
  options: ParseOptions,
): SecretSource {
  if (scheme === undefined) {
    if (gap) throw new Error('it must start with {{resolve:, without a space.');
    if (body === undefined) throw new Error('it must end with }} and hold no other reference.');
    return cloudFormationReference(body, options);
  }
  if (!slashes) throw new Error("the backend must be followed by '://'.");
  return valsReference(scheme, rest, options);
}

/** A reference that takes in the start of the next would leave the rest of that one as text. */
function runsIntoReference(reference: string, following: string): boolean {
  return (reference.endsWith('ref+') && /^[\w.-]+:/.test(following)) || reference.includes('{{', 1);
}

/** Cut off from its field, a reference would deliver the whole secret, with the rest as text. */
function losesFragment(reference: string, following: string): boolean {
  const next = following.search(REFERENCE);
  const text = next < 0 ? following : following.slice(0, next);
  return !reference.startsWith('{{') && !reference.includes('#') && /^\s*[^\s"]*#\//.test(text);
}
