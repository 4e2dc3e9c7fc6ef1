import type { Attribute, Block, Range, Ranged } from '../../hcl/ast';
import { withTree } from '../../hcl/parser';
import { Draft, type Edit } from './draft';

/** New code, indented by two spaces a level. One item may hold several lines of the user's, which stay as they are. */
export type Lines = readonly string[] | (() => readonly string[]);

export const rangeOf = ({ range }: Ranged): Range => range as Range;

/** Text that is no secret, as a string in HCL. */
export function quoted(text: string): string {
  return JSON.stringify(text).replace(/([$%])\{/g, '$1$1{');
}

/** The lines of a block. What is `undefined` or false in `body` is left out. */
export function blockOf(header: string, body: readonly (string | false | undefined)[]): string[] {
  const lines = body.filter((line) => typeof line === 'string');
  return [`${header} {`, ...lines.map((line) => line && `  ${line}`), '}'];
}

/** An object's key, in quotes where it needs them. */
export function keyCode(key: string): string {
  return /^[A-Za-z_][\w-]*$/.test(key) && !/^(for|null|true|false)$/.test(key) ? key : quoted(key);
}

/** Edits of one file in the words of HCL. */
export class Editor extends Draft {
  private readonly opened = new Set<Block>();
  private readonly unit = /^[ \t]+(?=\w)/m.exec(this.original.replace(/\/\*[^]*?\*\//g, ''))?.[0] ?? '  ';

  /** An expression as it reads now, fit to stand before a comma or a bracket. */
  code(expression: Ranged, without?: Edit): string {
    const text = this.text(rangeOf(expression), without);
    return /^<<[^]*\n\s*[\w-]+$/.test(text) ? `${text}\n${this.indentAt(rangeOf(expression).start)}` : text;
  }

  /** Replaces the first `from` in a node. */
  respell(node: Ranged, from: string | RegExp, to: string | (() => string)): boolean {
    const { start, end } = rangeOf(node);
    const text = this.original.slice(start, end);
    const found = typeof from === 'string' ? from : (from.exec(text)?.[0] ?? '');
    const at = typeof from === 'string' ? text.indexOf(from) : text.search(from);
    if (at >= 0) this.replace({ start: start + at, end: start + at + found.length }, to);
    return at >= 0;
  }

  rename(attribute: Attribute, name: string): void {
    this.respell(attribute, /^[\w-]+/, name);
  }

  /** Replaces a block's keyword and labels. */
  retitle(block: Block, header: string): void {
    this.respell(block, /^[^{]*?(?=\s*\{)/, header);
  }

  /** Lines of code, to stand where `offset` is. The first has no indentation. */
  at(offset: number, lines: readonly string[]): string {
    return this.laidOut(lines, this.indentAt(offset)).trimStart();
  }

  addAfter(block: Block, attribute: Attribute | undefined, lines: Lines): void {
    if (!attribute || this.isOneLine(block)) return this.addLast(block, lines);
    const { start, end } = rangeOf(attribute);
    this.insert(this.lineEnd(end), () => this.laidOut(lines, this.indentAt(start)));
  }

  addFirst(block: Block, lines: Lines): void {
    if (this.isOneLine(block)) return this.addLast(block, lines);
    const brace = this.original.indexOf('{', rangeOf(block).start) + 1;
    this.insert(this.lineEnd(brace), () => this.laidOut(lines, this.inside(block)));
  }

  addLast(block: Block, lines: Lines): void {
    this.open(block);
    this.insert(this.contentEnd(block), () => this.laidOut(lines, this.inside(block)));
  }

  /** Adds an argument after the others, and before any nested block that follows them. */
  addArgument(block: Block, lines: Lines): void {
    const last = [...block.body().attributes.values()].at(-1);
    if (last) this.addAfter(block, last, lines);
    else this.addFirst(block, lines);
  }

  /** Adds a top-level block after this one. */
  addBlock(block: Block, lines: Lines): void {
    this.insert(this.lineEnd(rangeOf(block).end), () => `\n${this.laidOut(lines, '')}`);
  }

  /** Adds a top-level block at the end of the file. */
  append(lines: Lines): void {
    this.insert(this.original.trimEnd().length, () => `\n${this.laidOut(lines, '')}`);
  }

  /** Removes a node with its comma, and its lines if nothing else is on them. */
  remove(node: Ranged): Edit {
    const { start, end } = rangeOf(node);
    const after = end + (/^[ \t]*,?[ \t]*/.exec(this.original.slice(end, this.lineEnd(end)))?.[0].length ?? 0);
    const from = this.lineStart(start);
    const isAlone = from > 0 && this.original.slice(from, start).trim() === '' && after === this.lineEnd(end);
    return this.replace({ start: isAlone ? from - 1 : start, end: after }, '');
  }

  /** Replaces a top-level block. Its comments stay, above what takes its place. */
  replaceBlock(block: Block, lines: Lines): void {
    const { start, end } = rangeOf(block);
    const code = this.original.slice(start, end);
    const comments =
      withTree(code, (root) =>
        root.descendantsOfType('comment').map(({ startIndex, endIndex }) => code.slice(startIndex, endIndex)),
      ) ?? [];
    const isGone = comments.length === 0 && lines.length === 0 && typeof lines !== 'function';
    // What is added after the block starts with an empty line, so the one before it goes.
    const gap = isGone ? (/\n{0,2}$/.exec(this.original.slice(Math.max(start - 2, 0), start))?.[0].length ?? 0) : 0;
    this.replace({ start: start - gap, end }, () =>
      this.at(start, [...comments, ...(typeof lines === 'function' ? lines() : lines)]),
    );
  }

  indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.original.slice(this.lineStart(offset), offset))?.[0] ?? '';
  }

  private laidOut(lines: Lines, indent: string): string {
    const own = (line: string): string => line.replace(/^( {2})*/, (spaces) => this.unit.repeat(spaces.length / 2));
    return (typeof lines === 'function' ? lines() : lines).map((line) => `\n${line && indent + own(line)}`).join('');
  }

  private inside(block: Block): string {
    return this.indentAt(rangeOf(block).start) + this.unit;
  }

  private isOneLine(block: Block): boolean {
    const { start, end } = rangeOf(block);
    return !this.original.slice(start, end).includes('\n');
  }

  private contentEnd(block: Block): number {
    const { start, end } = rangeOf(block);
    return start + this.original.slice(start, end - 1).trimEnd().length;
  }

  /** A block on one line can hold only one argument. */
  private open(block: Block): void {
    if (!this.isOneLine(block) || this.opened.has(block)) return;
    this.opened.add(block);
    const { start, end } = rangeOf(block);
    const [only] = block.body().attributes.values();
    if (only) {
      const brace = this.original.indexOf('{', start) + 1;
      const first = brace + this.original.slice(brace, end).search(/\S/);
      this.replace({ start: brace, end: first }, `\n${this.inside(block)}`);
    }
    this.replace({ start: this.contentEnd(block), end }, `\n${this.indentAt(start)}}`);
  }

  private lineStart(offset: number): number {
    return offset === 0 ? 0 : this.original.lastIndexOf('\n', offset - 1) + 1;
  }

  /** Past any comment that starts on the line. */
  private lineEnd(offset: number): number {
    const rest = /(?:[ \t,]*\/\*[^]*?\*\/)*.*/y;
    rest.lastIndex = offset;
    return offset + (rest.exec(this.original)?.[0].length ?? 0);
  }
}
