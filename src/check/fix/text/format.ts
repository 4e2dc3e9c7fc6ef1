import type { Node } from 'web-tree-sitter';
import { withTree } from '../../hcl/parser';
import { lineFinder } from '../../model/lines';

/** Something that `terraform fmt` lines up with its like on the lines around: an `=`, or a comment after code. */
interface Cell {
  /** The rows that its line spans. With a heredoc they are several. */
  readonly first: number;
  readonly last: number;
  readonly row: number;
  readonly column: number;
}

const graphemes = new Intl.Segmenter();
const widthOf = (text: string): number => (/^[ -~]*$/.test(text) ? text.length : [...graphemes.segment(text)].length);

/** The lines of a text. The parser's own rows are not these: it reads a long run of comments as one line. */
class Rows {
  readonly lines: readonly string[];
  private readonly lineAt: (offset: number) => number;

  constructor(private readonly text: string) {
    this.lines = text.split('\n');
    this.lineAt = lineFinder(text);
  }

  rowAt(offset: number): number {
    return this.lineAt(offset) - 1;
  }

  placeOf({ startIndex }: Node): { row: number; column: number } {
    const start = startIndex === 0 ? 0 : this.text.lastIndexOf('\n', startIndex - 1) + 1;
    return { row: this.rowAt(startIndex), column: startIndex - start };
  }

  startsLine(node: Node): boolean {
    const { row, column } = this.placeOf(node);
    return this.lines[row]?.slice(0, column).trim() === '';
  }
}

function assignments(root: Node, rows: Rows): Cell[] {
  return root.descendantsOfType(['attribute', 'object_elem']).flatMap((node) => {
    const sign = node.children.find((child) => child.type === '=');
    const [first, last] = [rows.rowAt(node.startIndex), rows.rowAt(node.endIndex)];
    const isClosed = last === first || node.lastChild?.text.startsWith('<<');
    return sign && isClosed && rows.startsLine(node) ? { first, last, ...rows.placeOf(sign) } : [];
  });
}

function comments(root: Node, rows: Rows): Cell[] {
  return root.descendantsOfType('comment').flatMap((node) => {
    const { row, column } = rows.placeOf(node);
    return node.text.startsWith('/*') || rows.startsLine(node) ? [] : { first: row, last: row, row, column };
  });
}

/** Each run of cells on neighbouring lines, as the rows and their aligned text. */
function chains(cells: readonly Cell[], lines: readonly string[]): [number, string][][] {
  const runs: Cell[][] = [];
  for (const cell of cells) {
    const run = runs.at(-1);
    if (run?.at(-1)?.last === cell.first - 1) run.push(cell);
    else runs.push([cell]);
  }
  return runs.map((run) => {
    const before = ({ row, column }: Cell): string => lines[row]?.slice(0, column).trimEnd() ?? '';
    const width = run.reduce((most, cell) => Math.max(most, widthOf(before(cell))), 0);
    return run.map((cell) => {
      const gap = ' '.repeat(width - widthOf(before(cell)) + 1);
      return [cell.row, before(cell) + gap + lines[cell.row]?.slice(cell.column)];
    });
  });
}

const OPENERS = ['{', '[', '(', 'template_interpolation_start', 'template_directive_start'];
const CLOSERS = ['}', ']', ')', 'template_interpolation_end', 'template_directive_end'];

/** The lines as `terraform fmt` indents them: one level for each line that leaves brackets open. */
function indented(root: Node, rows: Rows): string[] {
  const { lines } = rows;
  const opened = lines.map(() => 0);
  for (const { type, startIndex } of root.descendantsOfType([...OPENERS, ...CLOSERS])) {
    const row = rows.rowAt(startIndex);
    opened[row] = (opened[row] ?? 0) + (OPENERS.includes(type) ? 1 : -1);
  }
  const verbatim = new Set<number>();
  for (const { startIndex, endIndex } of root.descendantsOfType(['heredoc_template', 'comment'])) {
    for (let row = rows.rowAt(startIndex) + 1; row <= rows.rowAt(endIndex); row++) verbatim.add(row);
  }
  const levels: number[] = [];
  return lines.map((line, row) => {
    if (verbatim.has(row) || line.trim() === '') return line;
    let change = opened[row] ?? 0;
    while (change < 0 && levels.length > 0) change += levels.pop() ?? 0;
    const isClosing = (opened[row] ?? 0) < 0;
    if (isClosing && change > 0) levels.push(change);
    const text = '  '.repeat(levels.length) + line.trimStart();
    if (!isClosing && change > 0) levels.push(change);
    return text;
  });
}

function layoutOf(text: string): { cells: Cell[][]; lines: string[] } | undefined {
  const rows = new Rows(text);
  return withTree(text, (root) => ({
    cells: [assignments(root, rows), comments(root, rows)],
    lines: indented(root, rows),
  }));
}

/**
 * Indents and lines up `text` as `terraform fmt` does, but for what was not laid out so in `original`.
 * `undefined` when the text does not parse.
 */
export function formatted(text: string, original: string): string | undefined {
  const old = original.split('\n');
  const was = layoutOf(original);
  const untidy = new Set(
    was?.cells
      .flatMap((cells) => chains(cells, old))
      .filter((chain) => chain.some(([row, line]) => old[row] !== line))
      .flatMap((chain) => chain.map(([row]) => old[row])),
  );
  const given = text.split('\n');
  const now = layoutOf(text);
  if (!now) return undefined;
  const lines = was?.lines.every((line, row) => line === old[row]) ? now.lines : [...given];
  for (const cells of now.cells) {
    const shift = (row: number): number => (lines[row]?.length ?? 0) - (given[row]?.length ?? 0);
    for (const chain of chains(
      cells.map((cell) => ({ ...cell, column: cell.column + shift(cell.row) })),
      lines,
    )) {
      if (!chain.some(([row]) => untidy.has(given[row]))) for (const [row, line] of chain) lines[row] = line;
    }
  }
  return lines.join('\n');
}
