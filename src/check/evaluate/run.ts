import { statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Expression } from '../hcl/ast';
import type { Module, ModuleLoader } from '../hcl/module';
import { parseTemplate } from '../hcl/native';
import { InputError, LIMITS, LimitError } from '../limits';
import { readText } from '../readers/files';

const MAX_INCLUDED_BYTES = 4 * 1024 * 1024;

/** The whole budget is spent, so nothing more can be evaluated in this root module. */
export class ExhaustedError extends LimitError {}

/** What the evaluation of one root module shares: its budget, and the files that `file` and `templatefile` read. */
export class Run {
  private steps: number = LIMITS.steps;
  private depth = 0;
  private serial = 0;
  private readonly funded = new Set<Module>();
  private readonly texts = new Map<string, string | undefined>();
  private readonly templates = new Map<string, Expression | undefined>();

  constructor(
    readonly folder: string,
    readonly loader: ModuleLoader,
  ) {}

  /** More source earns more steps: the budget stops expansion, not size. */
  fund(module: Module): void {
    if (!this.funded.has(module)) this.steps += module.bytes * LIMITS.stepsPerByte;
    this.funded.add(module);
  }

  spend(steps: number): void {
    this.steps -= steps;
    if (this.steps < 0) {
      throw new ExhaustedError('expands beyond the limit on evaluation. Look for loops or modules that multiply.');
    }
  }

  nested<T>(action: () => T): T {
    this.spend(1);
    if (this.depth >= LIMITS.evaluationDepth) {
      throw new LimitError(`depends on a chain of more than ${LIMITS.evaluationDepth} expressions. Shorten it.`);
    }
    this.depth++;
    try {
      return action();
    } finally {
      this.depth--;
    }
  }

  /** A path step that is equal to no other. */
  freshStep(): string {
    return `*${this.serial++}`;
  }

  /** Only relative paths: any other names a file on the machine that applies, which need not be this one. */
  text(path: string): string | undefined {
    if (!this.texts.has(path)) {
      const file = join(this.folder, path);
      let text: string | undefined;
      try {
        if (!isAbsolute(path) && statSync(file).isFile()) text = readText(file, MAX_INCLUDED_BYTES);
      } catch {
        // It may be written before Terraform runs.
      }
      // Binary content is most often an encrypted file.
      this.texts.set(path, text?.includes('\ufffd') || text?.includes('\0') ? undefined : text);
    }
    return this.texts.get(path);
  }

  template(text: string): Expression | undefined {
    if (!this.templates.has(text)) {
      this.spend(text.length >> 2);
      try {
        this.templates.set(text, parseTemplate(text, { file: this.folder, line: 1 }));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        this.templates.set(text, undefined);
      }
    }
    return this.templates.get(text);
  }
}
