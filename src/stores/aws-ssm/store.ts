import type { Blocks } from '../../terraform/blocks';
import { call, knownText, template, type Expr, type Term } from '../../terraform/expression';
import { awsStore } from '../aws';
import type { Entry } from '../store';

export const SSM = awsStore('ssm', 'SSM');

export interface SsmPlace {
  readonly name: Expr;
  readonly region?: Expr;
}

export function ssmEntry({ name, region }: SsmPlace, provider?: Entry['provider']): Entry {
  return { store: SSM, provider, place: [name, region ?? null], label: template('the SSM parameter ', name) };
}

/** What follows the account in the ARN of a parameter. */
export function parameterResource(name: Term): Expr {
  return template('parameter/', knownText(name)?.replace(/^\//, '') ?? call('trimprefix', name, '/'));
}

/** The ARN of a parameter in the caller's account. `ask` gives an attribute of a data source that takes no arguments. */
export function parameterArn(name: Term, region: Term, ask: (type: string, attribute: string) => Expr): Expr {
  const start = template('arn:', ask('aws_partition', 'partition'), ':ssm:', region);
  return template(start, ':', ask('aws_caller_identity', 'account_id'), ':', parameterResource(name));
}

export function open(blocks: Blocks, { region }: SsmPlace, arn: Expr): Expr {
  return blocks.ephemeral('aws_ssm_parameter', 'value', { arn, region });
}
