import { existsSync, writeFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { InputError, LIMITS } from './limits';
import { arrayAt, dig, textAt } from './readers/document';
import { STANDARD_INPUT, readText } from './readers/files';
import { readJson } from './readers/json';

/** A finding, by what stays the same when lines move. */
export interface Accepted {
  readonly rule: string;
  readonly file: string;
  readonly address: string;
  readonly attribute?: string;
}

const lineOf = ({ rule, file, address, attribute }: Accepted): string =>
  JSON.stringify({ file, address, rule, attribute });

/** The findings that a repository accepts. Each entry accepts one. */
export class Baseline {
  private readonly before: Accepted[] = [];
  private readonly left = new Map<string, number>();
  private readonly seen: string[] = [];

  /** One that `isUpdated` accepts all, and need not exist yet. */
  constructor(
    private readonly file: string,
    private readonly isUpdated = false,
  ) {
    if (isUpdated && !existsSync(file)) return;
    const { data } = readJson(readText(file, LIMITS.jsonBytes), file);
    if (!Array.isArray(dig(data, 'accepted'))) throw new InputError('is not a baseline. Name another file.');
    for (const entry of arrayAt(data, 'accepted')) {
      const [rule = '', path = '', address = '', attribute] = ['rule', 'file', 'address', 'attribute'].map(
        (key) => textAt(entry, key) || undefined,
      );
      const accepted = { rule, file: path, address, attribute };
      this.before.push(accepted);
      this.left.set(lineOf(accepted), (this.left.get(lineOf(accepted)) ?? 0) + 1);
    }
  }

  accepts(finding: Accepted): boolean {
    const line = lineOf({ ...finding, file: this.pathOf(finding.file) });
    const left = this.left.get(line) ?? 0;
    this.left.set(line, left - 1);
    this.seen.push(line);
    return this.isUpdated || left > 0;
  }

  /** Writes what was found, and keeps the entries of the files and rules that this run left out. */
  write(files: Iterable<string>, hasRun: (rule: string) => boolean): void {
    const checked = new Set(Array.from(files, (file) => this.pathOf(file)));
    const seen = new Set(this.seen);
    const exists = (file: string): boolean => file === STANDARD_INPUT || existsSync(resolve(dirname(this.file), file));
    const kept = this.before
      .filter((entry) => exists(entry.file) && !(checked.has(entry.file) && hasRun(entry.rule)))
      .map(lineOf);
    const lines = [...kept.filter((line) => !seen.has(line)), ...this.seen].sort().map((line) => `\n    ${line}`);
    try {
      writeFileSync(this.file, `{\n  "accepted": [${lines.join(',')}\n  ]\n}\n`);
    } catch (error) {
      throw new InputError(`cannot be written (${(error as NodeJS.ErrnoException).code}).`);
    }
  }

  private pathOf(file: string): string {
    return file === STANDARD_INPUT ? file : relative(dirname(this.file), file).split(sep).join('/');
  }
}
