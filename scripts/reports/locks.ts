import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REQUIRED } from './interface-report';

export type Lock = 'interface' | 'state';

export function lockPath(lock: Lock): string {
  return join(__dirname, '..', '..', 'locks', `${lock}.txt`);
}

export function lockedLines(lock: Lock): string[] {
  return existsSync(lockPath(lock)) ? readFileSync(lockPath(lock), 'utf8').trim().split(/\r?\n/) : [];
}

const subjectOf = (line: string): string => line.slice(0, line.indexOf(':'));

/**
 * How `now` breaks what `locked` promised. A line may never go. Under a subject that is locked already, the interface
 * may not gain anything required, and state may not gain anything at all: an upgrade alone must plan no change.
 */
export function breaks(lock: Lock, locked: string[], now: string[]): string[] {
  const [before, after, subjects] = [new Set(locked), new Set(now), new Set(locked.map(subjectOf))];
  const isForced = (line: string): boolean =>
    subjects.has(subjectOf(line)) && (lock === 'state' || line.endsWith(REQUIRED));
  return [
    ...locked.filter((line) => !after.has(line)).map((line) => `gone: ${line}`),
    ...now.filter((line) => !before.has(line) && isForced(line)).map((line) => `forced on users: ${line}`),
  ];
}
