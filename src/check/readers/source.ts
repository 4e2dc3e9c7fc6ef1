import type { Catalog } from '../catalog/catalog';
import { Evaluator } from '../evaluate/expression';
import { attributesRead, mayDependOn } from '../evaluate/references';
import { ExhaustedError, Run } from '../evaluate/run';
import { type Instance, Scope } from '../evaluate/scope';
import type { Block, Expression } from '../hcl/ast';
import { type Module, type ModuleLoader, addressOf } from '../hcl/module';
import { InputError, budget } from '../limits';
import { type Declaration, Field, type Resource, type Unit } from '../model/resource';
import { lazy } from '../model/lines';
import { type Place, type Source, UNKNOWN } from '../model/value';

/** `secret`, `template.container.env`: the path of an `ignore_changes` entry without its indexes. */
function pathOf(entry: Expression): string {
  if (entry.kind === 'literal') return String(entry.value);
  if (entry.kind === 'variable') return entry.name;
  if (entry.kind !== 'traversal') return '';
  return [pathOf(entry.source), ...entry.steps.flatMap((step) => (step.kind === 'attribute' ? step.name : []))].join(
    '.',
  );
}

export class SourceDeclaration implements Declaration {
  readonly address: string;
  readonly callers: readonly Place[];
  readonly optional: boolean;

  constructor(
    readonly scope: Scope,
    readonly block: Block,
    instance: Instance,
  ) {
    this.address = scope.prefix + addressOf(block);
    this.callers = scope.calls.map((call) => call.block.at);
    this.optional = instance.optional || scope.calls.some((call) => call.optional);
  }

  ignoresChanges(attribute: string): boolean {
    const lifecycle = this.block.body().blocks.find((block) => block.type === 'lifecycle');
    const ignored = lifecycle?.body().attributes.get('ignore_changes')?.expression();
    const paths = (ignored?.kind === 'tuple' ? ignored.items : ignored ? [ignored] : []).map(pathOf);
    return paths.some((path) => path === 'all' || `${attribute}.`.startsWith(`${path}.`));
  }

  mayFollow(other: Declaration): boolean {
    if (!(other instanceof SourceDeclaration)) return true;
    const [from, to] = [this, other].map(({ scope, block }) => ({ scope, address: addressOf(block) }));
    return !from || !to || mayDependOn(from, to);
  }

  onlyRead(attributes: readonly string[]): boolean {
    const read = attributesRead(this.scope.module, addressOf(this.block));
    return [...read].every((name) => name !== undefined && attributes.includes(name));
  }
}

/** A root module with the local modules it calls. Only the resource types that a rule asks for are evaluated. */
export class SourceUnit implements Unit {
  readonly origin = 'source';
  readonly errors: InputError[] = [];
  /** The `module` blocks whose source is not a folder on disk. */
  readonly unfollowed: Block[] = [];
  readonly root: Scope;
  private readonly cache = new Map<string, Resource[]>();
  /** Each module that the root reaches, with the modules that call it. */
  private readonly callers = new Map<Module, Set<Module>>();
  private readonly settings = lazy(() => {
    const evaluator = new Evaluator(this.root.run, { resolve: () => ({ value: UNKNOWN, used: 0 }) });
    return this.modules
      .flatMap((module) => module.byType.get('terraform') ?? [])
      .map((block) => new Field(evaluator.block(block)));
  });
  private exhausted = false;

  constructor(
    module: Module,
    loader: ModuleLoader,
    readonly catalog: Catalog,
  ) {
    this.root = new Scope(new Run(module.folder, loader, catalog), module);
    this.callers.set(module, new Set());
    // A Map's iterator also visits the entries that are added on the way.
    for (const caller of this.callers.keys()) {
      for (const call of caller.byType.get('module') ?? []) {
        this.guarded(call.at, () => {
          const callee = this.root.run.callee(caller, call);
          if (callee) this.callers.set(callee, (this.callers.get(callee) ?? new Set<Module>()).add(caller));
          else this.unfollowed.push(call);
        });
      }
    }
  }

