import { statSync } from 'node:fs';
import { basename, dirname, join, normalize, resolve } from 'node:path';
import { Baseline } from './baseline';
import { Catalog } from './catalog/catalog';
import { type Schemas, readSchemas } from './catalog/schema';
import { Module, SOURCE_FILE, VARIABLES_FILE } from './hcl/module';
import { loadParser } from './hcl/parser';
import { Judge } from './judge';
import { InputError, LIMITS, LimitError, budget } from './limits';
import { DATA_FILE, NOTES, formatOf, mayHoldSecrets, noteOn, readDataFile } from './readers/data-file';
import { STANDARD_INPUT, limitOf, readNamed, readText, walk } from './readers/files';
import { readJson } from './readers/json';
import { type CheckResult, Results } from './results';
import { RULES, type RuleId } from './rules/catalog';
import { Suppressions } from './suppressions';

export interface CheckOptions {
  readonly strict?: boolean;
  /** A secret in state that has no way out is only a warning. */
  readonly fixableOnly?: boolean;
  /** Files with the output of `terraform providers schema -json`. */
  readonly schema?: readonly string[];
  /** The file of accepted findings. */
  readonly baseline?: string;
  readonly updateBaseline?: boolean;
  /** Gives the text of the path `-`. */
  readonly standardInput?: () => Promise<string>;
}

/** The command cannot run at all. */
export class UsageError extends Error {}

const isModuleFile = (name: string): boolean => SOURCE_FILE.test(name) || VARIABLES_FILE.test(name);

class Checker {
  private readonly seen = new Set<string>();

  constructor(
    private readonly results: Results,
    private readonly judge: Judge,
  ) {}

  async folder(root: string): Promise<void> {
    for (const { folder, files } of walk(root, this.seen)) {
      if (files instanceof InputError) {
        this.results.addError(files, folder);
        continue;
      }
      const sources = files.filter(isModuleFile);
      if (sources.length > 0) await this.sources(folder, sources);
      for (const name of files.filter((one) => !isModuleFile(one))) {
        const [file, note] = [join(folder, name), noteOn(name)];
        if (note) this.unread(file, note);
        else if (DATA_FILE.test(name)) await this.file(file, false);
      }
    }
    if (this.results.files.size === 0) this.results.addUnchecked({ file: root, line: 1 }, NOTES.unrelated);
  }

  async sources(folder: string, names: readonly string[]): Promise<void> {
    await loadParser();
    const module = this.judge.loader.load(folder);
    if (!module) return this.results.addError(new InputError('cannot be read.'), folder);
    for (const name of names) this.results.files.add(join(module.folder, name));
    // Variables show their effect in the module's other files.
    const isWhole = names.some((name) => module.isLoaded(join(module.folder, name)));
    this.judge.module(module, isWhole ? undefined : new Set(names));
  }

  /** `named` files were asked for by name, so it is said when there is nothing in them. */
  async file(file: string, named: boolean, read?: () => Promise<string>): Promise<void> {
    if (this.results.files.has(file)) return;
    let text: string;
    try {
      text = read ? await read() : readText(file, limitOf(file));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (named || error instanceof LimitError || file.includes('.tfstate')) return this.results.addError(error, file);
      return this.results.addUnchecked({ file, line: 1 }, `This file ${error.message}`);
    }
    if (!named && !mayHoldSecrets(file, text)) return;
    this.results.files.add(file);
    if (!/\S/.test(text)) return this.nothingIn(file, named);
    budget.refill();
    const format = formatOf(file, text);
    const suppressions = new Suppressions(text);
    for (const found of format === 'hcl' ? [format] : readDataFile(file, text, format, this.judge.catalog)) {
      if (found === 'hcl' || found === 'terraform-json') {
        if (named) await this.loose(file, text, found !== 'hcl');
        else this.results.addUnchecked({ file, line: 1 }, NOTES.misnamed);
      } else if (typeof found === 'string') {
        if (named || found === 'template') this.results.addUnchecked({ file, line: 1 }, NOTES[found]);
      } else if (found instanceof InputError) {
        this.results.addError(found, file);
      } else {
        const report = this.judge.report(found, file);
        this.results.addReport({ report, root: file, isAsked: () => true, suppressionsOf: () => suppressions });
      }
    }
  }

