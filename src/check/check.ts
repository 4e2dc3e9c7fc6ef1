import { statSync } from 'node:fs';
import { basename, dirname, join, normalize, resolve } from 'node:path';
import { Catalog } from './catalog/catalog';
import { Module, ModuleLoader, SOURCE_FILE } from './hcl/module';
import { loadParser } from './hcl/parser';
import { InputError, LIMITS } from './limits';
import type { Place } from './model/value';
import { DATA_FILE, formatOf, mayHoldSecrets, readDataFile } from './readers/data-file';
import { STANDARD_INPUT, readNamed, readText, walk } from './readers/files';
import { SourceUnit } from './readers/source';
import { type CheckResult, Results } from './results';
import { CHECKS } from './rules';
import { Report } from './rules/report';
import { Suppressions } from './suppressions';

export interface CheckOptions {
  readonly strict?: boolean;
  /** Gives the text of the path `-`. */
  readonly standardInput?: () => Promise<string>;
}

/** The command cannot run at all. */
export class UsageError extends Error {}

const NOTES = {
  template: 'This is a template. Check what it renders, as in `helm template CHART | cdktf-secrets check -`.',
  unrelated: 'This holds no Terraform, plan, state, Kubernetes Secret or Docker config.',
};

class Checker {
  readonly results: Results;
  private readonly loader = new ModuleLoader();
  private readonly seen = new Set<string>();

  constructor(private readonly strict: boolean) {
    this.results = new Results(strict);
  }

  async folder(root: string): Promise<void> {
    let isEmpty = true;
    for (const { folder, files } of walk(root, this.seen)) {
      if (files instanceof InputError) {
        this.results.addError(files, folder);
        continue;
      }
      const before = this.results.files.size;
      const sources = files.filter((name) => SOURCE_FILE.test(name));
      if (sources.length > 0) await this.sources(folder, sources);
      for (const name of files) {
        if (DATA_FILE.test(name) && !SOURCE_FILE.test(name)) await this.file(join(folder, name), false);
      }
      isEmpty &&= sources.length === 0 && this.results.files.size === before;
    }
    if (isEmpty && this.results.files.size === 0) this.results.addUnchecked({ file: root, line: 1 }, NOTES.unrelated);
  }

  async sources(folder: string, names: readonly string[]): Promise<void> {
    await loadParser();
    const module = this.loader.load(folder);
    if (!module) return this.results.addError(new InputError('cannot be read.'), folder);
    for (const name of names) this.results.files.add(join(module.folder, name));
    const asked = new Set(names);
    this.module(module, (at) => asked.has(basename(at.file)));
  }

  /** `named` files were asked for by name, so it is said when there is nothing in them. */
  async file(file: string, named: boolean, read?: () => Promise<string>): Promise<void> {
    if (this.results.files.has(file)) return;
    let text: string;
    try {
      text = read ? await read() : readText(file, LIMITS.jsonBytes);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (named || file.endsWith('.tfstate')) return this.results.addError(error, file);
      return this.results.addUnchecked({ file, line: 1 }, `This file ${error.message}`);
    }
    if (!named && !mayHoldSecrets(file, text)) return;
    this.results.files.add(file);
    if (text.trim() === '') return this.nothingIn(file, named);
    if (text.startsWith('PK\x03\x04')) {
      return this.results.addError(
        new InputError('is a saved plan. Check the output of `terraform show -json` on it.'),
        file,
      );
    }
    const format = formatOf(file, text);
    const suppressions = new Suppressions(text);
    for (const found of format === 'hcl' ? [format] : readDataFile(file, text, format)) {
      if (found === 'hcl' || found === 'terraform-json') {
        await loadParser();
        const module = new Module(dirname(file));
        module.read(file, text, found !== 'hcl');
        if (named) this.module(module, () => true);
      } else if (typeof found === 'string') {
        if (named || found === 'template') this.results.addUnchecked({ file, line: 1 }, NOTES[found]);
      } else if (found instanceof InputError) {
        this.results.addError(found, file);
      } else {
        const report = new Report(this.strict);
        for (const check of CHECKS) this.guarded(file, () => check(found, report));
        this.results.addReport(
          report,
          () => true,
          () => suppressions,
        );
      }
    }
  }

  private nothingIn(file: string, named: boolean): void {
    // The command that wrote it has most likely failed, and that must not look like a pass.
    if (file === STANDARD_INPUT) throw new UsageError('Standard input is empty.');
    if (named && !/\.ya?ml$/i.test(file)) this.results.addError(new InputError('is empty.'), file);
    else this.results.addUnchecked({ file, line: 1 }, NOTES.unrelated);
  }

  private guarded(file: string, action: () => void): void {
    try {
      action();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.results.addError(error, file);
    }
  }

  private module(root: Module, isAsked: (at: Place) => boolean): void {
    const unit = new SourceUnit(root, this.loader, new Catalog());
    const report = new Report(this.strict);
    const first = [...root.suppressions.keys()].find((file) => isAsked({ file, line: 1 })) ?? root.folder;
    for (const check of CHECKS) this.guarded(first, () => check(unit, report));

    const wanted = (at: Place): boolean => !root.suppressions.has(at.file) || isAsked(at);
    const suppressions = new Map(unit.modules.flatMap((module) => [...module.suppressions]));
    this.results.addReport(report, wanted, (file) => suppressions.get(file) ?? new Suppressions(''));
    // An evaluation that stopped is always reported: it may have left a resource that was asked for unjudged.
    for (const error of unit.errors) this.results.addError(error, first);
    for (const error of unit.modules.flatMap((module) => module.errors)) {
      if (wanted({ file: error.file ?? first, line: error.line })) this.results.addError(error, first);
    }
    for (const call of unit.unfollowed.filter(({ at }) => wanted(at))) {
      this.results.addUnchecked(
        call.at,
        `module.${call.labels[0]}: its source is not a local folder, so it was not read.`,
      );
    }
    this.loader.trim();
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new UsageError(code === 'ENOENT' ? `${path} does not exist.` : `${path} cannot be read (${code}).`);
  }
}

/** Checks files, folders and `-` for standard input. It reads, and never runs, what it is given. */
export async function check(paths: readonly string[], options: CheckOptions = {}): Promise<CheckResult> {
  const unique = new Map(paths.filter((path) => path !== '-').map((path) => [resolve(path), normalize(path)]));
  const folders = new Set([...unique.values()].filter(isFolder));
  const checker = new Checker(options.strict ?? false);
  const sources = new Map<string, Set<string>>();
  for (const path of unique.values()) {
    if (folders.has(path)) await checker.folder(path);
    else if (!SOURCE_FILE.test(basename(path))) await checker.file(path, true, () => readNamed(path));
    else sources.set(dirname(path), (sources.get(dirname(path)) ?? new Set<string>()).add(basename(path)));
  }
  for (const [folder, names] of sources) await checker.sources(folder, [...names]);
  if (paths.includes('-')) await checker.file(STANDARD_INPUT, true, options.standardInput);

  return checker.results.finish();
}
