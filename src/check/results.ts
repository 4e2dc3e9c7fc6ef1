import type { Baseline } from './baseline';
import type { WayOut } from './catalog/way-out';
import { type InputError, LimitError } from './limits';
import { describeSources } from './model/secrecy';
import type { Place } from './model/value';
import { RULES, type RuleId } from './rules/catalog';
import { type Observation, type Report, type Severity, type Storage, keyOf, mistakeOf } from './rules/report';
import type { Suppressions } from './suppressions';

export interface Unchecked {
  readonly file: string;
  readonly line: number;
  readonly message: string;
}

export interface Finding extends Unchecked {
  readonly rule: RuleId;
  readonly severity: Severity;
  /** Only findings about state have one. */
  readonly wayOut?: WayOut['kind'];
}

export interface SecretPlace {
  readonly file: string;
  readonly line: number;
  readonly address: string;
  readonly attribute: string;
  readonly wayOut: WayOut['kind'];
}

/** One secret with the places that keep it in state, which must change together. */
export interface Secret {
  readonly source: string;
  readonly canLeaveState: boolean;
  readonly places: readonly SecretPlace[];
}

export interface CheckResult {
  readonly findings: readonly Finding[];
  /** What no rule could judge. It has neither passed nor failed. */
  readonly unchecked: readonly Unchecked[];
  /** Without those whose findings the baseline accepts. */
  readonly secrets: readonly Secret[];
  readonly summary: {
    readonly files: number;
    /** Blocks and documents that were judged in full, with no finding. */
    readonly passed: number;
    readonly suppressed: number;
    /** Findings that the baseline accepts. */
    readonly accepted: number;
    readonly stored: number;
    readonly canLeaveState: number;
  };
}

export interface Gate {
  readonly strict?: boolean;
  /** A finding with no way out is only a warning. */
  readonly fixableOnly?: boolean;
  readonly baseline?: Baseline;
}

/** The report on one root module or file, with what is needed to place its observations. */
export interface Judged {
  readonly report: Report;
  /** The folder or file. */
  readonly root: string;
  /** The folders of the modules that it calls. */
  readonly callees?: readonly string[];
  /** Which files were asked for: their neighbours are read only to give them meaning. */
  isAsked(at: Place): boolean;
  suppressionsOf(file: string): Suppressions | undefined;
  /** The module call at which to report, unless the observation belongs where it was made. */
  callerOf?(observation: Observation): Place | undefined;
}

/** Where an entry comes from. A module is judged alone and with each caller's arguments, so much comes twice. */
interface Origin {
  readonly root: string;
  readonly block: string;
  readonly isCalled: boolean;
}

/** A string cut from a file's text keeps all of that text in memory. */
const detached = (text: string): string => Buffer.from(text).toString();

const inOrder = (a: Place, b: Place): number => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1);

/** Gathers the reports of all units. */
export class Results {
  readonly files = new Set<string>();
  private readonly findings = new Map<string, Origin & { finding: Finding; address?: string; attribute?: string }>();
  private readonly unchecked = new Map<string, Origin & { entry: Unchecked }>();
  private readonly secrets = new Map<
    string,
    { source: string; places: Map<string, Origin & { place: SecretPlace }> }
  >();
  private readonly suppressed = new Set<string>();
  private readonly examined = new Set<string>();
  /** Blocks and folders that were judged through a module call. */
  private readonly called = new Set<string>();

  constructor(private readonly gate: Gate) {}

  addError(error: InputError, file: string): void {
    const rule = error instanceof LimitError ? 'input-limit' : 'unreadable-input';
    const at = { file: error.file ?? file, line: error.line };
    const finding: Finding = { rule, severity: 'error', ...at, message: `This input ${error.message}` };
    this.findings.set(`${rule} ${keyOf(at)}`, { finding, root: '', block: '', isCalled: true });
  }

  /** The entry of a module call is dropped if some root module has that module on disk. */
  addUnchecked({ file, line }: Place, message: string, isCall = false): void {
    const entry = { file, line, message: detached(message) };
    this.unchecked.set(`${keyOf(entry)} ${entry.message}`, { entry, root: '', block: keyOf(entry), isCalled: !isCall });
  }

  addFollowed(call: Place): void {
    this.called.add(keyOf(call));
  }

