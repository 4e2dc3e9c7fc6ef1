import { basename } from 'node:path';
import type { Catalog } from './catalog/catalog';
import { type Module, ModuleLoader } from './hcl/module';
import { InputError, budget } from './limits';
import type { Unit } from './model/resource';
import type { Place } from './model/value';
import { SourceUnit } from './readers/source';
import type { Results } from './results';
import { RULES, RULE_IDS } from './rules/catalog';
import { type Observation, Report, keyOf, mistakeOf } from './rules/report';

const NOT_LOADED = 'Terraform loads this file only when asked to, so the variables that it sets were taken as unknown.';

/** A mistake, with the module calls that lead to it from the `depth`th on. */
const chainOf = (observation: Observation, depth: number): string =>
  [mistakeOf(observation), ...observation.subject.callers.slice(depth).map(keyOf)].join(' ');

/** Runs the rules, and hands what they find to the results. */
export class Judge {
  readonly loader = new ModuleLoader();
  /** By folder, what is wrong with a module whatever its caller gives it. */
  private readonly mistakes = new Map<string, ReadonlySet<string>>();

  constructor(
    private readonly results: Results,
    readonly catalog: Catalog,
    private readonly strict: boolean,
  ) {}

  /** `file` is blamed for an error that names no other. Without it, errors are left to another run to report. */
  report(unit: Unit, file?: string): Report {
    const report = new Report();
    for (const id of RULE_IDS.filter((one) => this.strict || !RULES[one].isStrict)) {
      report.rule = id;
      try {
        RULES[id].check?.(unit, report);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        if (file !== undefined) this.results.addError(error, file);
      }
    }
    return report;
  }

  /** `names` are the files of the module that were asked for. Without them, all are. */
  module(root: Module, names?: ReadonlySet<string>): void {
    const own = [...root.suppressions.keys(), ...root.variableFiles.keys()];
    const unasked = new Set(own.filter((file) => names?.has(basename(file)) === false));
    const isAsked = ({ file }: Place): boolean => !unasked.has(file);
    const first = own.find((file) => !unasked.has(file)) ?? root.folder;
    const unit = this.unitOf(root);
    const report = this.report(unit, first);
    this.remember(root, report);

    const suppressions = new Map(unit.modules.flatMap((module) => [...module.suppressions]));
    this.results.addReport({
      report,
      root: root.folder,
      callees: unit.modules.slice(1).map(({ folder }) => folder),
      isAsked,
      suppressionsOf: (file) => suppressions.get(file),
      callerOf: (observation) => this.callerOf(observation, unit),
    });
    for (const [call, callee] of unit.root.run.callees) if (callee) this.results.addFollowed(call);
    for (const { at, labels } of unit.unfollowed.filter((call) => isAsked(call.at))) {
      const message = `module.${labels[0]}: its source is not on disk, so it was not read. \`terraform get\` downloads it.`;
      this.results.addUnchecked(at, message, true);
    }
    // An evaluation that stopped is always reported: it may have left a resource that was asked for unjudged.
    for (const error of unit.errors) this.results.addError(error, first);
    for (const error of unit.modules.flatMap((module) => module.errors)) {
      if (isAsked({ file: error.file ?? first, line: error.line })) this.results.addError(error, first);
    }
    for (const [file, variables] of root.variableFiles) {
      if (unasked.has(file)) continue;
      if (variables instanceof InputError)
        this.results.addUnchecked({ file, line: variables.line }, `This file ${variables.message}`);
      else if (!root.isLoaded(file)) this.results.addUnchecked({ file, line: 1 }, NOT_LOADED);
    }
    this.loader.trim();
  }

  private unitOf(root: Module): SourceUnit {
    budget.refill();
    return new SourceUnit(root, this.loader, this.catalog);
  }

  private remember({ folder }: Module, { observations }: Report): ReadonlySet<string> {
    const mistakes = new Set(
      observations.filter(({ rule }) => rule).map((one) => Buffer.from(chainOf(one, 0)).toString()),
    );
    this.mistakes.set(folder, mistakes);
    return mistakes;
  }

  /** A mistake belongs to the innermost of the user's modules that shows it when judged alone. */
  private callerOf(observation: Observation, unit: SourceUnit): Place | undefined {
    const { callers } = observation.subject;
    const depth = callers.findLastIndex((call, index) => {
      const callee = unit.root.run.callees.get(call);
      if (!callee || callee.downloaded) return false;
      if (!observation.rule) return true;
      const alone = this.mistakes.get(callee.folder) ?? this.remember(callee, this.report(this.unitOf(callee)));
      return alone.has(chainOf(observation, index + 1));
    });
    return callers[depth + 1];
  }
}
