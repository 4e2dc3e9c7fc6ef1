import type { Expression } from '../../hcl/ast';
import { MANUAL, type Term } from '../revision';
import { type Editor, rangeOf } from '../text/editor';
import type { Site } from '../uses';
import type { Target } from './sink';
import { type Work, contextOf } from './terms';

/** A list, or some of its entries. */
interface Moved {
  readonly site: Site;
  readonly entries?: readonly Expression[];
}

/** What leaves a list. Plain entries of `set` stay, so that the plan goes on showing them. */
function movedFrom({ revisions, places }: Work, site: Site): Moved {
  const list = site.attribute.expression();
  if (site.name !== 'set' || list.kind !== 'tuple') return { site };
  // A file or a literal has no name to follow, so the flows say in which entries it is.
  const isFound = (entry: Expression): boolean => entry.kind === 'object' && places.has(entry.at);
  const entries = list.items.filter((entry) => revisions.origins.holds(site.module, entry) || isFound(entry));
  return entries.length === list.items.length || entries.length === 0 ? { site } : { site, entries };
}

function termsOf({ changes, revisions }: Work, { site, entries }: Moved): Term[] {
  const list = site.attribute.expression();
  return (entries ?? [list]).flatMap((entry) => revisions.terms(contextOf(changes, site), entry));
}

function codeOf(editor: Editor, { site, entries }: Moved): string {
  if (!entries) return editor.code(site.attribute.expression());
  return `[\n${entries.map((entry) => `${editor.code(entry)},\n`).join('')}]`;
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
  const code = (): string =>
    all.length > 1 ? `concat(${all.map((moved) => codeOf(editor, moved)).join(', ')})` : codeOf(editor, last);
  for (const moved of all) {
    const { site, entries } = moved;
    if (entries) for (const entry of entries) editor.remove(entry);
    else if (moved !== last) editor.remove(site.attribute);
  }
  if (last.entries) editor.addAfter(block, last.site.attribute, () => ['', `set_wo = ${code()}`]);
  else editor.replace(rangeOf(last.site.attribute), () => `set_wo = ${code()}`);
  return [...all.flatMap((moved) => termsOf(work, moved)), MANUAL];
}