  addReport(judged: Judged): void {
    const { report, isAsked, suppressionsOf, callees = [] } = judged;
    for (const folder of callees) this.called.add(folder);
    for (const { block, at, callers } of report.examined.values()) {
      if (!isAsked(callers[0] ?? at)) continue;
      this.examined.add(detached(block));
      if (callers.length > 0) this.called.add(detached(block));
    }
    for (const observation of report.observations) {
      const { rule, subject, places, storage } = observation;
      if (!isAsked(subject.callers[0] ?? subject.at)) continue;
      const caller = judged.callerOf?.(observation);
      const key = detached(`${mistakeOf(observation)} ${storage?.attribute} ${caller ? keyOf(caller) : ''}`);
      const covers = ({ file, line }: Place): boolean => suppressionsOf(file)?.covers(rule ?? '', line) === true;
      if ([...places, subject.at, ...subject.callers].some(covers)) this.suppressed.add(key);
      else this.add(observation, key, judged.root, caller);
    }
  }

  finish(): CheckResult {
    // What a module alone may store or leaves unknown is no news when its callers have been checked.
    const counts = ({ root, block, isCalled }: Origin): boolean =>
      isCalled || !(this.called.has(block) || (block.startsWith('output.') && this.called.has(root)));
    const open = [...this.unchecked.values()].filter(counts);
    const found = [...this.findings].filter(([, one]) => !RULES[one.finding.rule].dependsOnCaller || counts(one));
    found.sort(([, a], [, b]) => inOrder(a.finding, b.finding));
    const fresh = new Map(
      found.filter(
        ([, { finding, address, attribute }]) =>
          !address || !this.gate.baseline?.accepts({ ...finding, address, attribute }),
      ),
    );
    const secrets = [...this.secrets.values()].flatMap(({ source, places: all }) => {
      const kept = [...all].filter(([, origin]) => counts(origin));
      const places = kept.map(([, { place }]) => place).sort(inOrder);
      const secret = { source, canLeaveState: places.every(({ wayOut }) => wayOut !== 'none'), places };
      return kept.some(([key]) => this.findings.has(key))
        ? { secret, isFresh: kept.some(([key]) => fresh.has(key)) }
        : [];
    });
    const notPassed = new Set([...open, ...found.map(([, one]) => one)].map(({ block }) => block));
    return {
      findings: [...fresh.values()].map(({ finding }) => finding),
      unchecked: open.map(({ entry }) => entry).sort(inOrder),
      secrets: secrets.filter(({ isFresh }) => isFresh).map(({ secret }) => secret),
      summary: {
        files: this.files.size,
        passed: [...this.examined].filter((block) => !notPassed.has(block)).length,
        suppressed: this.suppressed.size,
        accepted: found.length - fresh.size,
        stored: secrets.length,
        canLeaveState: secrets.filter(({ secret }) => secret.canLeaveState).length,
      },
    };
  }

  private add(
    { rule, subject, places, message, storage }: Observation,
    key: string,
    root: string,
    caller?: Place,
  ): void {
    const [own = subject.at] = places;
    const { file, line } = caller ?? own;
    const address = caller ? `${subject.address} (${own.file}:${own.line})` : subject.address;
    const entry = { file, line, message: detached(`${address}: ${message}`) };
    const origin = { root, block: detached(subject.block), isCalled: subject.callers.length > 0 };
    const known = (rule ? this.findings : this.unchecked).get(key);
    if (storage) this.addPlace(storage, key, origin, { file, line, address: detached(subject.address) });
    if (known && (known.isCalled || !origin.isCalled)) return;
    if (!rule) return void this.unchecked.set(key, { entry, ...origin });
    const id = rule as RuleId;
    const finding = {
      rule: id,
      severity: this.severityOf(id, storage),
      ...entry,
      ...(storage && { wayOut: storage.wayOut }),
    };
    const attribute = storage && detached(storage.attribute.replace(/[.[].*/, ''));
    this.findings.set(key, { finding, ...origin, address: detached(subject.name), attribute });
  }

  private addPlace(
    { sources, attribute, wayOut }: Storage,
    key: string,
    origin: Origin,
    at: Place & { address: string },
  ): void {
    for (const source of sources) {
      const id = detached(`${origin.root} ${source.address}`);
      const secret = this.secrets.get(id) ?? { source: detached(describeSources([source])), places: new Map() };
      if (!secret.places.has(key))
        secret.places.set(key, { ...origin, place: { ...at, attribute: detached(attribute), wayOut } });
      this.secrets.set(id, secret);
    }
  }

  private severityOf(rule: RuleId, storage?: Storage): Severity {
    if (storage?.wayOut === 'none' && this.gate.fixableOnly) return 'warning';
    return storage && this.gate.strict ? 'error' : RULES[rule].severity;
  }
}