  get modules(): Module[] {
    return [...this.callers.keys()];
  }

  get types(): string[] {
    const isResource = ({ type }: Block): boolean => type === 'resource' || type === 'data' || type === 'ephemeral';
    const all = this.modules.flatMap(({ byType }) => [...byType].filter(([, [block]]) => block && isResource(block)));
    return [...new Set(all.map(([type]) => type))];
  }

  resources(...types: string[]): Resource[] {
    return types.flatMap((type) => {
      let found = this.cache.get(type);
      if (!found) {
        const relevant = new Set(this.modules.filter((module) => module.byType.has(type)));
        for (const module of relevant) this.callers.get(module)?.forEach((caller) => relevant.add(caller));
        this.cache.set(type, (found = []));
        if (relevant.size > 0) this.collect(this.root, type, relevant, found);
      }
      return found;
    });
  }

  /** The outputs that state keeps: those of the root module, unless they are ephemeral. */
  outputs(): Resource[] {
    const found: Resource[] = [];
    this.collect(this.root, 'output', new Set(), found);
    return found;
  }

  /** The calls of modules that are not on disk, with their arguments. */
  unreadCalls(): Resource[] {
    if (this.unfollowed.length === 0) return [];
    const found: Resource[] = [];
    this.collect(this.root, 'module', new Set(this.modules), found, (block) => this.unfollowed.includes(block));
    return found;
  }

  /** A variable that defaults to null, in a module that configures no provider or backend and so is made to be called. */
  isOptionalInput({ address }: Source): boolean {
    const { blocks, byType, variableFiles } = this.root.module;
    const preset = blocks.get(address)?.body().attributes.get('default')?.expression();
    const hasBackend = byType
      .get('terraform')
      ?.some((block) => block.body().blocks.some(({ type }) => type === 'backend' || type === 'cloud'));
    return (
      preset?.kind === 'literal' &&
      preset.value === null &&
      !byType.has('provider') &&
      !hasBackend &&
      variableFiles.size === 0
    );
  }

  /** What all modules together require of a provider's version, or of that of `terraform` itself. */
  constraintsOn(provider: string): string {
    if (provider === 'terraform')
      return this.settings()
        .flatMap((block) => block.get('required_version').text ?? [])
        .join(',');
    return this.settings()
      .flatMap((block) => block.blocks('required_providers'))
      .flatMap((required) => required.get(provider).text ?? required.get(provider, 'version').text ?? [])
      .join(',');
  }

  /** Keeps what is wrong with one block from stopping the others. */
  guarded(at: Place, action: () => void): void {
    if (this.exhausted) return;
    try {
      action();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.exhausted = error instanceof ExhaustedError || budget.left < 0;
      this.errors.push(error.in(at));
    }
  }

  private collect(
    scope: Scope,
    type: string,
    relevant: ReadonlySet<Module>,
    found: Resource[],
    wanted?: (block: Block) => boolean,
  ): void {
    for (const block of scope.module.byType.get(type) ?? []) {
      if (wanted?.(block) === false) continue;
      this.guarded(block.at, () => {
        for (const instance of scope.instances(block)) {
          const value = instance.evaluator.block(block, true);
          // The rules will walk it.
          scope.run.spend(value.size >> 8);
          const declaration = new SourceDeclaration(scope, block, instance);
          const address = declaration.address + instance.suffix;
          found.push({ type, address, at: block.at, body: new Field(value, block.at), declaration });
        }
      });
    }
    for (const call of scope.module.byType.get('module') ?? []) {
      this.guarded(call.at, () => {
        const callee = scope.run.callee(scope.module, call);
        if (!callee || !relevant.has(callee)) return;
        for (const child of scope.children(call)) this.collect(child, type, relevant, found, wanted);
      });
    }
  }
}
