import { conditions, nested, type Check } from '../terraform/body';
import { call, expr, get, loop, op, template, type Expr, type Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import type { SecretSource } from '../value/source';
import { jsonField } from '../value/transforms';
import { awsStore, regionOf, type AwsOptions } from './aws';
import { Options } from './options';
import { storeSource, type Reading } from './read';
import { NOT_BLANK, type Blocks, type Entry } from './store';

/** Options of `SecretValue.awsSecretsManager`. */
export interface AwsSecretsManagerOptions extends AwsOptions {
  /**
   * A key of the JSON object that the secret holds.
   *
   * @default - the whole text
   */
  readonly jsonField?: string;
  /**
   * The label of the version to follow. It excludes `versionId`.
   *
   * @default 'AWSCURRENT'
   */
  readonly versionStage?: string;
  /** @default - the version that has `versionStage`, so a rotation lands with the next apply */
  readonly versionId?: string;
}

export const SECRETS_MANAGER = awsStore('secretsmanager');

const CURRENT = 'AWSCURRENT';

const NAME_OR_ARN: Rule = {
  pattern: /^(arn:[a-z-]+:secretsmanager:[a-z0-9-]+:[0-9]{12}:secret:)?[A-Za-z0-9/_+=.@!-]+$/,
  message: "must be a secret's name, of letters, digits and /_+=.@-, or its ARN.",
};

export interface SecretsManagerPlace {
  readonly name: Expr;
  readonly region?: Expr;
}

export function secretsManagerEntry({ name, region }: SecretsManagerPlace, provider?: Entry['provider']): Entry {
  const label = template('the Secrets Manager secret ', name);
  return { store: SECRETS_MANAGER, provider, place: [name, region ?? null], label };
}

export function secretsManagerSource(secretId: string, given?: AwsSecretsManagerOptions): SecretSource {
  const known = ['jsonField', 'versionStage', 'versionId', 'region', 'provider'] as const;
  const options = new Options('SecretValue.awsSecretsManager', given, known);
  const name = options.argument('secretId', secretId, NAME_OR_ARN);
  const place = { name, region: regionOf(options, name) };
  const pinned = options.optionalText('versionId', NOT_BLANK);
  const stage = options.optionalText('versionStage', NOT_BLANK) ?? expr(CURRENT);
  if (pinned && options.has('versionStage'))
    options.fail('versionStage', 'and versionId exclude each other. Keep one.');
  options.optionalText('jsonField', NOT_BLANK);

  const entry = secretsManagerEntry(place, options.provider(SECRETS_MANAGER));
  const source = storeSource(entry, [pinned ?? null, stage], (blocks) => {
    return pinned ? read(blocks, place, pinned) : readStage(blocks, place, stage);
  });
  return given?.jsonField === undefined ? source : jsonField(source, [given.jsonField]);
}

function readStage(blocks: Blocks, place: SecretsManagerPlace, stage: Expr, dependsOn?: Expr[]): Reading {
  const block = blocks.data('aws_secretsmanager_secret_versions', 'version', {
    secret_id: place.name,
    region: place.region,
    depends_on: dependsOn,
  });
  const staged = loop('each_version', get(block, 'versions'), (each) => ({
    value: get(each, 'version_id'),
    filter: call('try', call('contains', get(each, 'version_stages'), stage), false),
  }));
  const id = call('try', get(staged, 0), null);
  // Without an ID, the provider would read the current version in its place.
  const exists = {
    condition: op(id, '!=', null),
    message: template('No version of ', secretsManagerEntry(place).label, ' has the stage ', stage, '.'),
  };
  return read(blocks, place, id, exists);
}

function read(blocks: Blocks, place: SecretsManagerPlace, version: Term, precondition?: Check): Reading {
  const block = blocks.ephemeral('aws_secretsmanager_secret_version', 'value', {
    secret_id: place.name,
    version_id: version,
    region: place.region,
    lifecycle: precondition && nested({ precondition: conditions([precondition]) }),
  });
  const message = template(
    'needs ',
    secretsManagerEntry(place).label,
    ', which holds binary data. Store it as base64 text.',
  );
  return {
    value: call('try', call('coalesce', get(block, 'secret_string')), ''),
    version,
    // AWS stores no empty string.
    checks: (value) => [{ condition: op(value, '!=', ''), message }],
  };
}
