import { call, get, knownText, template, when, type Expr, type Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import type { StackSupport } from '../terraform/stack-support';
import type { Options } from './options';
import { stackBlocks } from './stack-blocks';
import type { Entry, Store, StoreOptions } from './store';

// What Secrets Manager and SSM share.

/** What the options of both AWS stores have. */
export interface AwsOptions extends StoreOptions {
  /** @default - the region in the ARN, else the provider's */
  readonly region?: string;
}

export function awsStore(id: string): Store {
  return {
    id,
    provider: 'aws',
    requirement: { source: 'hashicorp/aws', version: '>= 6.46.0, < 7.0.0' },
    install: 'npm install @cdktf/provider-aws, then new AwsProvider(...)',
  };
}

export const AWS_REGION: Rule = {
  pattern: /^[a-z]+(-[a-z]+)+-[0-9]+$/,
  message: 'must be the code of an AWS region, such as eu-west-1.',
};

/** AWS looks for an ARN only in the region that is asked, so that is the ARN's own. */
export function regionOf(options: Options<AwsOptions>, nameOrArn: Expr): Expr | undefined {
  const given = options.optionalText('region', AWS_REGION);
  const inArn = /^arn:[^:]+:[^:]+:([^:]+):/.exec(knownText(nameOrArn) ?? '')?.[1];
  if (inArn === undefined) return given;
  if (given && (knownText(given) ?? inArn) !== inArn) options.fail('region', "is not the ARN's region. Leave it out.");
  return options.argument("the ARN's region", inArn, AWS_REGION);
}

/** The ARN of an entry whose place is its name or ARN and its region. `resource` gives the part after the account. */
export function arnOf(support: StackSupport, entry: Entry, service: string, resource: (name: Term) => Term): Expr {
  const [name = '', region] = entry.place;
  const known = knownText(name);
  if (known?.startsWith('arn:')) return template(name);
  const ask = (type: string, attribute: string): Expr =>
    support.once([type, entry.provider?.alias], (id) =>
      get(stackBlocks(support, entry, () => id).data(type, '', {}), attribute),
    );
  const where = region ?? ask('aws_region', 'region');
  const account = ask('aws_caller_identity', 'account_id');
  const arn = template(
    'arn:',
    ask('aws_partition', 'partition'),
    `:${service}:`,
    where,
    ':',
    account,
    ':',
    resource(name),
  );
  return known === undefined ? when(call('startswith', name, 'arn:'), name, arn) : arn;
}
