import type { Attribute, Expression } from '../../hcl/ast';
import type { Field } from '../../model/resource';
import type { Changes } from '../changes';
import { type Context, MANUAL, type Revisions, type Term, holdsText } from '../revision';
import { blockOf, rangeOf } from '../text/editor';
import { type Site, argumentOf, descendants, iteratorOf, nameOf, referenceOf, repeatOf, resolved } from '../uses';

/** What the fix of a sink is given. */
export interface Work {
  readonly changes: Changes;
  readonly revisions: Revisions;
  /** Whether all secrets of the fix are ephemeral. */
  readonly isEphemeral: boolean;
  /** Where the flows found a secret, and all that is around those places. */
  readonly fields: readonly Field[];
  /** The arguments that hold a secret which is written out. */
  readonly literals: ReadonlySet<Attribute>;
}

export function contextOf(changes: Changes, { module, block, nested }: Site): Context {
  const bound = nested.filter(({ type }) => type === 'dynamic').map(iteratorOf);
  return {
    module,
    editor: changes.editor(module, block),
    bound,
    isConditional: bound.length > 0 || repeatOf(block) !== undefined,
  };
}

/**
 * The terms of an object of secrets and plain values. It gets a name as a local, so that the revision can see all of it
 * but the secrets, and a new key or an edited user name is delivered too.
 */
function ofObject({ changes, revisions }: Work, site: Site, context: Context, given: Expression): Term[] | undefined {
  const { module, block, name } = site;
  const { editor } = context;
  const object = resolved(module, given);
  const isOfInstance = descendants(given).some(
    (part) => part.kind === 'variable' && ['each', 'count', ...(context.bound ?? [])].includes(part.name),
  );
  if (object.kind !== 'object' || isOfInstance || (repeatOf(block) && !referenceOf(given))) return undefined;
  let code = (): string => editor.code(given);
  if (given === object) {
    const local = changes.name(module, 'local', `${nameOf(block)}_${name}`);
    const edit = editor.replace(rangeOf(given), `local.${local}`);
    editor.addBlock(block, () => blockOf('locals', [`${local} = ${editor.code(given, edit)}`]));
    code = () => `local.${local}`;
  }
  const inner = given === object ? context : { ...context, editor: changes.editor(module, object) };
  const secrets = object.members.map(({ value }) => value).filter((value) => revisions.origins.holds(module, value));
  return [
    ...secrets.flatMap((value) => [...revisions.terms(inner, value), ...(holdsText(value) ? [MANUAL] : [])]),
    { code: () => `ephemeralasnull(${code()})` },
  ];
}

/** What the revision of an argument is made of. */
export function termsAt(work: Work, site: Site): Term[] {
  const { changes, revisions, isEphemeral } = work;
  const [context, expression] = [contextOf(changes, site), site.attribute.expression()];
  const content = expression.kind === 'call' && expression.name === 'jsonencode' ? expression.args[0] : expression;
  const own =
    (isEphemeral && content && ofObject(work, site, context, content)) ||
    revisions.complete(context, expression, site.block);
  const loops = site.nested.flatMap((nested) => (nested.type === 'dynamic' && argumentOf(nested, 'for_each')) || []);
  return revisions.finish([...own, ...loops.flatMap((loop) => revisions.terms(context, loop))], site.block);
}
