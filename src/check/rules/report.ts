import type { Field, Resource } from '../model/resource';
import type { Place } from '../model/value';
import type { RuleId } from './catalog';

/** A resource without its values, which for a large state must be free to go. */
export interface Subject {
  readonly address: string;
  readonly at: Place;
  readonly callers: readonly Place[];
  /** The same for all instances of one block of source, through whichever module calls. */
  readonly block: string;
}

/** What a rule says about a place. No part of it may quote a value. */
export interface Observation {
  /** Absent when the rule could not judge. */
  readonly rule?: RuleId;
  /** The place, then each that encloses it. */
  readonly places: readonly Place[];
  readonly subject: Subject;
  readonly message: string;
}

/** Collects what the rules find in one unit. */
export class Report {
  readonly observations: Observation[] = [];
  /** Everything that a rule looked at. */
  readonly examined = new Map<string, Subject>();

  constructor(readonly strict: boolean) {}

  on({ address, at, declaration }: Omit<Resource, 'body'>): ResourceReport {
    const name = declaration ? declaration.address.split('.').slice(-2).join('.') : address;
    const block = `${name} ${at.line}:${at.file}`;
    const subject = { address, at, callers: declaration?.callers ?? [], block };
    this.examined.set(`${address} ${block}`, subject);
    return new ResourceReport(this.observations, subject);
  }
}

export class ResourceReport {
  constructor(
    private readonly observations: Observation[],
    private readonly subject: Subject,
  ) {}

  flag(rule: RuleId, where: Field | Place, message: string): void {
    const places = 'file' in where ? [where] : this.placesOf(where);
    this.observations.push({ rule, places, subject: this.subject, message });
  }

  unchecked(field: Field, message: string): void {
    this.observations.push({ places: this.placesOf(field), subject: this.subject, message });
  }

  /** Only lines within the resource's own block: a local may serve other resources, for which it is right. */
  private placesOf(field: Field | undefined): Place[] {
    if (!field) return [];
    const outer = this.placesOf(field.parent);
    return field.at && field.at.owner === this.subject.at.owner ? [field.at, ...outer] : outer;
  }
}

/** A name from the input in quotes, or `fallback` when it is unknown or might be a value in the wrong place. */
export function quoted(field: Field, fallback: string): string {
  const { text } = field;
  return text !== undefined && !field.value.marks.secrets && /^[\w.\\[\]/-]{1,120}$/.test(text)
    ? `"${text}"`
    : fallback;
}
