import { accessSync, chmodSync, constants, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { getBOMEncoding } from 'whatwg-encoding';
import { compareLines, linesOf } from './lines';

/** A file to write. Its texts are as `readText` gives them. */
export interface FileChange {
  readonly file: string;
  /** Absent for a copy of one of this package's files. */
  readonly before?: string;
  readonly after: string;
}

/** The new bytes of a file. A line that stays keeps its own, and a new one gets the file's encoding and line ending. */
function encoded(bytes: Buffer, before: string, after: string): Buffer {
  const mark = getBOMEncoding(bytes);
  const isWide = mark?.startsWith('UTF-16');
  const inOrder = (some: Buffer): Buffer => (mark === 'UTF-16BE' ? Buffer.from(some).swap16() : some);
  const charset = isWide ? 'utf16le' : 'utf8';
  const markLength = mark ? 1 : 0;
  const whole = inOrder(bytes).toString(charset);
  const old = whole.slice(markLength).match(/[^\r\n]*(\r*\n|\r)|[^\r\n]+/g) ?? [];
  const ending = /\r*\n|\r/.exec(whole)?.[0] ?? '\n';
  const next = linesOf(after);
  const parts = compareLines(before, after).map(({ sign, from, to }) =>
    sign === '+' ? next[to]?.replace('\n', ending) : sign === ' ' ? old[from] : '',
  );
  return inOrder(Buffer.from(whole.slice(0, markLength) + parts.join(''), charset));
}

/** Writes all files or, if one fails, none. */
export function writeAll(changes: readonly FileChange[]): void {
  const undo: (() => void)[] = [];
  const staged = (file: string): string => `${file}.${process.pid}.tmp`;
  try {
    const olds = changes.map(({ file, before, after }) => {
      const made = mkdirSync(dirname(file), { recursive: true });
      if (made) undo.push(() => rmSync(made, { recursive: true, force: true }));
      const old = existsSync(file) ? readFileSync(file) : undefined;
      if (old) accessSync(file, constants.W_OK);
      const mode = old ? statSync(file).mode : undefined;
      const bytes = old && before !== undefined ? encoded(old, before, after) : after;
      writeFileSync(staged(file), bytes, { flag: 'wx', mode });
      undo.push(() => rmSync(staged(file), { force: true }));
      if (mode) chmodSync(staged(file), mode);
      return old;
    });
    changes.forEach(({ file }, index) => {
      const old = olds[index];
      renameSync(staged(file), file);
      undo.push(() => (old ? writeFileSync(file, old) : rmSync(file)));
    });
  } catch (error) {
    for (const step of undo.reverse()) step();
    throw error;
  }
}
