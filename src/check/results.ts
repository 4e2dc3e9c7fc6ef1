import { type InputError, LimitError } from './limits';
import type { Place } from './model/value';
import { RULES, type RuleId, type Severity } from './rules/catalog';
import type { Observation, Report } from './rules/report';
import type { Suppressions } from './suppressions';

export interface Unchecked {
  readonly file: string;
  readonly line: number;
  readonly message: string;
}

export interface Finding extends Unchecked {
  readonly rule: RuleId;
  readonly severity: Severity;
}

export interface CheckResult {
  readonly findings: readonly Finding[];
  /** What no rule could judge. It has neither passed nor failed. */
  readonly unchecked: readonly Unchecked[];
  readonly summary: {
    readonly files: number;
    /** Blocks and documents that were judged in full, with no finding. */
    readonly passed: number;
    readonly suppressed: number;
  };
}

const keyOf = (at: Place): string => `${at.line}:${at.file}`;

/** A string cut from a file's text keeps all of that text in memory. */
const detached = (text: string): string => Buffer.from(text).toString();

/** Gathers the reports of all units. A module is judged alone and with each caller's arguments, so much comes twice. */
export class Results {
  readonly files = new Set<string>();
  private readonly findings = new Map<string, Finding>();
  private readonly unchecked = new Map<string, { entry: Unchecked; block: string; isCalled: boolean }>();
  private readonly suppressed = new Set<string>();
  private readonly examined = new Set<string>();
  private readonly failed = new Set<string>();
  private readonly called = new Set<string>();

  constructor(private readonly strict: boolean) {}

  addError(error: InputError, file: string): void {
    const rule = error instanceof LimitError ? 'input-limit' : 'unreadable-input';
    const at = { file: error.file ?? file, line: error.line };
    this.findings.set(`${rule} ${keyOf(at)}`, {
      rule,
      severity: 'error',
      ...at,
      message: `This input ${error.message}`,
    });
  }

  addUnchecked(at: Place, message: string): void {
    const entry = { file: at.file, line: at.line, message: detached(message) };
    this.unchecked.set(`${keyOf(at)} ${entry.message}`, { entry, block: '', isCalled: true });
  }

  /** `wanted` says which files were asked for: their neighbours are read only to give them meaning. */
  addReport(report: Report, wanted: (at: Place) => boolean, suppressionsOf: (file: string) => Suppressions): void {
    for (const { block, at, callers } of report.examined.values()) {
      if (!wanted(callers[0] ?? at)) continue;
      this.examined.add(detached(block));
      if (callers.length > 0) this.called.add(detached(block));
    }
    for (const observation of report.observations) {
      const { rule, subject } = observation;
      const [at = subject.at] = observation.places;
      if (!wanted(subject.callers[0] ?? subject.at)) continue;
      // The same mistake reads differently through each caller, which changes the addresses in its message.
      const mistake = observation.message.replace(/ holds [^,]*/, '').replace(/module\.[\w-]+(\[.*?\])?\./g, '');
      const key = detached(`${rule} ${keyOf(at)} ${subject.block} ${mistake}`);
      const places = [...observation.places, subject.at, ...subject.callers];
      if (rule && places.some((place) => suppressionsOf(place.file).covers(rule, place.line))) this.suppressed.add(key);
      else this.add(observation, at, key);
    }
  }

  finish(): CheckResult {
    // What a module alone leaves unknown is no news when its callers have been checked.
    const open = [...this.unchecked.values()].filter(({ block, isCalled }) => isCalled || !this.called.has(block));
    const unjudged = new Set(open.map(({ block }) => block));
    const passed = [...this.examined].filter((block) => !this.failed.has(block) && !unjudged.has(block)).length;
    const inOrder = (a: Unchecked, b: Unchecked): number =>
      a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1;
    return {
      findings: [...this.findings.values()].sort(inOrder),
      unchecked: open.map(({ entry }) => entry).sort(inOrder),
      summary: { files: this.files.size, passed, suppressed: this.suppressed.size },
    };
  }

  private add({ rule, subject, message }: Observation, at: Place, key: string): void {
    const entry = { file: at.file, line: at.line, message: detached(`${subject.address}: ${message}`) };
    const [block, isCalled] = [detached(subject.block), subject.callers.length > 0];
    if (!rule) {
      if (isCalled || !this.unchecked.has(key)) this.unchecked.set(key, { entry, block, isCalled });
    } else if (!this.findings.has(key)) {
      const severity = rule === 'secret-in-state' && this.strict ? 'error' : RULES[rule].severity;
      this.findings.set(key, { rule, severity, ...entry });
      this.failed.add(block);
    }
  }
}
