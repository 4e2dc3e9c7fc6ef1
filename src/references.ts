import type { Checks } from './core/checks';
import { membersOf, placeOf, type Path } from './core/tree';
import { SecretValue } from './secret-value';
import { holdsReference, NO_REFERENCE, parsedSource } from './stores/references/parse';
import type { ParseOptions } from './stores/references/reference';
import { satisfies } from './terraform/rule';

// What `resolveReferences` does with `ref+...` and `{{resolve:...}}` in a construct's plain text.

interface ReferenceProps {
  readonly resolveReferences?: boolean;
  readonly referenceOptions?: ParseOptions;
}

type Finder = (text: string) => boolean;
/** Gives what takes the place of a text with a reference. */
type Replacer = (text: string, path: Path, isKey: boolean) => unknown;

/** Text in code may be anything, so unless references were asked for, only a well-formed one counts. */
function finderInCode({ resolveReferences }: ReferenceProps): Finder {
  return resolveReferences ? holdsReference : (text) => !satisfies(NO_REFERENCE, text);
}

/** `content` with a SecretValue for each reference. `prop` starts the name of a place in it. */
export function fileWithSecrets(checks: Checks, prop: string, content: unknown, props: ReferenceProps): unknown {
  return replaced(content, props, holdsReference, resolver(checks, prop, props));
}

/** Like `fileWithSecrets`, for a prop that is written in code. */
export function propWithSecrets(checks: Checks, prop: string, tree: unknown, props: ReferenceProps): unknown {
  return replaced(tree, props, finderInCode(props), resolver(checks, prop, props));
}

/** For a prop that can hold no secret. `home` is the one that can. */
export function refuseReferences(
  checks: Checks,
  prop: string,
  tree: unknown,
  props: ReferenceProps,
  home: string,
): void {
  const problem = `refers to a secret. Move it to ${home}, or set resolveReferences to false to pass the text on.`;
  replaced(tree, props, finderInCode(props), (_, path) => checks.fail(placeOf(prop, path), problem));
}

function resolver(checks: Checks, prop: string, props: ReferenceProps): Replacer {
  return (text, path, isKey) => {
    const place = placeOf(prop, path);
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
function replaced(tree: unknown, props: ReferenceProps, finds: Finder, replace: Replacer): unknown {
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
