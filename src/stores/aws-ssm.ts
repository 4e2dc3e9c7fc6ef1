import type { RevisionOptions } from '../secret-value';
import { call, get, knownText, op, template, type Expr } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import type { StackSupport } from '../terraform/stack-support';
import type { SecretSource } from '../value/source';
import { arnOf, awsStore, regionOf, type AwsOptions } from './aws';
import { Options } from './options';
import { storeSource, withRevision, type Reading } from './read';
import type { Blocks, Entry } from './store';

/** Options of `SecretValue.awsSsm` for one version. */
export interface AwsSsmPinnedOptions extends AwsOptions {
  /** The number of the parameter's latest version. The plan fails once there is a later one. */
  readonly version: number;
}

/** Options of `SecretValue.awsSsm` for the latest version. */
export interface AwsSsmLatestOptions extends AwsOptions, RevisionOptions {}

export const SSM = awsStore('ssm');

const NAME_OR_ARN: Rule = {
  pattern: /^([\w.-]+|(arn:[a-z-]+:ssm:[a-z0-9-]+:[0-9]{12}:parameter)?(\/[\w.-]+)+)$/,
  message: "must be a parameter's name, such as /prod/db/password, or its ARN. A version goes into the options.",
};

export interface SsmPlace {
  readonly name: Expr;
  readonly region?: Expr;
}

export function ssmEntry({ name, region }: SsmPlace, provider?: Entry['provider']): Entry {
  return { store: SSM, provider, place: [name, region ?? null], label: template('the SSM parameter ', name) };
}

export function ssmSource(nameOrArn: string, given: AwsSsmPinnedOptions | AwsSsmLatestOptions): SecretSource {
  const all = given as Partial<AwsSsmPinnedOptions & AwsSsmLatestOptions>;
  const options = new Options('SecretValue.awsSsm', all, ['version', 'revision', 'region', 'provider']);
  const name = options.argument('name', nameOrArn, NAME_OR_ARN);
  const place = { name, region: regionOf(options, name) };
  options.demandVersionOrRevision();
  const pinned = options.optionalNumber('version', 1);
  const entry = ssmEntry(place, options.provider(SSM));
  const source = storeSource(entry, [pinned ?? null], (blocks, support) => {
    return read(blocks, place, parameterArn(support, entry), pinned);
  });
  return withRevision(source, options.revision());
}

/** The provider reads a parameter only by its ARN. */
export function parameterArn(support: StackSupport, entry: Entry): Expr {
  return arnOf(support, entry, 'ssm', (name) => {
    return template('parameter/', knownText(name)?.replace(/^\//, '') ?? call('trimprefix', name, '/'));
  });
}

/** The provider fails on an ARN that ends in a version, so a pinned version can be checked but not selected. */
function read(blocks: Blocks, place: SsmPlace, arn: Expr, pinned?: Expr): Reading {
  const block = blocks.ephemeral('aws_ssm_parameter', 'value', { arn, region: place.region });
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
