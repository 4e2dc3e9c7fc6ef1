import { Options } from '../../core/options';
import type { RevisionOptions } from '../../core/revision';
import type { SecretSource } from '../../core/source';
import type { Blocks } from '../../terraform/blocks';
import { conditions, nested } from '../../terraform/body';
import { call, get, op, template, when, type Expr, type Term } from '../../terraform/expression';
import type { Rule } from '../../terraform/rule';
import type { StackSupport } from '../../terraform/stack-support';
import { asArn, regionOf, regionToAsk, type AwsOptions } from '../aws';
import { tracksPinnedVersion } from '../pinned';
import { storeSource, unchangedSincePlan, withRevision, type Reading } from '../read';
import { stackBlocks } from '../stack-blocks';
import type { Entry } from '../store';
import { SSM, ssmEntry, parameterArn, open, type SsmPlace } from './store';

/** Options of `SecretValue.awsSsm` for a SecureString whose rotations are followed. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- in a union, jsii would cut the others down to their base
export interface AwsSsmFollowedOptions extends AwsOptions {}

/** Options of `SecretValue.awsSsm` for one version. */
export interface AwsSsmPinnedOptions extends AwsOptions {
  /** The number of the parameter's latest version. The plan fails once there is a later one. */
  readonly version: number;
}

/** Options of `SecretValue.awsSsm` for the latest version of a parameter that is not followed. */
export interface AwsSsmLatestOptions extends AwsOptions, RevisionOptions {}

const NAME_OR_ARN: Rule = {
  pattern: /^([\w.-]+|(arn:[a-z-]+:ssm:[a-z0-9-]+:[0-9]{12}:parameter)?(\/[\w.-]+)+)$/,
  message: "must be a parameter's name, such as /prod/db/password, or its ARN. A version goes into the options.",
};

export function ssmSource(nameOrArn: string, given?: Partial<AwsSsmPinnedOptions & AwsSsmLatestOptions>): SecretSource {
  const options = new Options('SecretValue.awsSsm', given, ['version', 'revision', 'region', 'provider']);
  const name = options.argument('name', nameOrArn, NAME_OR_ARN);
  const place = { name, region: regionOf(options, name) };
  const [pinned, revision] = [options.optionalNumber('version', 1), options.revision()];
  if (pinned && revision) options.fail('version', 'and revision exclude each other. Keep one.');
  const entry = ssmEntry(place, options.provider(SSM));
  const asked = { name, region: regionToAsk(name, place.region) };
  const isFollowed = !pinned && !revision;
  const source = storeSource(entry, [pinned ?? null, isFollowed], (blocks, support) => {
    const arn = ownArn(support, entry, place);
    if (pinned) return readPinned(blocks, asked, arn, pinned, tracksPinnedVersion(support, entry));
    return isFollowed ? follow(blocks, asked, arn) : { value: get(open(blocks, asked, arn), 'value'), version: null };
  });
  return withRevision(source, revision);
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
  return asArn(name, () => parameterArn(name, region ?? ask('aws_region', 'region'), ask));
}

/**
 * The provider tells a version only with the value, so this asks for the ciphertext. Its digest tells a parameter that
 * was removed and made again, which counts from 1 again. `opened` is the ephemeral read.
 */
function lookUp(blocks: Blocks, place: SsmPlace, arn: Expr, opened: Expr): { number: Expr; version: Term } {
  const isEncrypted = {
    condition: op(get(opened, 'type'), '==', 'SecureString'),
    message: template(
      'To follow ',
      ssmEntry(place).label,
      ' would store its text, since it is not a SecureString. Make it one, or give { revision: 1 } and raise it after ' +
        'each change.',
    ),
  };
  const block = blocks.data('aws_ssm_parameter', 'version', {
    name: arn,
    region: place.region,
    with_decryption: false,
    lifecycle: nested({ precondition: conditions([isEncrypted]) }),
  });
  const number = get(block, 'version');
  return { number, version: [number, call('sha256', call('nonsensitive', get(block, 'value')))] };
}

/** The provider cannot read an earlier version, so a rotation between plan and apply stops the apply. */
function follow(blocks: Blocks, place: SsmPlace, arn: Expr): Reading {
  const opened = open(blocks, place, arn);
  const { number, version } = lookUp(blocks, place, arn, opened);
  const check = unchangedSincePlan(ssmEntry(place), get(opened, 'version'), number);
  return { value: get(opened, 'value'), version, shownVersion: number, checks: () => [check] };
}

/** The provider fails on an ARN that ends in a version, so a pinned version can be checked but not selected. */
function readPinned(blocks: Blocks, place: SsmPlace, own: Expr, pinned: Expr, isTracked: boolean): Reading {
  // A version that only the apply knows puts the read off until then.
  const arn = pinned.kind === 'token' ? when(op(pinned, '>', 0), own, null) : own;
  const opened = open(blocks, place, arn);
  const message = template(
    'needs version ',
    call('tostring', pinned),
    ' of ',
    ssmEntry(place).label,
    ', which is not its latest. The aws provider reads no other: pin the latest version, or none.',
  );
  return {
    value: get(opened, 'value'),
    version: isTracked ? lookUp(blocks, place, arn, opened).version : pinned,
    checks: () => [{ condition: op(get(opened, 'version'), '==', pinned), message }],
  };
}
