import { realpathSync } from 'node:fs';
import { relative, sep } from 'node:path';
import type { Catalog } from '../catalog/catalog';
import { Evaluator } from '../evaluate/expression';
import type { Run } from '../evaluate/run';
import type { Scope } from '../evaluate/scope';
import type { Flow } from '../flows/flow';
import { traceFlows } from '../flows/trace';
import type { Block, Expression } from '../hcl/ast';
import { type Module, ModuleLoader, SOURCE_FILE } from '../hcl/module';
import { InputError, budget } from '../limits';
import { textOf } from '../model/text';
import { walk } from '../readers/files';
import { SourceUnit } from '../readers/source';

/** The folder, beside the code that calls them, that holds copies of this package's modules. */
export const COPIES = 'cdktf-secrets';

/** A block of a module. */
export interface Located {
  readonly module: Module;
  readonly block: Block;
}

/** A module that no other calls. */
export interface Root {
  readonly module: Module;
  readonly unit: SourceUnit;
  readonly flows: readonly Flow[];
}

/** All modules under the paths. They are fixed together, because a module's callers must change with it. */
export class Project {
  readonly roots: Root[] = [];
  /** What could not be read. */
  readonly errors = new Set<InputError>();
  private readonly own = new Set<Module>();
  private readonly callees = new Map<Block, Module>();
  private readonly calls = new Map<Module, Located[]>();

  constructor(
    paths: readonly string[],
    readonly catalog: Catalog,
  ) {
    const loader = new ModuleLoader();
    const tops = paths.map((path) => realpathSync.native(path));
    const seen = new Set<string>();
    for (const { folder, files } of paths.flatMap((path) => [...walk(path, seen)])) {
      if (files instanceof InputError) this.errors.add(files.in({ file: folder, line: 1 }));
      else if (files.some((name) => SOURCE_FILE.test(name))) {
        const [module, real] = [loader.load(folder), realpathSync.native(folder)];
        // A link may lead out of the paths.
        if (module && tops.some((top) => relative(top, real).split(sep)[0] !== '..')) this.own.add(module);
      }
    }
    const units = [...this.own].map((module) => {
      budget.refill();
      const unit = new SourceUnit(module, loader, catalog);
      for (const inner of unit.modules) this.addCalls(inner, unit.root.run);
      return { module, unit };
    });
    for (const { module, unit } of units.filter((one) => !this.calls.has(one.module))) {
      budget.refill();
      this.roots.push({ module, unit, flows: traceFlows(unit) });
      for (const error of unit.errors) this.errors.add(error);
    }
  }

  callee(call: Block | undefined): Module | undefined {
    return call && this.callees.get(call);
  }

  callers(module: Module): readonly Located[] {
    return this.calls.get(module) ?? [];
  }

  rootsOf(module: Module): Root[] {
    return this.roots.filter(({ unit }) => unit.modules.includes(module));
  }

  /** Whether the module is the user's own, and lies under the paths. */
  owns(module: Module): boolean {
    return this.own.has(module);
  }

  /** The template file that a path names, as each root module reads it. None if any cannot. */
  templatesAt(module: Module, path: Expression): Expression[] {
    const found = this.rootsOf(module).flatMap(({ unit }) => {
      const scopes = (scope: Scope): Scope[] =>
        scope.module === module
          ? [scope]
          : (scope.module.byType.get('module') ?? []).flatMap((call) => scope.children(call).flatMap(scopes));
      return scopes(unit.root).map((scope) => {
        const name = textOf(new Evaluator(scope.run, scope).evaluate(path));
        const text = name && scope.run.text(name);
        return text ? scope.run.template(text) : undefined;
      });
    });
    return found.every((one) => one !== undefined) ? [...new Set(found)] : [];
  }

  private addCalls(module: Module, run: Run): void {
    for (const error of module.errors) this.errors.add(error);
    for (const block of module.byType.get('module') ?? []) {
      const callee = run.callees.get(block.at);
      if (!callee || this.callees.has(block)) continue;
      this.callees.set(block, callee);
      this.calls.set(callee, [...this.callers(callee), { module, block }]);
      if (relative(module.folder, callee.folder).startsWith(COPIES + sep)) this.own.delete(callee);
    }
  }
}
