import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Block, Ranged } from '../hcl/ast';
import { type Module, addressOf } from '../hcl/module';
import { LIMITS, budget } from '../limits';
import type { Place } from '../model/value';
import { readText } from '../readers/files';
import { Blocked } from './blocked';
import { COPIES, type Located, type Project } from './project';
import { Editor } from './text/editor';
import type { FileChange } from './text/files';
import { formatted } from './text/format';
import { requireVersion } from './versions';

const MODULES = join(__dirname, '..', '..', '..', 'modules');

const packaged = new Map<string, (readonly [name: string, text: string])[]>();

function filesOf(module: string): (readonly [name: string, text: string])[] {
  const files =
    packaged.get(module) ??
    readdirSync(join(MODULES, module))
      .filter((name) => name.endsWith('.tf'))
      .map((name) => [name, readText(join(MODULES, module, name), LIMITS.hclBytes)] as const);
  packaged.set(module, files);
  return files;
}

/** All that a run is going to do. Nothing is written here. */
export class Changes {
  /** What the user must know before the apply. */
  readonly warnings = new Set<string>();
  readonly notes = new Set<string>();
  /** The resources that the next apply must replace. */
  readonly replaced: Located[] = [];
  readonly modules = new Set<Module>();
  private readonly editors = new Map<string, Editor>();
  private readonly copies = new Map<string, string>();
  private readonly names = new Map<Module, Set<string>>();
  private readonly done = new Map<object, Map<string, unknown>>();

  constructor(readonly project: Project) {}

  /** Makes all of the changes, or none and says why. `change` runs twice. */
  attempt(change: (changes: Changes) => void): Blocked | undefined {
    budget.refill();
    try {
      change(new Changes(this.project));
    } catch (error) {
      if (error instanceof Blocked) return error;
      throw error;
    }
    change(this);
    return undefined;
  }

  /** The editor of the file that holds a node. */
  editor(module: Module, node: Block | (Ranged & { readonly at: Place })): Editor {
    const { at } = node;
    if (module.downloaded) throw new Blocked(at, 'it passes through a remote module. That must take it write-only.');
    if (!this.project.owns(module)) throw new Blocked(at, 'this module lies outside the paths. Give its folder too.');
    if (!node.range) throw new Blocked(at, 'this file is JSON, which is mostly generated. Change what makes it.');
    if (
      'body' in node &&
      [...node.body().attributes.values(), ...node.body().blocks].some((one) => one.at.file !== at.file)
    ) {
      throw new Blocked(at, `an override file changes ${addressOf(node)}. Merge the two.`);
    }
    this.modules.add(module);
    let editor = this.editors.get(at.file);
    if (!editor) {
      if (lstatSync(at.file).isSymbolicLink()) {
        throw new Blocked(at, 'this file is a link, which other modules may share. Make it a copy, or a module.');
      }
      this.editors.set(at.file, (editor = new Editor(readText(at.file, LIMITS.hclBytes))));
    }
    return editor;
  }

  /** A name that is free among the module's `kind`, such as `local` or `data.TYPE`. */
  name(module: Module, kind: string, wanted: string): string {
    const taken = this.names.get(module) ?? new Set<string>();
    this.names.set(module, taken);
    for (let count = 1; ; count++) {
      const name = count === 1 ? wanted : `${wanted}_${count}`;
      const address = `${kind}.${name}`;
      if (taken.has(address) || module.blocks.has(address) || (kind === 'local' && module.locals().has(name))) continue;
      taken.add(address);
      return name;
    }
  }

  once<T>(owner: object, purpose: string, make: () => T): T {
    const made = this.done.get(owner) ?? new Map<string, unknown>();
    this.done.set(owner, made);
    if (!made.has(purpose)) made.set(purpose, make());
    return made.get(purpose) as T;
  }

  has(owner: object, purpose: string): boolean {
    return this.done.get(owner)?.has(purpose) ?? false;
  }

  /** What `once` has made. */
  made<T>(owner: object, purpose: string): T | undefined {
    return this.done.get(owner)?.get(purpose) as T | undefined;
  }

  /** Copies one of this package's modules beside `module`, and gives its `source`. */
  copy(module: Module, name: string): string {
    this.once(module, `copy of ${name}`, () => {
      for (const [file, text] of filesOf(name)) {
        const to = join(module.folder, COPIES, name, file);
        const required = file === 'versions.tf' ? text.matchAll(/^ +(\w+) += \{[^}]*">= ([\d.]+)/gm) : [];
        for (const [, provider = '', since = ''] of required) requireVersion(this.project, module, provider, since);
        if (!existsSync(to)) this.copies.set(to, text);
        else if (readText(to, LIMITS.hclBytes) !== text) {
          throw new Blocked({ file: to, line: 1 }, `this is not this version's module ${name}. Copy that over it.`);
        }
      }
    });
    return `./${posix.join(COPIES, name)}`;
  }

  files(): FileChange[] {
    const edited = [...this.editors].flatMap(([file, editor]): FileChange[] => {
      if (!editor.isEdited) return [];
      budget.left = Infinity;
      // The first block may be gone.
      const text = editor.original.startsWith('\n') ? editor.text() : editor.text().replace(/^\n+/, '');
      const after = formatted(text, editor.original);
      if (after === undefined) throw new Error('An edit does not parse.');
      return [{ file, before: editor.original, after }];
    });
    const copied = Array.from(this.copies, ([file, after]) => ({ file, after }));
    return [...edited, ...copied].sort((a, b) => (a.file < b.file ? -1 : 1));
  }
}
