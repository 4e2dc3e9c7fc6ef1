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

export function open(blocks: Blocks, { region }: SsmPlace, arn: Expr): Expr {
  return blocks.ephemeral('aws_ssm_parameter', 'value', { arn, region });
}
