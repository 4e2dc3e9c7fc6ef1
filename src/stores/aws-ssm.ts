import type { RevisionOptions } from '../secret-value';
import { nested, noted } from '../terraform/body';
import { call, get, knownText, op, ref, template, when, type Expr, type Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import type { StackSupport } from '../terraform/stack-support';
import type { SecretSource } from '../value/source';
import { asArn, awsStore, regionOf, type AwsDestinationOptions, type AwsOptions } from './aws';
import { Options } from './options';
import { storeSource, withRevision, type Reading } from './read';
import { stackBlocks } from './stack-blocks';
import { NOT_BLANK, type Blocks, type Entry } from './store';
import { ENTRY, type Destination } from './write';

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

export const PARAMETER_NAME: Rule = {
  pattern: /^([\w.-]+|(\/[\w.-]+)+)$/,
  message: "must be a parameter's name, such as /prod/db/password, not an ARN.",
};

export interface SsmPlace {
  readonly name: Expr;
  readonly region?: Expr;
}

function ssmEntry({ name, region }: SsmPlace, provider?: Entry['provider']): Entry {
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
    return read(blocks, place, ownArn(support, entry, place), pinned);
  });
  return withRevision(source, options.revision());
}

/** What follows the account in the ARN of a parameter. */
export function parameterResource(name: Term): Expr {
  return template('parameter/', knownText(name)?.replace(/^\//, '') ?? call('trimprefix', name, '/'));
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

function open(blocks: Blocks, { region }: SsmPlace, arn: Expr): Expr {
  return blocks.ephemeral('aws_ssm_parameter', 'value', { arn, region });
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

export function checkedSsmDestination(parameterName: string, given?: AwsDestinationOptions): Destination {
  const options = new Options('SecretDestination.awsSsm', given, ['kmsKeyId', 'region', 'provider']);
  const name = options.argument('name', parameterName, PARAMETER_NAME);
  const key = options.optionalText('kmsKeyId', NOT_BLANK);
  return ssmDestination({ name, region: regionOf(options, name) }, key, options.provider(SSM));
}

export function ssmDestination(place: SsmPlace, key?: Expr, provider?: Entry['provider']): Destination {
  return {
    entry: ssmEntry(place, provider),
    settings: [key ?? null],
    write(blocks, { value, revision, overwrite, dependsOn, protection }) {
      const ignored = noted(
        'An update of description or allowed_pattern alone would send an empty value.',
        ['overwrite', 'description', 'allowed_pattern'].map(ref),
      );
      const resource = blocks.resource('aws_ssm_parameter', ENTRY, {
        ...place,
        type: 'SecureString',
        key_id: key,
        value_wo: value,
        value_wo_version: revision,
        overwrite: noted('With false, the provider could not update its own parameter.', when(overwrite, true, null)),
        depends_on: dependsOn,
        lifecycle: nested({ ...protection, ignore_changes: ignored }),
      });
      return {
        resource,
        created: get(resource, 'id'),
        current: get(resource, 'version'),
        locator: get(resource, 'arn'),
      };
    },
    readBack: (blocks, arn) => get(open(blocks, place, arn), 'value'),
  };
}
