import type { Expression } from '../../hcl/ast';
import { MANUAL, type Term } from '../revision';
import { type Editor, rangeOf } from '../text/editor';
import { type Site, children } from '../uses';
import type { Target } from './sink';
import { type Work, contextOf } from './terms';

/** A list, or some of its entries. */
interface Moved {
  readonly site: Site;
  readonly entries?: readonly Expression[];
}

/** What leaves a list. Plain entries of `set` stay, so that the plan goes on showing them. */
function movedFrom({ revisions, fields }: Work, site: Site): Moved {
  const list = site.attribute.expression();
  if (site.name !== 'set' || list.kind !== 'tuple') return { site };
  // A file or a literal has no name to follow, so the flows say in which entries it is.
  const isFound = (entry: Expression): boolean => entry.kind === 'object' && fields.some(({ at }) => at === entry.at);
  const entries = list.items.filter((entry) => revisions.origins.holds(site.module, entry) || isFound(entry));
  return entries.length === list.items.length || entries.length === 0 ? { site } : { site, entries };
}

function termsOf({ changes, revisions }: Work, { site, entries }: Moved): Term[] {
  const list = site.attribute.expression();
  return (entries ?? [list]).flatMap((entry) => revisions.terms(contextOf(changes, site), entry));
}

/** Takes the entries out of their list, and gives the code of a list of them. */
function takeOut(editor: Editor, { site, entries }: Moved): () => string {
  const list = site.attribute.expression();
  if (!entries) return () => editor.code(list);
  if (!editor.code(list).includes('\n')) {
    const inLine = (items: readonly Expression[]): string => `[${items.map((item) => editor.code(item)).join(', ')}]`;
    editor.replace(rangeOf(list), () => inLine(children(list).filter((item) => !entries.includes(item))));
    return () => inLine(entries);
  }
  const removals = entries.map((entry) => editor.remove(entry));
  return () => `[\n${entries.map((entry, index) => `${editor.code(entry, removals[index])},\n`).join('')}]`;
}

/** Moves the secrets of `set` and `set_sensitive` to `set_wo`, which has the same syntax, and gives their terms. */
export function moveSettings(work: Work, { module, block }: Target, sites: readonly Site[]): Term[] {
  const editor = work.changes.editor(module, block);
  // The provider applies them in this order, and a later one wins.
  const all = ['set', 'set_sensitive', 'set_wo']
    .flatMap((name) => sites.filter((site) => site.name === name))
    .map((site) => movedFrom(work, site));
  const last = all.at(-1);
  if (!last) return [];
  const lists = all.map((moved) => takeOut(editor, moved));
  const code = (): string => {
    const each = lists.map((list) => list()).join(', ');
    return lists.length > 1 ? `concat(${each})` : each;
  };
  for (const { site, entries } of all.slice(0, -1)) if (!entries) editor.remove(site.attribute);
  if (last.entries) editor.addAfter(block, last.site.attribute, () => ['', `set_wo = ${code()}`]);
  else editor.replace(rangeOf(last.site.attribute), () => `set_wo = ${code()}`);
  return [...all.flatMap((moved) => termsOf(work, moved)), MANUAL];
}
