import { Lazy, type TerraformResource } from 'cdktf';
import type { Construct } from 'constructs';
import type { Checks } from '../core/checks';
import { formerPath } from '../core/renamed';
import { KUBERNETES } from '../kubernetes/destination';
import { secretKey } from '../kubernetes/secret-identity';
import { readsOf } from '../stores/read';
import { entryKey } from '../stores/stack-blocks';
import type { Entry } from '../stores/store';
import { Resource } from '../terraform/elements';
import { call, knownText, template } from '../terraform/expression';
import { record } from '../terraform/record';
import { StackSupport } from '../terraform/stack-support';
import { mayBeSame } from './overlap';

// An entry belongs to one construct: in this synth, and from one apply to the next.

/** Refuses a second writer in the stack, and a source that reads the entry. */
export function claim(writer: Construct, checks: Checks, entry: Entry): void {
  const support = StackSupport.of(writer);
  const [name = '', namespace = ''] = entry.place;
  // A KubernetesSecret claims its Secret under the same key.
  const key =
    entry.store === KUBERNETES
      ? secretKey(writer, namespace, name, entry.provider)
      : entryKey(support.cdktfStack, entry);
  const rival = support.claim(key, writer);
  const label = knownText(entry.label) ?? 'the entry';
  if (rival) checks.fail('destination', `is ${label}, which ${rival.node.path} writes too. Keep one writer.`);
  const writers = support.once(['writers'], (): [Entry, Construct][] => []);
  const earlier = writers.length;
  writers.push([entry, writer]);
  const isSame = (other: Entry): boolean => mayBeSame(support.cdktfStack, entry, other);
  const apart = 'If it is in another region, project or account, say so with that option or a provider alias.';
  const { path } = writer.node;
  // The providers' own regions and projects are known only once the stack is complete.
  const validate = (): string[] => [
    ...(entry.store.defaulted ? writers.slice(0, earlier) : [])
      .filter(([other]) => isSame(other))
      .map(([, { node }]) => `${path}: destination is ${label}, which ${node.path} writes too. ${apart}`),
    ...(readsOf(support).some((read) => !read.isReadBack && isSame(read.entry))
      ? [
          `${path}: this stack also reads ${label} as a source, which would give the value from before ` +
            `the write. Use the GeneratedSecret's value, or the SecretValue that is pushed. ${apart}`,
        ]
      : []),
  ];
  writer.node.addValidation({ validate });
}

/**
 * A record whose address follows the entry, so that it outlives a renamed construct. Terraform would delete the
 * entry for the old name and write it for the new one, in no fixed order.
 */
export function ownerRecord(writer: Construct, entry: Entry): TerraformResource {
  const support = StackSupport.of(writer);
  const path = support.pathOf(writer);
  const body = record(path, undefined, (kept) => [
    {
      condition: call('contains', [path, Lazy.stringValue({ produce: () => formerPath(writer) })], kept),
      message: template(
        `${writer.node.path}: `,
        entry.label,
        ' belongs to the construct ',
        kept,
        ', and a new name could delete it. Keep the old ID, or give it to Renamed.fromPath.',
      ),
    },
  ]);
  const key = ['owner', entryKey(support.cdktfStack, entry)];
  return support.once(key, (id) => new Resource(support, id, { type: 'terraform_data', body }));
}
