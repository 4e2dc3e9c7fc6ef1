import type { WayOut } from '../catalog/way-out';
import type { Declared, Hop } from '../evaluate/run';
import type { Attribute, Block } from '../hcl/ast';
import type { Field, Resource } from '../model/resource';
import type { Source } from '../model/value';

/** A place that a secret reaches. A block with `count` or `for_each` has one for each instance. */
export interface Sink extends Declared {
  /** A root module's output has the type `output`, and the call of a module that was not read has `module`. */
  readonly resource: Resource;
  /** The block is given the secret, or its provider makes or reads it. */
  readonly role: 'argument' | 'computed';
  /** The keys that lead to the secret, without indexes. It goes on into maps, and into JSON or YAML text. */
  readonly path: readonly string[];
  readonly field: Field;
  /** The arguments on that path that hold the secret in the source, each with the nested blocks around it. */
  readonly written: readonly {
    readonly blocks: readonly Block[];
    readonly name: string;
    readonly attribute: Attribute;
  }[];
  /** Every secret in the field. Flows that share a sink must change together. */
  readonly sources: readonly Source[];
}

/** A place that keeps the secret in state. */
export interface StoringSink extends Sink {
  readonly wayOut: WayOut;
}

/** One secret, from where it is born to every place that it reaches. */
export interface Flow {
  readonly source: Source;
  /** The source's block. A file and a literal have none. */
  readonly declared?: Declared;
  readonly hops: readonly Hop[];
  /** With the source's own block, where that stores the secret. */
  readonly stored: readonly StoringSink[];
  /** Write-only arguments, and the arguments of providers and of ephemeral resources. */
  readonly unstored: readonly Sink[];
  /** Calls of modules that were not read. */
  readonly unread: readonly Sink[];
}

/** Whether every place that stores the secret has a way out, and no other may store it. */
export function canLeaveState({ stored, unread }: Flow): boolean {
  return unread.length === 0 && stored.every(({ wayOut }) => wayOut.kind !== 'none');
}
