import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, SUBMODULES } from './stage';

/** The names that an entry point exports, such as `kubernetes`, or '' for the root. */
export function exportsOf(entry: string): string[] {
  const source = readFileSync(join(ROOT, 'src', entry, 'index.ts'), 'utf8');
  const lists = [...source.matchAll(/^export (?:type )?\{([^}]*)\}/gm)].map(([, list]) => list);
  return (lists.join().match(/\b[A-Z]\w*/g) ?? []).sort();
}

/** The entry point of each exported name. */
export function entryPoints(): Map<string, string> {
  return new Map(['', ...SUBMODULES].flatMap((entry) => exportsOf(entry).map((name) => [name, entry] as const)));
}
