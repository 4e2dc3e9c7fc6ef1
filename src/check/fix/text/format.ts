import type { Node } from 'web-tree-sitter';
import { withTree } from '../../hcl/parser';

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

function assignments(root: Node, lines: readonly string[]): Cell[] {
  return root.descendantsOfType(['attribute', 'object_elem']).flatMap((node) => {
    const sign = node.children.find((child) => child.type === '=');
    const { row, column } = node.startPosition;
    const last = node.endPosition.row;
    const isFirst = lines[row]?.slice(0, column).trim() === '';
    const isClosed = last === row || node.lastChild?.text.startsWith('<<');
    return sign && isFirst && isClosed ? { first: row, last, ...sign.startPosition } : [];
  });
}

function comments(root: Node, lines: readonly string[]): Cell[] {
  return root.descendantsOfType('comment').flatMap(({ startPosition: { row, column }, text }) => {
    const isTrailing = !text.startsWith('/*') && lines[row]?.slice(0, column).trim() !== '';
    return isTrailing ? { first: row, last: row, row, column } : [];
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

function cellsOf(root: Node, lines: readonly string[]): Cell[][] {
  return [assignments(root, lines), comments(root, lines)];
}

const OPENERS = ['{', '[', '(', 'template_interpolation_start', 'template_directive_start'];
const CLOSERS = ['}', ']', ')', 'template_interpolation_end', 'template_directive_end'];

/** The lines as `terraform fmt` indents them: one level for each line that leaves brackets open. */
function indented(root: Node, lines: readonly string[]): string[] {
  const opened = lines.map(() => 0);
  for (const { type, startPosition } of root.descendantsOfType([...OPENERS, ...CLOSERS])) {
    opened[startPosition.row] = (opened[startPosition.row] ?? 0) + (OPENERS.includes(type) ? 1 : -1);
  }
  const verbatim = new Set<number>();
  for (const { startPosition, endPosition } of root.descendantsOfType(['heredoc_template', 'comment'])) {
    for (let row = startPosition.row + 1; row <= endPosition.row; row++) verbatim.add(row);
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

/**
 * Indents and lines up `text` as `terraform fmt` does, but for what was not laid out so in `original`.
 * `undefined` when the text does not parse.
 */
export function formatted(text: string, original: string): string | undefined {
  const old = original.split('\n');
  const was = withTree(original, (root) => ({ cells: cellsOf(root, old), lines: indented(root, old) }));
  const untidy = new Set(
    was?.cells
      .flatMap((cells) => chains(cells, old))
      .filter((chain) => chain.some(([row, line]) => old[row] !== line))
      .flatMap((chain) => chain.map(([row]) => old[row])),
  );
  const given = text.split('\n');
  const now = withTree(text, (root) => ({ cells: cellsOf(root, given), lines: indented(root, given) }));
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