  /** Terraform in a file that belongs to no module. */
  private async loose(file: string, text: string, isJson: boolean): Promise<void> {
    await loadParser();
    const module = new Module(dirname(file));
    module.read(file, text, isJson);
    const isTerraform = [...module.blocks.values()].some(({ type }) =>
      /^(resource|data|ephemeral|module|output|variable)$/.test(type),
    );
    if (isTerraform || module.errors.length > 0) this.judge.module(module);
    else this.results.addUnchecked({ file, line: 1 }, noteOn(basename(file)) ?? NOTES.unrelated);
  }

  private unread(file: string, note: string): void {
    this.results.files.add(file);
    this.results.addUnchecked({ file, line: 1 }, note);
  }

  private nothingIn(file: string, named: boolean): void {
    // The command that wrote it has most likely failed, and that must not look like a pass.
    if (file === STANDARD_INPUT) throw new UsageError('Standard input is empty.');
    if (named && !/\.(ya?ml|hcl)$/i.test(file)) this.results.addError(new InputError('is empty.'), file);
    else this.results.addUnchecked({ file, line: 1 }, NOTES.unrelated);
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

/** Without the file of an option, the command cannot run. */
function withOption<T>(file: string, use: () => T): T {
  try {
    return use();
  } catch (error) {
    throw error instanceof InputError ? new UsageError(`${file} ${error.message}`) : error;
  }
}

function schemasIn(file: string): Schemas {
  const schemas = readSchemas(readJson(readText(file, LIMITS.jsonBytes), file).data);
  if (Object.keys(schemas).length > 0) return schemas;
  throw new InputError(
    'describes no provider. Give the output of `terraform providers schema -json`, after `terraform init`.',
  );
}

/** The built-in catalog, with the providers that the files describe. */
export function catalogWith(files: readonly string[] = []): Catalog {
  return new Catalog(...files.map((file) => withOption(file, () => schemasIn(file))));
}

/** Checks files, folders and `-` for standard input. It reads, and never runs, what it is given. */
export async function check(paths: readonly string[], options: CheckOptions = {}): Promise<CheckResult> {
  const { strict = false, baseline: accepted, updateBaseline } = options;
  if (updateBaseline && accepted === undefined) throw new UsageError('--update-baseline needs --baseline FILE.');
  const unique = new Map(paths.filter((path) => path !== '-').map((path) => [resolve(path), normalize(path)]));
  const folders = new Set([...unique.values()].filter(isFolder));
  const baseline =
    accepted === undefined ? undefined : withOption(accepted, () => new Baseline(accepted, updateBaseline));
  const results = new Results({ ...options, baseline });
  const checker = new Checker(results, new Judge(results, catalogWith(options.schema), strict));

  const sources = new Map<string, Set<string>>();
  for (const path of unique.values()) {
    if (folders.has(path)) await checker.folder(path);
    else if (!isModuleFile(basename(path))) await checker.file(path, true, () => readNamed(path));
    else sources.set(dirname(path), (sources.get(dirname(path)) ?? new Set<string>()).add(basename(path)));
  }
  for (const [folder, names] of sources) await checker.sources(folder, [...names]);
  if (paths.includes('-')) await checker.file(STANDARD_INPUT, true, options.standardInput);

  const result = results.finish();
  const hasRun = (rule: string): boolean => strict || !RULES[rule as RuleId]?.isStrict;
  if (accepted !== undefined && updateBaseline) withOption(accepted, () => baseline?.write(results.files, hasRun));
  return result;
}
