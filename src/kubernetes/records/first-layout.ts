import { Lazy } from 'cdktf';
import { Construct } from 'constructs';
import { attemptRecord, firstRecord, timeOf } from '../../core/confirmed-write';
import { LEAN_LAYOUT, RESEND, resendMark } from '../../core/feature-flags';
import { lazily } from '../../terraform/argument';
import type { Block } from '../../terraform/body';
import { addressOf, Resource } from '../../terraform/elements';
import {
  call,
  entries,
  expr,
  get,
  loop,
  op,
  ref,
  template,
  when,
  type Expr,
  type Term,
} from '../../terraform/expression';
import { LateBlocks } from '../../terraform/late-blocks';
import { PLAN_TIME } from '../../terraform/record';
import { shortHash, StackSupport } from '../../terraform/stack-support';
import { sentRevision, writtenBody } from '../confirmation';
import { afterWrite, driftCheck, eachSecret, editedAmong, liveVersions, metadataOf } from './drift';
import type { Layout, SecretWrite } from './layout';

// The layout of stacks without the flag for the lean one: `first`, `attempt` and `written` for each construct. Its
// addresses and triggers are in users' state.

/**
 * Constructs share their blocks through `for_each`, in this many groups. Three blocks for each construct would triple
 * the time of a large synth, and one group for all would make state grow with the square of their number.
 */
const GROUPS = 64;
const KEY = ref('each.key');

/** The `attempt` and `written` records of some constructs, by their path in the stack. */
class Records extends Construct {
  readonly writes = new Map<string, SecretWrite>();
  readonly attempt: Resource;

  private readonly written: Resource;
  private readonly metadata: Expr;

  constructor(scope: Construct, id: string, first: Resource) {
    super(scope, id);
    const type = 'terraform_data';
    const support = StackSupport.of(this);
    const revisions = this.byKey('revisions', ({ revision }) => revision);
    const descriptions = this.byKey('descriptions', (write) => write.descriptions);
    this.metadata = this.byKey('metadata', ({ resources }) => eachSecret(resources, metadataOf));

    const mark = resendMark(this);
    const trigger = mark === undefined ? get(revisions, KEY) : [get(revisions, KEY), mark];
    const body = {
      for_each: call('toset', call('keys', revisions)),
      ...attemptRecord(trigger, get(descriptions, KEY)),
    };
    this.attempt = new Resource(this, 'attempt', { type, body });

    const subject = template(`${support.cdktfStack.node.path}/`, KEY, ': the Secret');
    const fix = template(
      'Send it again: terraform apply ',
      this.flag(KEY),
      `\nTo send all Secrets again, give ${RESEND} a new value in the context of cdktf.json, or turn on ${LEAN_LAYOUT}.`,
    );
    const notes = { secrets: afterWrite(liveVersions(get(this.metadata, KEY)), null) };
    this.written = new Resource(this, 'written', {
      type,
      body: {
        for_each: this.attempt.get(),
        ...writtenBody(first.instance(KEY), ref('each.value'), subject, fix, notes),
      },
    });
    // Late, so that a Secret's logical ID can still be overridden.
    const secrets = (): string[] => [...this.writes.values()].flatMap(({ resources }) => resources.map(addressOf));
    this.written.dependsOn = Lazy.listValue({ produce: secrets });

    support
      .once(['first-layout'], (blocksId) => {
        const all: Records[] = [];
        new LateBlocks(support, blocksId, () => driftBlocks(all));
        return all;
      })
      .push(this);
  }

  /** For each construct that is watched, the names of its edited Secrets, by the flag that sends them again. */
  edited(): Expr | undefined {
    const keys = [...this.writes].filter(([, write]) => write.warnOnDrift).map(([key]) => key);
    if (keys.length === 0) return undefined;
    return loop('key', keys, (key) => {
      const written = this.written.instance(key);
      const names = editedAmong(liveVersions(get(this.metadata, key)), (name) =>
        get(written, 'input', 'secrets', name),
      );
      return { key: this.flag(key), value: when(op(timeOf(written), '==', PLAN_TIME), [], names) };
    });
  }

  private flag(key: Expr): Expr {
    return template(`-replace='${addressOf(this.attempt)}["`, key, `"]'`);
  }

  private byKey(name: string, pick: (write: SecretWrite) => Term): Expr {
    const all = lazily(() => entries([...this.writes].map(([key, write]) => [key, pick(write)])));
    return StackSupport.of(this).local(name, all, this);
  }
}

function driftBlocks(all: readonly Records[]): Block[] {
  const maps = all.flatMap((records) => records.edited() ?? []);
  if (maps.length === 0) return [];
  const byFlag = ref('local.secrets_edited_by_flag');
  const flags = loop('flag, names', byFlag, (flag, names) => ({
    value: flag,
    filter: op(call('length', names), '>', 0),
  }));
  return [
    { header: ['locals'], body: { secrets_edited_by_flag: call('merge', ...maps) } },
    ...driftCheck(call('flatten', call('values', byFlag)), call('join', ' ', flags)),
  ];
}

interface Group {
  readonly keys: string[];
  readonly first: Resource;
  records?: Records;
}

export const firstLayout: Layout = (write) => {
  const { owner, revision } = write;
  if (write.immutable) return revision;
  const support = StackSupport.of(owner);
  const key = support.pathOf(owner);
  const id = `writes-${parseInt(shortHash(key), 16) % GROUPS}`;
  const group = support.once([id], (): Group => {
    const keys: string[] = [];
    const body = {
      for_each: call(
        'toset',
        lazily(() => expr(keys)),
      ),
      ...firstRecord(),
    };
    return { keys, first: new Resource(new Construct(support, id), 'first', { type: 'terraform_data', body }) };
  });
  group.keys.push(key);

  // A revision that is computed may depend on another Secret of the group, which would be a cycle.
  const records =
    revision.kind === 'literal'
      ? (group.records ??= new Records(group.first.node.scope as Construct, 'Default', group.first))
      : new Records(owner, 'writes', group.first);
  records.writes.set(key, write);
  return sentRevision(revision, records.attempt.instance(key));
};
