import type { TerraformResource } from 'cdktf';
import { sharedConfirmation, stampOf, timeOf } from '../../core/confirmed-write';
import { resendMark } from '../../core/feature-flags';
import { sharedRepairFlags } from '../../core/repair';
import { printed } from '../../terraform/argument';
import type { Block } from '../../terraform/body';
import { addressOf } from '../../terraform/elements';
import { call, entries, get, loop, object, op, ref, when, type Expr, type Term } from '../../terraform/expression';
import { LateBlocks } from '../../terraform/late-blocks';
import { PLAN_TIME, record } from '../../terraform/record';
import { shortHash, StackSupport } from '../../terraform/stack-support';
import { driftCheck, eachSecret, editedSince, metadataOf, nameOf, resourceVersions } from './drift';
import type { Layout, SecretWrite } from './layout';

// A handful of records for all Secrets of a stack. Only `secrets_resend` comes before them, and it depends on nothing,
// so one Secret's source may depend on another Secret.

/**
 * How many records describe the Secrets and note their resource versions. A record that is made anew takes all its
 * Secrets as they are, so the more there are, the fewer edits go unnoticed.
 */
const GROUPS = 6;

const NAMES = { resend: 'secrets_resend', written: 'secrets_written', confirmed: 'secrets_confirmed' };
const RESEND = `terraform_data.${NAMES.resend}`;
const STAMP = ref('local.secrets_stamp');

interface Member extends SecretWrite {
  readonly path: string;
  readonly group: number;
}

export const leanLayout: Layout = (write) => {
  const support = StackSupport.of(write.owner);
  const writes = support.once(['lean-layout'], (id) => {
    const all: Member[] = [];
    new LateBlocks(support, id, () => blocksFor(support, all));
    return all;
  });
  const path = support.pathOf(write.owner);
  writes.push({
    ...write,
    descriptions: printed(write.descriptions),
    path,
    group: parseInt(shortHash(path), 16) % GROUPS,
  });
  if (write.immutable) return write.revision;
  sharedRepairFlags(support).add(`-replace=${RESEND}`);
  return op(write.revision, '+', STAMP);
};

function blocksFor(support: StackSupport, writes: readonly Member[]): Block[] {
  const groups = [...grouped(support, writes)].map(([name, members]) => group(name, members));
  const updated = writes.filter(({ immutable }) => !immutable).flatMap(({ resources }) => resources);
  const edited = groups.flatMap((each) => each.edited ?? []);
  return [
    ...groups.flatMap(({ blocks }) => blocks),
    ...(updated.length > 0 ? confirmation(support, updated) : []),
    ...(edited.length > 0 ? driftCheck(call('flatten', edited), `-replace=${RESEND}`) : []),
  ];
}

function confirmation(support: StackSupport, secrets: readonly TerraformResource[]): Block[] {
  const stack = support.cdktfStack.node.id;
  const message =
    `${stack}: Secrets may still hold their old data: an apply that changed some did not finish, and the provider ` +
    `would not try again. Send them all again: terraform apply -replace=${RESEND}\n` +
    `Through CDKTF: TF_CLI_ARGS_apply=-replace=${RESEND} cdktf deploy ${stack}`;
  // A change of labels alone is no write. Terraform cannot follow an attribute of a resource with instances.
  const revisions = secrets.flatMap((secret) => {
    const address = ref(addressOf(secret));
    return secret.forEach ? address : [get(address, 'data_wo_revision'), get(address, 'binary_data_wo_revision')];
  });
  return [
    { header: ['locals'], body: { secrets_stamp: stampOf(ref(RESEND)) } },
    ...sharedConfirmation({ names: NAMES, trigger: resendMark(support), revisions, message }),
  ];
}

/** By the name of their record. As long as there are enough records, each construct has its own. */
function grouped(support: StackSupport, writes: readonly Member[]): Map<string, Member[]> {
  const groups = new Map<string, Member[]>();
  for (const write of writes) {
    const name =
      writes.length <= GROUPS
        ? `secrets_of_${support.cdktfStack.getLogicalId(write.owner.node)}`
        : `secrets_group_${write.group}`;
    if (!groups.get(name)?.push(write)) groups.set(name, [write]);
  }
  // The noted versions are in this order, which must not follow the order of the program's lines.
  for (const members of groups.values()) members.sort((a, b) => (a.path < b.path ? -1 : 1));
  return groups;
}

function group(name: string, writes: readonly Member[]): { blocks: Block[]; edited?: Expr } {
  const header: Block['header'] = ['resource', 'terraform_data', name];
  // A plan shows only what differs of a record's triggers, but all of its input.
  const lines = writes.map(({ path, descriptions }): [Term, Term] => [path, descriptions]);
  const watched = writes.filter(({ immutable, warnOnDrift }) => warnOnDrift && !immutable);
  const secrets = watched.flatMap(({ resources }) => resources);
  if (secrets.length === 0) return { blocks: [{ header, body: { triggers_replace: entries(lines) } }] };

  const [self, metadata] = [ref(`terraform_data.${name}`), ref(`local.${name}`)];
  // A UID is unknown in a plan that creates its Secret, which replace_triggered_by does not count.
  const ids = loop('secret', metadata, (secret) => ({
    value: when(op(get(secret, 'uid'), '==', ''), '', nameOf(secret)),
  }));
  const body = record(
    object({ at: PLAN_TIME, resource_versions: resourceVersions(metadata) }),
    entries([...lines, ['(watched)', ids]]),
    undefined,
    secrets.map((secret) => ref(addressOf(secret))),
  );
  return {
    blocks: [
      { header: ['locals'], body: { [name]: eachSecret(secrets, metadataOf) } },
      { header, body },
    ],
    edited: when(op(timeOf(self), '==', PLAN_TIME), [], editedSince(metadata, get(self, 'input', 'resource_versions'))),
  };
}
