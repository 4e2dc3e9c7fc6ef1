import type { Block } from '../hcl/ast';
import type { Changes } from './changes';
import type { Located } from './project';
import { rangeOf } from './text/editor';
import { argumentOf, children, referenceOf } from './uses';

/** Gives the list that the block's `depends_on` gains, to add to. */
function additionsTo(changes: Changes, { module, block }: Located): Set<string> {
  const [editor, given, added] = [changes.editor(module, block), argumentOf(block, 'depends_on'), new Set<string>()];
  const list = (): string => [...added].join(', ');
  if (!given) {
    editor.addLast(block, () => ['', `depends_on = [${list()}]`]);
    return added;
  }
  const [first] = given.kind === 'tuple' ? given.items : [];
  const isSpread = first && editor.original.slice(rangeOf(given).start, rangeOf(first).start).includes('\n');
  editor.insert(rangeOf(given).start + 1, () =>
    isSpread ? `\n${editor.indentAt(rangeOf(first).start)}${list()},` : first ? `${list()}, ` : list(),
  );
  return added;
}

/** Adds an address to the block's `depends_on`. */
export function orderAfter(changes: Changes, located: Located, after: string): void {
  const given = argumentOf(located.block, 'depends_on');
  if (given && children(given).some((one) => referenceOf(one)?.address === after)) return;
  changes.once(located.block, 'depends_on', () => additionsTo(changes, located)).add(after);
}

/** What `orderAfter` has added to a block. */
export const addedOrder = (changes: Changes, block: Block): string[] => [
  ...(changes.made<Set<string>>(block, 'depends_on') ?? []),
];
