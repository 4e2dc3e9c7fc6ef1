import type { Blocks } from '../../terraform/blocks';
import { conditions, nested, type Check } from '../../terraform/body';
import { call, get, loop, template, type Expr, type Term } from '../../terraform/expression';
import { awsStore } from '../aws';
import type { Entry } from '../store';

export const SECRETS_MANAGER = awsStore('secretsmanager', 'Secrets Manager');

export const CURRENT = 'AWSCURRENT';

export interface SecretsManagerPlace {
  readonly name: Expr;
  readonly region?: Expr;
}

export function secretsManagerEntry({ name, region }: SecretsManagerPlace, provider?: Entry['provider']): Entry {
  const label = template('the Secrets Manager secret ', name);
  return { store: SECRETS_MANAGER, provider, place: [name, region ?? null], label };
}

/** The ID of the version that has `stage`, or null. */
export function stagedVersion(blocks: Blocks, place: SecretsManagerPlace, stage: Term, dependsOn?: Expr[]): Expr {
  const body = { secret_id: place.name, region: place.region, depends_on: dependsOn };
  const block = blocks.data('aws_secretsmanager_secret_versions', 'version', body);
  const staged = loop('candidate', get(block, 'versions'), (each) => ({
    value: get(each, 'version_id'),
    filter: call('try', call('contains', get(each, 'version_stages'), stage), false),
  }));
  return call('try', get(staged, 0), null);
}

/** Gives '' for binary data. AWS stores no empty string. */
export function open(blocks: Blocks, place: SecretsManagerPlace, version: Term, precondition?: Check): Expr {
  const block = blocks.ephemeral('aws_secretsmanager_secret_version', 'value', {
    secret_id: place.name,
    version_id: version,
    region: place.region,
    lifecycle: precondition && nested({ precondition: conditions([precondition]) }),
  });
  return call('try', call('coalesce', get(block, 'secret_string')), '');
}
