import { realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { InputError, LIMITS, LimitError, assertSize, budget } from '../limits';
import { lazy } from '../model/lines';
import { listFolder, readText } from '../readers/files';
import { readJson } from '../readers/json';
import { Suppressions } from '../suppressions';
import type { Block, Body } from './ast';
import { readJsonSyntax } from './json-syntax';
import { parseHcl } from './file';

export const SOURCE_FILE = /^[^.].*\.(tf|tofu)(\.json)?$/s;
const OVERRIDE_FILE = /(^|_)override\.(tf|tofu)(\.json)?$/;
export const VARIABLES_FILE = /\.tfvars(\.json)?$/;
const AUTOMATIC_VARIABLES = /^(terraform|.*\.auto)\.tfvars(\.json)?$/;

const MAX_WEIGHT = 400_000;

/** As Terraform merges an override file: argument by argument, and nested blocks by their type. */
function overridden(base: Block, override: Block): Block {
  const kind = (block: Block): string | undefined => (block.type === 'dynamic' ? block.labels[0] : block.type);
  const body = (): Body => {
    const [old, next] = [base.body(), override.body()];
    const replaced = new Set([...next.blocks.map(kind), ...next.attributes.keys()]);
    return {
      attributes: new Map([...[...old.attributes].filter(([name]) => !replaced.has(name)), ...next.attributes]),
      blocks: [...old.blocks.filter((block) => !replaced.has(kind(block))), ...next.blocks],
    };
  };
  return { ...base, body };
}

/** `aws_x.a`, `data.aws_x.a`, `var.a`, `module.a`, `output.a`: the name that expressions use. */
export function addressOf(block: Block): string {
  const prefix = block.type === 'resource' ? [] : [block.type === 'variable' ? 'var' : block.type];
  return [...prefix, ...block.labels].join('.');
}

/** The source files of one folder. */
export class Module {
  readonly blocks = new Map<string, Block>();
  readonly locals = lazy(
    () => new Map((this.byType.get('locals') ?? []).flatMap((block) => [...block.body().attributes])),
  );
  /** Resources and data sources by type, and the other blocks under their keyword. */
  readonly byType = new Map<string, Block[]>();
  /** What each `.tfvars` file beside the module sets, or why that is not known: such files are often encrypted. */
  readonly variableFiles = new Map<string, Body | InputError>();
  /** Has an entry for each source file, also for one that does not parse. */
  readonly suppressions = new Map<string, Suppressions>();
  readonly errors: InputError[] = [];
  bytes = 0;
  /** As `bytes`, but no one file counts for much. */
  weight = 0;

  /** It is another project's code, which `terraform init` has put here. */
  readonly downloaded: boolean;

  constructor(readonly folder: string) {
    this.downloaded = /(^|[/\\])\.terraform[/\\]modules[/\\]/.test(folder);
  }

  /** Whether Terraform takes variables from the file without being asked to. */
  isLoaded(file: string): boolean {
    return AUTOMATIC_VARIABLES.test(basename(file)) && this.blocks.size > 0;
  }

  read(file: string, given?: string, isJson: boolean = file.endsWith('.json')): void {
    const isVariables = VARIABLES_FILE.test(file);
    if (!isVariables) this.suppressions.set(file, new Suppressions(''));
    // Each file has a budget of its own, also when it is read for another module's sake.
    const { left } = budget;
    try {
      const limit = isJson ? LIMITS.jsonBytes : LIMITS.hclBytes;
      const text = given ?? readText(file, limit);
      assertSize(text.length, limit);
      budget.refill();
      this.bytes += text.length;
      this.weight += Math.min(text.length, MAX_WEIGHT);
      if (!isVariables) this.suppressions.set(file, new Suppressions(text));
      const body = isJson
        ? readJsonSyntax(readJson(text, file), isVariables ? 'tfvars' : 'module')
        : parseHcl(text, file);
      if (isVariables) this.variableFiles.set(file, body);
      else for (const block of body.blocks) this.add(block, OVERRIDE_FILE.test(basename(file)));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (isVariables && !(error instanceof LimitError)) this.variableFiles.set(file, error);
      else this.errors.push(error.in({ file, line: error.line }));
    } finally {
      budget.left = left;
    }
  }

  private add(block: Block, isOverride: boolean): void {
    const address = addressOf(block);
    const type = block.labels.length === 2 ? address.slice(0, address.lastIndexOf('.')) : block.type;
    const peers = this.byType.get(type) ?? [];
    const base = isOverride && block.labels.length > 0 ? this.blocks.get(address) : undefined;
    const merged = base ? overridden(base, block) : block;
    if (base) peers[peers.indexOf(base)] = merged;
    else peers.push(merged);
    this.byType.set(type, peers);
    this.blocks.set(address, merged);
  }
}

/** Source kept parsed between root modules, so that a shared module is read once and memory stays level. */
const CACHED_BYTES = 4 * 1024 * 1024;

export class ModuleLoader {
  private readonly cache = new Map<string, Module>();

  /** `undefined` when there is no such folder. */
  load(folder: string): Module | undefined {
    let key: string, names: string[];
    try {
      key = realpathSync.native(folder);
      if (this.cache.has(key)) return this.cache.get(key);
      names = listFolder(folder).files;
    } catch {
      return undefined;
    }
    const module = new Module(folder);
    const files = names.filter((name) => SOURCE_FILE.test(name) || VARIABLES_FILE.test(name));
    files.sort((a, b) => Number(OVERRIDE_FILE.test(a)) - Number(OVERRIDE_FILE.test(b)));
    for (const name of files) module.read(join(folder, name));
    this.cache.set(key, module);
    return module;
  }

  /** Call between root modules only: within one, a module must stay the same object. */
  trim(): void {
    let bytes = 0;
    for (const [key, module] of [...this.cache].reverse()) {
      // Even an empty module has a cost, so that the cache cannot grow without end.
      bytes += module.bytes + 4096;
      if (bytes > CACHED_BYTES) this.cache.delete(key);
    }
  }
}
