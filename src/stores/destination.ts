import type { Blocks } from '../terraform/blocks';
import type { Body, Check } from '../terraform/body';
import type { Expr, Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import type { SourceCheck } from '../core/source';
import type { Entry } from './store';

/** The names of the resources that every write has. */
export const ENTRY = 'entry';
export const ATTEMPT = 'attempt';
export const WRITTEN = 'written';

export interface WriteBlocks extends Blocks {
  /** Evaluates `term` once. A `data` block is not put off by a resource that it refers to only through a local. */
  local(name: string, term: Term, comment?: string): Expr;
}

/** A place that a store's provider can write to. */
export interface Destination {
  readonly entry: Entry;
  /** What is sent with the value, and only with it. */
  readonly settings: readonly Term[];
  /** Set where an entry is a map: `option` names the field for a single value, and `field` is what the user gave. */
  readonly holdsFields?: { readonly option: string; readonly field?: Expr; readonly keyRule: Rule };
  /** Why an entry that exists cannot be taken over, and what to do. */
  readonly noOverwrite?: string;
  /** What the store demands of a value. What is no secret is text that the user wrote. */
  checks?(value: Expr, isSecret: boolean): SourceCheck[];
  write(blocks: WriteBlocks, write: Write): Stored;
  /** Missing where the provider has no ephemeral read. */
  readonly read?: Reader;
  /** Gives the single value as plain text, which is then in state. */
  readPlain?(blocks: Blocks, locator: Expr, dependsOn: Expr[]): Expr;
}

/** Each method gives the entry's text, ephemeral. That is JSON for a destination that `holdsFields`. */
export interface Reader {
  /** After a write. */
  written(blocks: Blocks, locator: Expr): Expr;
  /** Before a write. It fails where there is no entry. */
  live(blocks: Blocks): Expr;
}

/** A place in which each key of a map is an entry of its own. */
export interface Folder {
  readonly keyRule: Rule;
  at(key: Expr): Destination;
}

/** What a store's recipe is asked to write. */
export interface Write {
  /** Starts each message. */
  readonly prefix: string;
  /** Ephemeral. An object for a destination that `holdsFields`, else text. */
  readonly value: Expr;
  /** Changes exactly when the value is to be sent. */
  readonly revision: Term;
  /** The record of this write. Each resource depends on it. */
  readonly attempt: Expr;
  /** Whether this plan begins the write. */
  readonly begins: () => Expr;
  readonly overwrite: Expr;
  /** For the `lifecycle` of each resource whose deletion removes the value. */
  readonly protection: Body;
  /** Preconditions of each resource that sends the value. */
  readonly guards: readonly Check[];
  /** Set for a generated value, of which the store has the only copy. */
  readonly generation?: Generation;
}

export interface Generation {
  /** What this write leaves beside the value. See marks.ts. */
  readonly mark: Expr;
  /** Whether the write keeps a live value. */
  readonly adopting: Term;
  /** Whether that value is the entry's own, so that the entry exists. */
  readonly takesOver: Term;
  /** Holds unless one of `marks` shows a write that the state does not know. */
  knows(marks: Term): Check;
  /** `Write.value`, but with the generated values that `text` holds. */
  kept(text: Expr): Expr;
}

/** What a store's recipe has written. */
export interface Stored {
  /** The resource that sends the value, which is named `ENTRY`. */
  readonly resource: Expr;
  /** Unknown in a plan that creates `resource`, and in no other. */
  readonly created: Expr;
  /** Set where `resource` is one version of a secret, so that each write creates it. Its argument that names the secret. */
  readonly secret?: Expr;
  /** Whether this plan makes a new entry, where another resource than `resource` tells. */
  readonly isNew?: Expr;
  /** Follows the store: it changes when anyone writes to the entry. Null where the provider cannot tell. */
  readonly current: Term;
  /** What `Reader.written` needs to find the entry's current value. */
  readonly locator: Term;
  /** The marks that the entry had before this plan, in a store that keeps them. */
  readonly marks?: Term;
  /** In a store that keeps none: the number of the entry's latest version before this plan. */
  versionBefore?(blocks: Blocks): Expr;
}
