import type { Place } from '../model/value';

export type Path = readonly (string | number)[];

/** Parsed JSON or YAML. Lines are looked up on demand, since only findings need them. */
export interface DataDocument {
  readonly file: string;
  readonly data: unknown;
  /** The first comment in JSON, which has none by its own rules. */
  readonly comment?: Place;
  /** The line of the key or element at the path, or of the nearest one above it. */
  lineOf(path: Path): number;
}

class LazyPlace implements Place {
  constructor(
    private readonly document: DataDocument,
    private readonly path: Path,
    readonly owner: object,
  ) {}

  get file(): string {
    return this.document.file;
  }

  get line(): number {
    return this.document.lineOf(this.path);
  }
}

export function placeIn(document: DataDocument, path: Path, owner: object = document): Place {
  return new LazyPlace(document, path, owner);
}

export function isRecord(data: unknown): data is Readonly<Record<string, unknown>> {
  return typeof data === 'object' && data !== null && !Array.isArray(data);
}

/** What lies at the path, or `undefined` when the data has another shape. */
export function dig(data: unknown, ...path: Path): unknown {
  return path.reduce(
    (here, key) =>
      typeof here === 'object' && here !== null && Object.hasOwn(here, key)
        ? (here as Record<string | number, unknown>)[key]
        : undefined,
    data,
  );
}

export function arrayAt(data: unknown, ...path: Path): readonly unknown[] {
  const found = dig(data, ...path);
  return Array.isArray(found) ? found : [];
}

export function textAt(data: unknown, ...path: Path): string {
  const found = dig(data, ...path);
  return typeof found === 'string' ? found : '';
}
