import { attributesRead, mayDependOn } from '../evaluate/references';
import { ExhaustedError, Run } from '../evaluate/run';
import { type Instance, Scope } from '../evaluate/scope';
import type { Block, Expression } from '../hcl/ast';
import { type Module, type ModuleLoader, addressOf } from '../hcl/module';
import { InputError } from '../limits';
import { type Declaration, Field, type Resource, type Unit } from '../model/resource';
import type { Place } from '../model/value';

/** `secret`, `template.container.env`: the path of an `ignore_changes` entry without its indexes. */
function pathOf(entry: Expression): string {
  if (entry.kind === 'literal') return String(entry.value);
  if (entry.kind === 'variable') return entry.name;
  if (entry.kind !== 'traversal') return '';
  return [pathOf(entry.source), ...entry.steps.flatMap((step) => (step.kind === 'attribute' ? step.name : []))].join(
    '.',
  );
}

class SourceDeclaration implements Declaration {
  readonly address: string;
  readonly callers: readonly Place[];
  readonly optional: boolean;

  constructor(
    private readonly scope: Scope,
    private readonly block: Block,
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
  private readonly root: Scope;
  private readonly cache = new Map<string, Resource[]>();
  /** Each module that the root reaches, with the modules that call it. */
  private readonly callers = new Map<Module, Set<Module>>();
  private exhausted = false;

  constructor(
    module: Module,
    private readonly loader: ModuleLoader,
  ) {
    this.root = new Scope(new Run(module.folder, loader), module);
    this.callers.set(module, new Set());
    // A Map's iterator also visits the entries that are added on the way.
    for (const caller of this.callers.keys()) {
      for (const call of caller.byType.get('module') ?? []) {
        this.guarded(call.at, () => {
          const callee = loader.callee(caller, call);
          if (callee) this.callers.set(callee, (this.callers.get(callee) ?? new Set<Module>()).add(caller));
          else this.unfollowed.push(call);
        });
      }
    }
  }

  get modules(): Module[] {
    return [...this.callers.keys()];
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

  /** Keeps what is wrong with one block from stopping the others. */
  guarded(at: Place, action: () => void): void {
    if (this.exhausted) return;
    try {
      action();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.exhausted = error instanceof ExhaustedError;
      this.errors.push(error.in(at));
    }
  }

  private collect(scope: Scope, type: string, relevant: ReadonlySet<Module>, found: Resource[]): void {
    for (const block of scope.module.byType.get(type) ?? []) {
      this.guarded(block.at, () => {
        for (const instance of scope.instances(block)) {
          const value = instance.evaluator.block(block, true);
          // The rules will walk it.
          scope.run.spend(value.size >> 8);
          const declaration = new SourceDeclaration(scope, block, instance);
          const address = declaration.address + instance.suffix;
          found.push({ address, at: block.at, body: new Field(value, block.at), declaration });
        }
      });
    }
    for (const call of scope.module.byType.get('module') ?? []) {
      this.guarded(call.at, () => {
        const callee = this.loader.callee(scope.module, call);
        if (!callee || !relevant.has(callee)) return;
        for (const child of scope.children(call)) this.collect(child, type, relevant, found);
      });
    }
  }
}
