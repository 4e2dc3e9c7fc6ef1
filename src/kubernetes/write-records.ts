import { Lazy, TerraformStack, type TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { attemptRecord, firstRecord } from '../core/confirmed-write';
import { token } from '../terraform/argument';
import { Resource } from '../terraform/elements';
import { call, data, get, ref, template, type Expr } from '../terraform/expression';
import { shortHash, StackSupport } from '../terraform/stack-support';
import { sentRevision, writtenBody } from './confirmation';

/**
 * Constructs share their records through `for_each`, in this many groups. Three blocks for each construct would triple
 * the time of a large synth, and one group for all would make state grow with the square of their number.
 */
const GROUPS = 64;
const KEY = ref('each.key');

function lazily(produce: () => unknown): Expr {
  return data(Lazy.anyValue({ produce }));
}

/** The `attempt` and `written` records of some constructs, by their path in the stack. See confirmation.ts. */
class Records extends Construct {
  readonly revisions: Record<string, unknown> = {};
  readonly secrets: TerraformResource[] = [];
  readonly attempt: Resource;

  constructor(scope: Construct, id: string, first: Resource) {
    super(scope, id);
    const type = 'terraform_data';
    const revisions = StackSupport.of(this).local(
      'revisions',
      lazily(() => this.revisions),
      this,
    );
    const body = { for_each: call('toset', call('keys', revisions)), ...attemptRecord(get(revisions, KEY)) };
    this.attempt = new Resource(this, 'attempt', { type, body });

    const subject = template(`${TerraformStack.of(this).node.path}/`, KEY, ': the Secret');
    const address = `${type}.${this.attempt.friendlyUniqueId}`;
    const fix = template(`Send it again: terraform apply -replace='${address}["`, KEY, `"]'`);
    const written = new Resource(this, 'written', {
      type,
      body: { for_each: this.attempt.get(), ...writtenBody(first.instance(KEY), ref('each.value'), subject, fix) },
    });
    // Late, so that a Secret's logical ID can still be overridden.
    const addressOf = (secret: TerraformResource): string =>
      `${secret.terraformResourceType}.${secret.friendlyUniqueId}`;
    written.dependsOn = Lazy.listValue({ produce: () => this.secrets.map(addressOf) });
  }
}

interface Group {
  readonly keys: string[];
  readonly first: Resource;
  records?: Records;
}

export interface Confirmation {
  /** For `data_wo_revision`. */
  readonly revision: Expr;
  /** Names the resources that were given that revision. */
  watch(secrets: readonly TerraformResource[]): void;
}

/** Makes a plan fail, with the command that repairs it, after a rewrite of `owner`'s Secrets did not finish. */
export function confirmWrites(owner: Construct, revision: Expr): Confirmation {
  const support = StackSupport.of(owner);
  const key = owner.node.path.slice(support.cdktfStack.node.path.length + 1);
  const id = `writes-${parseInt(shortHash(key), 16) % GROUPS}`;
  const group = support.once([id], (): Group => {
    const keys: string[] = [];
    const body = {
      for_each: call(
        'toset',
        lazily(() => keys),
      ),
      ...firstRecord(),
    };
    return { keys, first: new Resource(new Construct(support, id), 'first', { type: 'terraform_data', body }) };
  });
  group.keys.push(key);

  // A revision that is computed may depend on another Secret of the group, which would be a cycle.
  const known = revision.kind === 'literal';
  const records = known
    ? (group.records ??= new Records(group.first.node.scope as Construct, 'Default', group.first))
    : new Records(owner, 'writes', group.first);
  records.revisions[key] = known ? revision.value : token(revision);

  return {
    revision: sentRevision(revision, records.attempt.instance(key)),
    watch: (secrets) => records.secrets.push(...secrets),
  };
}
