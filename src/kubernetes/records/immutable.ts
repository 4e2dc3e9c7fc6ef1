import type { Construct } from 'constructs';
import { attemptRecord, firstRecord } from '../../core/confirmed-write';
import { isLean } from '../../core/feature-flags';
import { Resource } from '../../terraform/elements';
import type { Expr } from '../../terraform/expression';
import { StackSupport } from '../../terraform/stack-support';
import { uniqueSuffix } from '../confirmation';

/** What ends the name of an immutable Secret. State from before the lean layout has no records for it. */
export function nameSuffix(owner: Construct, revision: Expr): Expr {
  if (!isLean(owner)) return revision;
  const type = 'terraform_data';
  const support = StackSupport.of(owner);
  const first = support.once(['first-name'], (id) => new Resource(support, id, { type, body: firstRecord() }));
  const attempt = new Resource(owner, 'Name', { type, body: attemptRecord(revision) });
  return support.local('suffix', uniqueSuffix(revision, first.get(), attempt.get()), owner);
}
