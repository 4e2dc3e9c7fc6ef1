import { diffArrays } from 'diff';

/** One line of a diff, with its row in the old text and in the new. For a line that one lacks, that is the next row. */
export interface Line {
  readonly sign: ' ' | '-' | '+';
  readonly from: number;
  readonly to: number;
}

/** With their line breaks. */
export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** The row of each line that is there only once. */
function uniqueRows(lines: readonly string[]): Map<string, number | undefined> {
  const rows = new Map<string, number | undefined>();
  lines.forEach((line, row) => rows.set(line, rows.has(line) ? undefined : row));
  return rows;
}

/** A diff takes the square of the changes in time, so the texts are first cut at the blocks that both have. */
export function compareLines(before: string, after: string): Line[] {
  const [old, next] = [linesOf(before), linesOf(after)];
  const [oldRows, nextRows] = [uniqueRows(old), uniqueRows(next)];
  const lines: Line[] = [];
  let [from, to] = [0, 0];
  const upTo = (oldEnd: number, nextEnd: number): void => {
    for (const { added, removed, count } of diffArrays(old.slice(from, oldEnd), next.slice(to, nextEnd))) {
      for (let done = 0; done < count; done++) {
        lines.push({ sign: added ? '+' : removed ? '-' : ' ', from: added ? from : from++, to: removed ? to : to++ });
      }
    }
  };
  for (const [line, row] of oldRows) {
    const other = nextRows.get(line);
    if (/^\w/.test(line) && row !== undefined && other !== undefined && other >= to) upTo(row, other);
  }
  upTo(old.length, next.length);
  return lines;
}
