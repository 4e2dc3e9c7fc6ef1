// The secrets of a plan or state, and which places hold the same one.
import type { Catalog } from '../catalog/catalog';
import { type WayOut, argumentWayOut, blockWayOut } from '../catalog/way-out';
import { budget } from '../limits';
import { namesCredential, namesPublicValue } from '../model/names';
import { type Path, dig, isRecord } from '../readers/document';
import { type SecretPath, type Snapshot, UNKNOWN_VALUE, dotted, referencesOf, secretPaths } from './stored-paths';

export interface Stored {
  readonly snapshot: Snapshot;
  readonly attribute: string;
  readonly path: Path;
  /** The address of the block in which the secret is born, as far as can be told. */
  readonly origin: string;
  readonly isKnown: boolean;
  readonly wayOut: WayOut;
}

/** Shorter text turns up by chance in values that have nothing to do with the secret. */
const MIN_COPY_LENGTH = 8;

const WORK_PER_FINDING = 10;

/** What the Helm provider stores in place of a value that it masks. */
const MASK = '(sensitive value)';

/** A revision keeps the mark of the value that it was made from. */
const REVISION = /^([0-9a-f]{32,}|\d+|\d{4}-\d\d-\d\dT[\d:]+Z)$/;

/** Visits the non-empty strings below `data`, except under keys that name something public. `path` is reused. */
function eachText(
  data: unknown,
  path: (string | number)[],
  visit: (text: string | undefined, path: Path) => void,
): void {
  if (data === UNKNOWN_VALUE) return visit(undefined, path);
  if (typeof data === 'string') return data === '' || data === MASK ? undefined : visit(data, path);
  const below = (key: string | number, inner: unknown): void => {
    path.push(key);
    eachText(inner, path, visit);
    path.pop();
  };
  if (Array.isArray(data)) data.forEach((item, index) => below(index, item));
  else if (isRecord(data)) for (const key in data) if (data[key] && !namesPublicValue(key)) below(key, data[key]);
}

function parsed(text: string): unknown {
  try {
    return text.startsWith('{') ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

function print(path: Path): string {
  const step = (key: string | number): string =>
    typeof key === 'number' ? `[${key}]` : /^[A-Za-z_][\w-]*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
  return path.map(step).join('').replace(/^\./, '');
}

function wayOutOf(catalog: Catalog, { type }: Snapshot, { path, isComputed }: SecretPath): WayOut {
  const unconstrained = (): string => '';
  if (isComputed || type === 'variable') return blockWayOut(catalog, type, unconstrained);
  return argumentWayOut(catalog, type, dotted(path), unconstrained);
}

/** Finds the attributes that are secret by their schema, marks or content, then unmarked copies of their values. */
export function storedSecrets(catalog: Catalog, snapshots: readonly Snapshot[]): Stored[] {
  const found = new Map<string, Omit<Stored, 'origin'> & { texts: string[] }>();
  /** By a secret's text, the block that holds it. */
  const holders = new Map<string, string>();
  const makers = new Set<string>();
  const keyOf = (snapshot: Snapshot, path: Path): string => `${snapshot.address} ${print(path)}`;
  const add = (snapshot: Snapshot, place: SecretPath, text: string | undefined): void => {
    const { path } = place;
    const outer = path.map((_, index) => found.get(keyOf(snapshot, path.slice(0, index + 1)))).find(Boolean);
    const texts = outer?.texts ?? [];
    if (text !== undefined) texts.push(text);
    if (outer) return;
    budget.spend(WORK_PER_FINDING);
    const wayOut = wayOutOf(catalog, snapshot, place);
    found.set(keyOf(snapshot, path), {
      snapshot,
      attribute: print(path),
      path,
      texts,
      isKnown: text !== undefined,
      wayOut,
    });
  };

  for (const snapshot of snapshots) {
    for (const place of secretPaths(catalog, snapshot).sort((a, b) => a.path.length - b.path.length)) {
      eachText(dig(snapshot.values, ...place.path), [...place.path], (text, at) => {
        if (snapshot.type === 'terraform_data' && !at.includes('sensitive_output') && REVISION.test(text ?? '')) return;
        add(snapshot, place, text);
        const isBorn = place.isComputed || snapshot.type === 'variable';
        if (isBorn) makers.add(snapshot.address);
        // Much else is kept beside a password, and is rightly repeated in plain attributes.
        const isItself = (place.isItself && at.length === place.path.length) || namesCredential(String(at.at(-1)));
        if (isItself && text && text.length >= MIN_COPY_LENGTH && (isBorn || !holders.has(text)))
          holders.set(text, snapshot.address);
      });
    }
  }
  for (const snapshot of holders.size > 0 ? snapshots : []) {
    eachText(snapshot.values, [], (text = '', path) => {
      let copy = holders.has(text) ? text : undefined;
      // The release's merged values, as JSON: this is where a masking failure shows.
      if (snapshot.type === 'helm_release' && path[0] === 'metadata') {
        eachText(parsed(text), [], (inner = '') => (copy ??= holders.has(inner) ? inner : undefined));
      }
      if (copy !== undefined) add(snapshot, { path: [...path] }, copy);
    });
  }
  return [...found.values()].map(({ texts, ...stored }) => {
    const { snapshot, path } = stored;
    const module = /^(module\.[\w-]+(\[.*?\])?\.)*/.exec(snapshot.address)?.[0] ?? '';
    const referred = referencesOf(snapshot, path)
      .map((one) => module + one.replace(/(?<!^var)\.\w+$/, ''))
      .find((one) => makers.has(one));
    const held = makers.has(snapshot.address) ? undefined : texts.map((text) => holders.get(text)).find(Boolean);
    return { ...stored, origin: held ?? referred ?? snapshot.address };
  });
}
