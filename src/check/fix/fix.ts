import { statSync } from 'node:fs';
import { basename, dirname, normalize } from 'node:path';
import { Catalog } from '../catalog/catalog';
import { UsageError } from '../check';
import { canLeaveState } from '../flows/flow';
import { loadParser } from '../hcl/parser';
import { SOURCE_FILE, addressOf } from '../hcl/module';
import { InputError } from '../limits';
import { describeSources } from '../model/secrecy';
import type { Place } from '../model/value';
import { Blocked } from './blocked';
import { Changes } from './changes';
import { type Command, commandsFor } from './commands';
import { fixGroup } from './flows';
import { type Traced, groupsOf, trace } from './groups';
import { Origins } from './origins';
import { Project } from './project';
import { fixMistake, mistakesIn, movesRelease } from './rules';
import { type FileChange, writeAll } from './text/files';

export interface FixOptions {
  readonly write?: boolean;
}

/** What became of one flow, or of one finding of a rule. */
export interface Outcome {
  readonly subject: string;
  readonly at: Place;
  /** Absent for a finding of a rule. */
  readonly flow?: { readonly hasWayOut: boolean; readonly places: readonly string[] };
  /** Absent when it is fixed. */
  readonly blocked?: Blocked;
}

export interface FixResult {
  readonly isWritten: boolean;
  readonly files: readonly FileChange[];
  readonly outcomes: readonly Outcome[];
  readonly warnings: readonly string[];
  readonly notes: readonly string[];
  readonly commands: readonly Command[];
}

function folderAt(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`${path} does not exist.`);
  if (stats.isDirectory()) return normalize(path);
  // A flow leads through several files.
  if (SOURCE_FILE.test(basename(path))) return dirname(path);
  throw new UsageError(`${path} is not Terraform code. Give the folder of a module.`);
}

function subjectOf({ origin: { declared, source } }: Traced): string {
  return declared ? addressOf(declared.block) : describeSources([source]);
}

/** The flow's own obstacle, or else that of one that it must change with. */
function reasonFor(traced: Traced, group: readonly Traced[]): Blocked | undefined {
  const other = group.find(({ obstacles }) => obstacles.length > 0);
  const [[own], [theirs] = []] = [traced.obstacles, other?.obstacles];
  if (own || !other || !theirs) return own;
  return new Blocked(theirs.at, `it shares a destination with ${subjectOf(other)}, which must stay: ${theirs.message}`);
}

function plan(project: Project): Omit<FixResult, 'isWritten'> {
  const [origins, changes] = [new Origins(project), new Changes(project)];
  const traced = origins.all
    .filter(({ flows }) => flows.some(({ stored, unread }) => stored.length + unread.length > 0))
    .map((origin) => trace(origins, origin));
  const outcomes: Outcome[] = [];
  const releases = new Map<object, Blocked | undefined>();
  for (const group of groupsOf(origins, traced)) {
    const blocked = changes.attempt((own) => fixGroup(own, origins, group));
    for (const traced of group) {
      const { declared, at, flows, stored } = traced.origin;
      const places = [
        ...new Set(stored.filter(({ block }) => block !== declared?.block).map(({ block }) => addressOf(block))),
      ];
      outcomes.push({
        subject: subjectOf(traced),
        at,
        flow: { hasWayOut: flows.every(canLeaveState), places },
        blocked: blocked && (reasonFor(traced, group) ?? blocked),
      });
      if (!blocked) for (const { block } of traced.sinks) releases.set(block, undefined);
    }
  }
  for (const mistake of mistakesIn(project)) {
    const { rule, block } = mistake;
    const isDone = movesRelease(mistake) && releases.has(block);
    const blocked = isDone ? releases.get(block) : changes.attempt((own) => fixMistake(own, origins, mistake));
    if (movesRelease(mistake)) releases.set(block, blocked);
    outcomes.push({ subject: `${rule} in ${addressOf(block)}`, at: block.at, blocked });
  }
  return {
    files: changes.files(),
    outcomes,
    warnings: [...changes.warnings],
    notes: [...changes.notes],
    commands: commandsFor(changes),
  };
}

/** Rewrites the Terraform code in folders. It runs nothing, and writes only with `write`. */
export async function fix(paths: readonly string[], { write = false }: FixOptions = {}): Promise<FixResult> {
  const folders = [...new Set(paths.map(folderAt))];
  await loadParser();
  let result: Omit<FixResult, 'isWritten'>;
  try {
    const project = new Project(folders, new Catalog());
    // What cannot be read may use a secret too.
    for (const error of project.errors) throw error;
    if (project.roots.length === 0) throw new UsageError(`There is no Terraform code in ${folders.join(', ')}.`);
    result = plan(project);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new UsageError(
      `${error.file ? `${error.file}:${error.line}` : 'A file'} ${error.message} Nothing was changed.`,
    );
  }
  try {
    if (write) writeAll(result.files);
  } catch (error) {
    const { code, path = 'A file' } = error as NodeJS.ErrnoException;
    throw code ? new UsageError(`${path} cannot be written (${code}). Nothing was changed.`) : error;
  }
  return { ...result, isWritten: write };
}
