import { numbered } from '../core/description';
import { bind, type BoundSecret, type SecretSource, type SourceCheck } from '../core/source';
import { codeOf } from '../terraform/argument';
import type { Blocks } from '../terraform/blocks';
import { call, knownText, op, template, type Expr, type Term } from '../terraform/expression';
import type { StackSupport } from '../terraform/stack-support';
import { entryKey, stackBlocks } from './stack-blocks';
import { describeEntry, type Entry } from './store';

/** What a store's blocks give. */
export interface Reading {
  /** Ephemeral. */
  readonly value: Expr;
  /** Differs whenever the entry's value may. */
  readonly version: Term;
  /** The version as the store's own tools show it, for plans. */
  readonly shownVersion?: Term;
  /** Whether it needs the right to list versions. */
  readonly looksUpVersion?: boolean;
  /** `value` is the same value behind a sensitive local, so that a failed condition cannot show it. */
  readonly checks?: (value: Expr) => SourceCheck[];
}

/** One read of a stack. */
export interface Read {
  readonly entry: Entry;
  readonly looksUpVersion?: boolean;
  /** Whether it waits for the entry's writer. */
  readonly isReadBack?: boolean;
}

export function readsOf(support: StackSupport): Read[] {
  return support.once(['reads'], () => []);
}

/**
 * Reads an entry once in each stack, however many SecretValues name it. `selector` tells its reads apart.
 * `wanted` is the version that the user asked for, or null.
 */
export function storeSource(
  entry: Entry,
  selector: readonly Term[],
  read: (blocks: Blocks, support: StackSupport) => Reading,
  wanted: Term = selector[0] ?? null,
): SecretSource {
  const open = (support: StackSupport): { secret: BoundSecret; version?: Term } => {
    const key = entryKey(support.cdktfStack, entry);
    return support.once(
      [readableId(entry.store.id, entry.place[0]), key, selector.map((part) => codeOf(support, part))],
      (id) => {
        const reading = read(
          stackBlocks(support, entry, (name) => `${id}-${name}`),
          support,
        );
        readsOf(support).push({ entry, looksUpVersion: reading.looksUpVersion });
        return { secret: bound(support, entry, reading), version: reading.shownVersion };
      },
    );
  };
  return {
    bind: (support) => open(support).secret,
    describe(support) {
      const version = (support && open(support).version) ?? wanted;
      return { place: describeEntry(entry), version: version === null ? undefined : numbered('version', version) };
    },
  };
}

/** The same read under a user's revision, so that uses with different revisions share one block. */
export function withRevision(source: SecretSource, revision: Expr | undefined): SecretSource {
  if (!revision) return source;
  return {
    describe: (support) => {
      const { place, version } = source.describe(support);
      const ours = numbered('revision', revision);
      return { place, version: version === undefined ? ours : template(version, ', ', ours) };
    },
    bind(support) {
      const secret = bind(source, support);
      return { ...secret, version: [secret.version, revision] };
    },
  };
}

/** For a provider that reads only the latest version: the apply must find the one that the plan saw. */
export function unchangedSincePlan({ label }: Entry, opened: Expr, planned: Expr): SourceCheck {
  const message = template('needs ', label, ', which has changed since the plan. Plan again.');
  return { condition: op(opened, '==', planned), message };
}

function bound(support: StackSupport, entry: Entry, reading: Reading): BoundSecret {
  const value = support.local(entry.store.id, call('sensitive', reading.value));
  return {
    label: entry.label,
    value,
    version: [entry.store.id, entry.provider?.alias ?? null, ...entry.place, reading.version],
    checks: reading.checks?.(value),
  };
}

/** Some errors of the providers name only the block, so its address names the secret. */
export function readableId(store: string, name: Term = ''): string {
  const words = (knownText(name) ?? '').match(/[A-Za-z0-9]+/g) ?? [];
  return [store, ...words.slice(-6)].join('-').slice(0, 80);
}
