import type { Options } from '../core/options';
import { call, expr, get, knownText, when, type Expr, type Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import type { Input } from './module';
import { NOT_BLANK, type Store, type StoreOptions } from './store';

// What Secrets Manager and SSM share.

/** What the options of both AWS stores have. */
export interface AwsOptions extends StoreOptions {
  /**
   * The region that holds the secret.
   *
   * @default - the region in the ARN, else the provider's
   */
  readonly region?: string;
}

/** What the options of both AWS destinations have. */
export interface AwsDestinationOptions extends AwsOptions {
  /**
   * The ID, ARN or alias of the KMS key that encrypts the value.
   *
   * @default - the key that AWS manages for the service
   */
  readonly kmsKeyId?: string;
}

export function awsStore(id: string, title: string): Store {
  return {
    id,
    title,
    provider: 'aws',
    requirement: { source: 'hashicorp/aws', version: '>= 6.46.0, < 7.0.0' },
    defaulted: 'region',
    install: 'npm install @cdktf/provider-aws, then new AwsProvider(...)',
  };
}

/** What a deployer needs to read from an AWS store. */
export interface AwsGrants {
  readonly store: Store;
  readonly readValue: string;
  /** Where that takes an action of its own. */
  readonly lookUpVersion?: string;
  /** The patterns for a name or ARN. `arnOf` puts all up to the account before a resource. */
  resources(name: Term, arnOf: (resource: Term) => Expr): Expr[];
}

export const AWS_REGION: Rule = {
  pattern: /^[a-z]+(-[a-z]+)+-[0-9]+$/,
  message: 'must be the code of an AWS region, such as eu-west-1.',
};

/** What the modules of both AWS stores take. */
export const AWS_INPUTS: Record<string, Input> = {
  region: { description: "The region, if not the provider's.", rules: [AWS_REGION], default: null },
  kms_key_id: {
    description: 'The KMS key that encrypts the value, if not the one that AWS manages.',
    rules: [NOT_BLANK],
    default: null,
  },
};

const ARN_REGION = /^arn:[^:]+:[^:]+:([^:]+):/;

/** AWS looks for an ARN only in the region that is asked, so that is the ARN's own. */
export function regionOf(options: Options<AwsOptions>, nameOrArn: Expr): Expr | undefined {
  const given = options.optionalText('region', AWS_REGION);
  const inArn = ARN_REGION.exec(knownText(nameOrArn) ?? '')?.[1];
  if (inArn === undefined) return given;
  if (given && (knownText(given) ?? inArn) !== inArn) options.fail('region', "is not the ARN's region. Leave it out.");
  return options.argument("the ARN's region", inArn, AWS_REGION);
}

/** Like `regionOf`, for a name that only Terraform knows. It is no part of the entry's place, which is in revisions. */
export function regionToAsk(nameOrArn: Expr, region?: Expr): Expr | undefined {
  if (knownText(nameOrArn) !== undefined) return region;
  return call('try', get(call('regex', ARN_REGION.source, nameOrArn), 0), region ?? null);
}

/** `nameOrArn` itself where it is an ARN, else what `arn` makes of the name. */
export function asArn(nameOrArn: Term, arn: () => Expr): Expr {
  const known = knownText(nameOrArn);
  if (known === undefined) return when(call('startswith', nameOrArn, 'arn:'), nameOrArn, arn());
  return known.startsWith('arn:') ? expr(nameOrArn) : arn();
}
