import type { Range } from '../../hcl/ast';

export interface Edit extends Range {
  /** Called last, so that it can quote other text of the file with the edits inside that. */
  readonly text: () => string;
}

/** A file's text and the edits to it. An edit may lie inside another, but the two may not overlap in part. */
export class Draft {
  private readonly edits: Edit[] = [];
  private readonly running = new Set<Edit>();

  constructor(readonly original: string) {}

  /** Of two edits of one range, the later one is the outer one. */
  replace({ start, end }: Range, text: string | (() => string)): Edit {
    const edit = { start, end, text: typeof text === 'string' ? () => text : text };
    this.edits.push(edit);
    return edit;
  }

  insert(at: number, text: string | (() => string)): void {
    this.replace({ start: at, end: at }, text);
  }

  get isEdited(): boolean {
    return this.edits.length > 0;
  }

  /** A range as it reads now, but for the edit `without`. Without a range, the whole file. */
  text(range?: Range, without?: Edit): string {
    const { start, end } = range ?? { start: 0, end: this.original.length };
    const isInside = (edit: Edit): boolean =>
      edit.start === edit.end && range ? edit.start > start && edit.end < end : edit.start >= start && edit.end <= end;
    const size = (edit: Edit): number => edit.end - edit.start;
    const inside = this.edits
      .filter((edit) => isInside(edit) && edit !== without && !this.running.has(edit))
      .map((edit, order) => ({ edit, order }))
      .sort(({ edit: a, order: first }, { edit: b, order: second }) => {
        if (a.start !== b.start) return a.start - b.start;
        if (size(a) === 0 || size(b) === 0) return size(a) - size(b) || first - second;
        return size(b) - size(a) || second - first;
      });
    let [text, at] = ['', start];
    for (const { edit } of inside) {
      if (edit.start < at && edit.end > at) throw new Error('Two edits overlap.');
      if (edit.start < at) continue;
      this.running.add(edit);
      text += this.original.slice(at, edit.start) + edit.text();
      this.running.delete(edit);
      at = edit.end;
    }
    return text + this.original.slice(at, end);
  }
}
