import { Options } from '../../core/options';
import type { RevisionOptions } from '../../core/revision';
import type { SecretSource } from '../../core/source';
import type { Blocks } from '../../terraform/blocks';
import { call, get, op, template, when, type Expr } from '../../terraform/expression';
import type { Rule } from '../../terraform/rule';
import type { StackSupport } from '../../terraform/stack-support';
import { asArn, regionOf, type AwsOptions } from '../aws';
import { storeSource, withRevision, type Reading } from '../read';
import { stackBlocks } from '../stack-blocks';
import type { Entry } from '../store';
import { SSM, ssmEntry, parameterResource, open, type SsmPlace } from './store';

/** Options of `SecretValue.awsSsm` for one version. */
export interface AwsSsmPinnedOptions extends AwsOptions {
  /** The number of the parameter's latest version. The plan fails once there is a later one. */
  readonly version: number;
}

/** Options of `SecretValue.awsSsm` for the latest version. */
export interface AwsSsmLatestOptions extends AwsOptions, RevisionOptions {}

const NAME_OR_ARN: Rule = {
  pattern: /^([\w.-]+|(arn:[a-z-]+:ssm:[a-z0-9-]+:[0-9]{12}:parameter)?(\/[\w.-]+)+)$/,
  message: "must be a parameter's name, such as /prod/db/password, or its ARN. A version goes into the options.",
};

export function ssmSource(nameOrArn: string, given: AwsSsmPinnedOptions | AwsSsmLatestOptions): SecretSource {
  const all = given as Partial<AwsSsmPinnedOptions & AwsSsmLatestOptions>;
  const options = new Options('SecretValue.awsSsm', all, ['version', 'revision', 'region', 'provider']);
  const name = options.argument('name', nameOrArn, NAME_OR_ARN);
  const place = { name, region: regionOf(options, name) };
  options.demandVersionOrRevision();
  const pinned = options.optionalNumber('version', 1);
  const entry = ssmEntry(place, options.provider(SSM));
  const source = storeSource(entry, [pinned ?? null], (blocks, support) => {
    return read(blocks, place, ownArn(support, entry, place), pinned);
  });
  return withRevision(source, options.revision());
}

/** The provider reads a parameter only by its ARN. */
function ownArn(support: StackSupport, entry: Entry, { name, region }: SsmPlace): Expr {
  const ask = (type: string, attribute: string): Expr => {
    const key = [type, entry.provider?.alias];
    return get(
      support.once(key, (id) => stackBlocks(support, entry, () => id).data(type, id, {})),
      attribute,
    );
  };
  return asArn(name, () => {
    const start = template('arn:', ask('aws_partition', 'partition'), ':ssm:', region ?? ask('aws_region', 'region'));
    return template(start, ':', ask('aws_caller_identity', 'account_id'), ':', parameterResource(name));
  });
}

/** The provider fails on an ARN that ends in a version, so a pinned version can be checked but not selected. */
function read(blocks: Blocks, place: SsmPlace, arn: Expr, pinned?: Expr): Reading {
  // A version that only the apply knows puts the read off until then.
  const block = open(blocks, place, pinned?.kind === 'token' ? when(op(pinned, '>', 0), arn, null) : arn);
  const value = get(block, 'value');
  if (!pinned) return { value, version: null };
  const message = template(
    'needs version ',
    call('tostring', pinned),
    ' of ',
    ssmEntry(place).label,
    ', which is not its latest. The aws provider reads no other: pin the latest version, or use a revision.',
  );
  return { value, version: pinned, checks: () => [{ condition: op(get(block, 'version'), '==', pinned), message }] };
}
