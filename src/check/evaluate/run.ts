import { statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { Catalog } from '../catalog/catalog';
import { admits } from '../catalog/versions';
import type { Attribute, Block, Expression } from '../hcl/ast';
import { Downloads } from '../hcl/downloads';
import type { Module, ModuleLoader } from '../hcl/module';
import { parseTemplate } from '../hcl/native';
import { InputError, LIMITS, LimitError, budget } from '../limits';
import { lazy } from '../model/lines';
import type { Place, Value } from '../model/value';
import { type Listing, SKIPPED, listFolder, readText } from '../readers/files';

const MAX_INCLUDED_BYTES = 4 * 1024 * 1024;

/** The whole budget is spent, so nothing more can be evaluated in this root module. */
export class ExhaustedError extends LimitError {}

/** A block of source in one instance of its module. */
export interface Declared {
  readonly module: Module;
  /** The module calls that lead here, as they start an address: `module.a[0].module.b.`. */
  readonly prefix: string;
  readonly block: Block;
}

/** A local, a variable of a called module, or an output of one. */
export interface Hop {
  readonly kind: 'local' | 'variable' | 'output';
  /** `module.m.local.a`, `module.m.var.a`, `module.m.output.a`. */
  readonly address: string;
  readonly module: Module;
  /** The `variable` or `output` block. */
  readonly block?: Block;
  /** What gives the value: the local itself, the output's `value`, or the argument of the module call. */
  readonly attribute?: Attribute;
  /** For a variable: the module call. */
  readonly call?: Declared;
}

/** What the evaluation of one root module shares: its budget, and the files that `file` and `templatefile` read. */
export class Run {
  /** The argument that is being evaluated. */
  place: Place | undefined;
  /** The blocks that secrets may be born in, by a source's address. */
  readonly declared = new Map<string, Declared>();
  /** What each secret has gone through so far, by its source's address. */
  readonly hops = new Map<string, Hop[]>();
  /** The module that each call leads to, by the call's place. */
  readonly callees = new Map<Place, Module | undefined>();
  /** For each module, the names of the calls by which it was first reached. */
  private readonly keys = new Map<Module, string>();
  private readonly downloads = lazy(() => new Downloads(this.folder));
  private steps: number = LIMITS.steps;
  private depth = 0;
  private serial = 0;
  private readonly funded = new Set<Module>();
  private readonly texts = new Map<string, string | undefined>();
  private readonly templates = new Map<string, Expression | undefined>();

  constructor(
    readonly folder: string,
    readonly loader: ModuleLoader,
    readonly catalog: Catalog = new Catalog(),
  ) {}

  /** The module that a `module` block calls, if it is on disk. */
  callee(caller: Module, call: Block): Module | undefined {
    if (!this.callees.has(call.at)) {
      const [source = '', version = ''] = ['source', 'version'].map((name) => {
        const given = call.body().attributes.get(name)?.expression();
        return given?.kind === 'literal' ? String(given.value) : '';
      });
      const key = `${this.keys.get(caller) ?? ''}${call.labels[0]}`;
      const folder = /^\.\.?([/\\]|$)/.test(source)
        ? join(caller.folder, source.replaceAll('\\', '/'))
        : source && this.downloads().folderOf(key, source, (found) => admits(version, found));
      const callee = folder ? this.loader.load(folder) : undefined;
      if (callee && !this.keys.has(callee)) this.keys.set(callee, `${key}.`);
      this.callees.set(call.at, callee);
    }
    return this.callees.get(call.at);
  }

  passes(value: Value, hop: Hop): Value {
    const { secrets = [], source } = value.marks;
    for (const address of new Set([...secrets, ...(source ? [source] : [])].map((one) => one.address))) {
      const hops = this.hops.get(address) ?? [];
      hops.push(hop);
      this.hops.set(address, hops);
    }
    return value;
  }

  /** More source earns more steps: the budget stops expansion, not size. */
  fund(module: Module): void {
    if (this.funded.has(module)) return;
    this.steps += module.weight * LIMITS.stepsPerByte;
    budget.left += module.weight;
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
        if (!isAbsolute(path) && statSync(file).isFile()) text = readText(file, MAX_INCLUDED_BYTES, true);
      } catch {
        // It may be encrypted, or be written before Terraform runs.
      }
      this.texts.set(path, text);
      budget.left += Math.min(text?.length ?? 0, LIMITS.work / 2);
    }
    return this.texts.get(path);
  }

  /** The files below a folder, down to a depth, as `fileset` names them. `undefined` when that cannot be told. */
  filesIn(path: string, depth: number): string[] | undefined {
    if (isAbsolute(path)) return undefined;
    let listing: Listing;
    try {
      listing = listFolder(join(this.folder, path));
    } catch {
      return undefined;
    }
    this.spend(200 + 10 * listing.files.length);
    const below = (name: string): string[] =>
      (this.filesIn(join(path, name), depth - 1) ?? []).map((file) => `${name}/${file}`);
    return [
      ...listing.files,
      ...(depth > 0 ? listing.folders.filter((name) => !SKIPPED.has(name)).flatMap(below) : []),
    ];
  }

  template(text: string): Expression | undefined {
    if (!this.templates.has(text)) {
      this.spend(text.length >> 2);
      try {
        this.templates.set(text, parseTemplate(text, { file: this.folder, line: 1 }));
      } catch (error) {
        if (!(error instanceof InputError) || budget.left < 0) throw error;
        this.templates.set(text, undefined);
      }
    }
    return this.templates.get(text);
  }
}
