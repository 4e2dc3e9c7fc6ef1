import { isPair, isScalar, parseDocument, visit } from 'yaml';
import type { Expression } from '../../hcl/ast';
import type { Place } from '../../model/value';
import { Blocked } from '../blocked';

/** A place where a template puts a secret into YAML. */
export interface Slot {
  readonly expression: Expression;
  /** The nearest key above it. */
  readonly key: string;
  /** It is a whole value without quotes, where YAML would read a placeholder's braces as a map. */
  readonly needsQuotes: boolean;
}

const ADVICE = 'Build the values with yamlencode, or move the secret to set_sensitive.';

/** Finds where the secrets of a template land, by reading it as YAML with a word in place of each. */
export function slotsIn(template: Expression, isSecret: (part: Expression) => boolean, at: Place): Slot[] {
  const secrets: Expression[] = [];
  const render = (part: string | Expression, isTop: boolean): string => {
    if (typeof part === 'string') return part;
    if (part.kind === 'template' && isTop) return part.parts.map((inner) => render(inner, false)).join('');
    if (!isSecret(part))
      return part.kind === 'conditional' && !part.range && isDirective(part.yes)
        ? render(part.yes, true)
        : isLoop(part)
          ? ''
          : 'x';
    if (isLoop(part) || (part.kind === 'conditional' && isDirective(part.yes) && !part.range)) {
      throw new Blocked(at, `in values, a secret stands under a condition or in a loop of a template. ${ADVICE}`);
    }
    const [encoded] = part.kind === 'call' && part.name === 'jsonencode' ? part.args : [];
    const word = `zz${secrets.push(encoded ?? part) - 1}secretzz`;
    return encoded ? `"${word}"` : word;
  };
  // A line that is one interpolation stands for YAML that is not known here.
  const text = render(template, true).replace(/^[ \t]*x$/gm, '');
  const document = parseDocument(text, { uniqueKeys: false });
  const slots: Slot[] = [];
  let isUnsafe = document.errors.length > 0;
  visit(document, {
    Scalar(role, { source = '', type }, path) {
      // Terraform's yamldecode would add a time to a date.
      isUnsafe ||= type === 'PLAIN' && /^\d{4}-\d\d?-\d\d?($|[Tt ])/.test(source);
      const pair = path.findLast(isPair);
      for (const found of source.matchAll(/zz(\d+)secretzz/g)) {
        const needsQuotes = type === 'PLAIN' && found.index === 0;
        const isInFlow = type === 'PLAIN' && path.some((node) => 'flow' in node && node.flow);
        isUnsafe ||= role === 'key' || !pair || ((needsQuotes || isInFlow) && found[0] !== source);
        const key = isScalar(pair?.key) ? String(pair.key.value) : 'value';
        slots.push({ expression: secrets[Number(found[1])] as Expression, key, needsQuotes });
      }
    },
  });
  if (isUnsafe || slots.length !== secrets.length) {
    throw new Blocked(at, `in values, it cannot be told how YAML reads the text around a secret. ${ADVICE}`);
  }
  return slots;
}

const isDirective = (branch: Expression): boolean => branch.kind === 'template' && !branch.range;

const isLoop = (part: Expression): boolean =>
  part.kind === 'call' && part.name === 'join' && part.args[1]?.kind === 'for' && isDirective(part.args[1].value);
