import type { Checks } from '../core/checks';
import { membersOf, placeOf, type Path } from '../core/tree';
import { SecretValue } from '../secret-value';
import { holdsReference, parsedSource } from '../stores/references/parse';
import type { HelmReleaseProps } from './helm-release-props';

// What `resolveReferences` does with `ref+...` and `{{resolve:...}}` in a release's values.

const WHOLE_REFERENCE = /\b(secret)?ref\+[\w-]+:\/\/[^\s"]|\{\{resolve:(secretsmanager|ssm|ssm-secure):.+\}\}/;

type Finder = (text: string) => boolean;
/** Gives what takes the place of a text with a reference. */
type Replacer = (text: string, path: Path, isKey: boolean) => unknown;

/** Text in code may be anything, so unless references were asked for, only a well-formed one counts. */
function finderInCode({ resolveReferences }: HelmReleaseProps): Finder {
  return resolveReferences ? holdsReference : (text) => WHOLE_REFERENCE.test(text);
}

export function fileWithSecrets(checks: Checks, prop: string, content: unknown, props: HelmReleaseProps): unknown {
  return replaced(content, props, holdsReference, resolver(checks, `${prop} at `, props));
}

export function valuesWithSecrets(checks: Checks, values: unknown, props: HelmReleaseProps): unknown {
  return replaced(values, props, finderInCode(props), resolver(checks, '', props));
}

export function refuseReferencesInSet(checks: Checks, props: HelmReleaseProps): void {
  const problem = 'refers to a secret. Move it to values, or set resolveReferences to false to pass the text on.';
  for (const prop of ['set', 'setList'] as const) {
    replaced(props[prop], props, finderInCode(props), (_, path) => checks.fail(placeOf(prop, path), problem));
  }
}

function resolver(checks: Checks, origin: string, props: HelmReleaseProps): Replacer {
  return (text, path, isKey) => {
    const place = origin + placeOf('values', path);
    if (isKey) checks.fail(place, 'has a reference in a key. Move it to a value.');
    if (!props.resolveReferences) {
      checks.fail(
        place,
        'refers to a secret. Set resolveReferences to true to read it, or to false to pass the text on.',
      );
    }
    return SecretValue._of(parsedSource(text, props.referenceOptions, `${checks.scope.node.path}: ${place}`));
  };
}

/** What holds no reference is kept as it is, so that later checks see the user's own tokens and mistakes. */
function replaced(tree: unknown, props: HelmReleaseProps, finds: Finder, replace: Replacer): unknown {
  const visit = (value: unknown, path: Path, ancestors: readonly unknown[]): unknown => {
    if (typeof value === 'string') return finds(value) ? replace(value, path, false) : value;
    const before = ancestors.includes(value) ? [] : (membersOf(value) ?? []);
    const after = before.map(([step, member]) => {
      if (typeof step === 'string' && finds(step)) replace(step, path, true);
      return [step, visit(member, [...path, step], [...ancestors, value])] as const;
    });
    if (after.every(([, member], position) => Object.is(member, before[position]?.[1]))) return value;
    return Array.isArray(value) ? after.map(([, member]) => member) : Object.fromEntries(after);
  };
  return props.resolveReferences === false ? tree : visit(tree, [], []);
}
