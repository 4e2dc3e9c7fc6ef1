import type { WayOut } from '../catalog/way-out';
import { candidates, textOf } from './text';
import { type Entry, type Place, type Source, type Value, NULL, derivedFrom, entriesOf, isNull } from './value';

/** A value inside a resource, with the way to it, so that a finding can name its line. */
export class Field {
  constructor(
    readonly value: Value,
    readonly at?: Place,
    readonly parent?: Field,
  ) {}

  /** The field of that name: null when it is certainly absent, unknown when it may be there. */
  get(...path: string[]): Field {
    const [name, ...rest] = path;
    if (name === undefined) return this;
    const { value } = this;
    const entry = value.kind === 'object' ? value.fields.get(name) : undefined;
    if (entry) return this.child(entry).get(...rest);
    const possible = value.kind === 'object' ? candidates(value, name) : value.kind === 'unknown' ? [value] : [];
    return this.with(possible.length > 0 ? derivedFrom(possible) : NULL).get(...rest);
  }

  /** As `get`, for readers that take a key in any case, as Go's JSON decoder and Azure do. */
  getAnyCase(...path: string[]): Field {
    return path.reduce((field: Field, name) => {
      const names = field.value.kind === 'object' ? [...field.value.fields.keys()] : [];
      return field.get(names.findLast((key) => key.toLowerCase() === name.toLowerCase()) ?? name);
    }, this);
  }

  /** The elements that a list or nested block may have. JSON syntax writes a single block as an object. */
  items(): Field[] {
    const { value } = this;
    if (value.kind !== 'list') return isNull(value) ? [] : [this];
    return value.items.map((item) => new Field(item, item.kind === 'object' ? item.at : undefined, this));
  }

  /** The elements of the nested blocks or lists along a path. */
  blocks(...path: string[]): Field[] {
    return path.reduce((fields: Field[], name) => fields.flatMap((field) => field.getAnyCase(name).items()), [this]);
  }

  entries(): { key: Value; field: Field }[] {
    if (this.value.kind !== 'object') return [];
    return entriesOf(this.value).map((entry) => ({ key: entry.key, field: this.child(entry) }));
  }

  /** Every object at or below this field. */
  objects(): Field[] {
    if (this.value.kind === 'list') return this.items().flatMap((item) => item.objects());
    if (this.value.kind !== 'object') return [];
    return [this, ...this.entries().flatMap(({ field }) => field.objects())];
  }

  /** Another value at the same place, such as this one decoded. */
  with(value: Value): Field {
    return new Field(value, undefined, this);
  }

  get text(): string | undefined {
    return textOf(this.value);
  }

  get absent(): boolean {
    return isNull(this.value);
  }

  private child(entry: Entry): Field {
    return new Field(entry.value, entry.at, this);
  }
}

/** One instance of a resource or data source, or one document, whichever reader it came from. */
export interface Resource {
  readonly type: string;
  readonly address: string;
  readonly at: Place;
  readonly body: Field;
  /** Only source files have one. */
  readonly declaration?: Declaration;
  /** Only a resource that a plan updates has one. */
  readonly before?: Field;
}

/** What source files tell about a resource beyond its values. */
export interface Declaration {
  /** The address without this resource's own instance key, as a `Reference` has it. */
  readonly address: string;
  /** The module calls that lead here, outermost first. */
  readonly callers: readonly Place[];
  /** Whether `count` or `for_each`, here or on a caller, may leave the resource out. */
  readonly optional: boolean;
  ignoresChanges(attribute: string): boolean;
  /** False only when it is certain that nothing orders this resource after the other. */
  mayFollow(other: Declaration): boolean;
  /** Whether the code reads none of this resource's attributes but these. */
  onlyRead(attributes: readonly string[]): boolean;
}

/** A secret value that a plan or state holds. */
export interface StoredSecret {
  readonly resource: Omit<Resource, 'body'>;
  readonly attribute: string;
  readonly at: Place;
  readonly source: Source;
  /** False when the value is known only after apply. */
  readonly isKnown: boolean;
  readonly wayOut: WayOut;
}

/** Pseudo-types for the documents that are not Terraform. */
export const SECRET_MANIFEST = 'Secret';
export const DOCKER_CONFIG = 'config.json';

/** What a reader gives the rules: a root module with the modules it calls, or one file. */
export interface Unit {
  readonly origin: 'source' | 'plan' | 'state' | 'document';
  /** A data source's type starts with `data.`. */
  resources(...types: string[]): Resource[];
  readonly stored?: readonly StoredSecret[];
  /** The first comment of a JSON document. */
  readonly comment?: Place;
}

/** A list that several rules need of a unit, made once. If that fails, only the first rule sees the error. */
export function perUnit<T>(make: (unit: Unit) => Iterable<T>): (unit: Unit) => readonly T[] {
  const lists = new WeakMap<Unit, T[]>();
  return (unit) => {
    let items = lists.get(unit);
    if (!items) {
      lists.set(unit, (items = []));
      for (const item of make(unit)) items.push(item);
    }
    return items;
  };
}
