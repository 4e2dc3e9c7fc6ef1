import type { WayOut } from '../catalog/way-out';
import type { Field, Resource, Unit } from '../model/resource';
import type { Place, Source } from '../model/value';

export type Severity = 'error' | 'warning' | 'note';

export interface Rule {
  readonly severity: Severity;
  readonly summary: string;
  /** It runs only with --strict. */
  readonly isStrict?: boolean;
  /** What it finds in a module alone is dropped if the module has callers, and none of them shows it. */
  readonly dependsOnCaller?: boolean;
  /** Absent where the readers report the rule. */
  readonly check?: (unit: Unit, report: Report) => void;
}

/** A resource without its values, which for a large state must be free to go. */
export interface Subject {
  readonly address: string;
  readonly at: Place;
  readonly callers: readonly Place[];
  /** The same for all instances of one block of source, through whichever module calls. */
  readonly name: string;
  /** The name with the place. */
  readonly block: string;
}

/** What a finding about state says beyond its message. */
export interface Storage {
  readonly attribute: string;
  readonly sources: readonly Source[];
  readonly wayOut: WayOut['kind'];
}

/** What a rule says about a place. No part of it may quote a value. */
export interface Observation {
  /** Absent when the rule could not judge. */
  readonly rule?: string;
  /** The place, then each that encloses it. */
  readonly places: readonly Place[];
  readonly subject: Subject;
  readonly message: string;
  readonly storage?: Storage;
}

export const keyOf = (at: Place): string => `${at.line}:${at.file}`;

/** The same for one mistake through each caller, although that changes the addresses in its message. */
export function mistakeOf({ rule, places, subject, message, storage }: Observation): string {
  const what =
    storage?.attribute.replace(/\..*/, '') ??
    message.replace(/ holds .*?, which/, '').replace(/module\.[\w-]+(\[.*?\])?\./g, '');
  return `${rule} ${keyOf(places[0] ?? subject.at)} ${subject.block} ${what}`;
}

/** Collects what the rules find in one unit. */
export class Report {
  readonly observations: Observation[] = [];
  /** Everything that a rule looked at. */
  readonly examined = new Map<object, Subject>();
  /** The ID of the rule that is running. */
  rule = '';

  on(resource: Omit<Resource, 'body'>): ResourceReport {
    let subject = this.examined.get(resource);
    if (!subject) {
      const { address, at, declaration } = resource;
      const name = declaration ? declaration.address.split('.').slice(-2).join('.') : address;
      subject = { address, at, callers: declaration?.callers ?? [], name, block: `${name} ${keyOf(at)}` };
      this.examined.set(resource, subject);
    }
    return new ResourceReport(this, subject);
  }
}

export class ResourceReport {
  constructor(
    private readonly report: Report,
    private readonly subject: Subject,
  ) {}

  flag(where: Field | Place, message: string, storage?: Storage): void {
    const places = 'file' in where ? [where] : this.placesOf(where);
    this.report.observations.push({ rule: this.report.rule, places, subject: this.subject, message, storage });
  }

  unchecked(field: Field, message: string, storage?: Storage): void {
    this.report.observations.push({ places: this.placesOf(field), subject: this.subject, message, storage });
  }

  /** Only lines within the resource's own block: a local may serve other resources, for which it is right. */
  private placesOf(field: Field | undefined): Place[] {
    if (!field) return [];
    const outer = this.placesOf(field.parent);
    return field.at && field.at.owner === this.subject.at.owner ? [field.at, ...outer] : outer;
  }
}
