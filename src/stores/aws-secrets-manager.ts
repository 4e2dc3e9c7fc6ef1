import { conditions, nested, noted, type Body, type Check } from '../terraform/body';
import { call, expr, get, loop, op, template, type Expr, type Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import type { SecretSource } from '../value/source';
import { jsonField } from '../value/transforms';
import { awsStore, regionOf, type AwsDestinationOptions, type AwsOptions } from './aws';
import { Options } from './options';
import { storeSource, type Reading } from './read';
import { NOT_BLANK, type Blocks, type Entry } from './store';
import { ENTRY, fixOwnership, ownSecret, type Destination } from './write';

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

/** Options of `SecretDestination.awsSecretsManager`. */
export interface AwsSecretsManagerDestinationOptions extends AwsDestinationOptions {
  /**
   * How long a destroyed secret can be restored, and its name is taken: 7 to 30, or 0 to delete it at once.
   *
   * @default 30
   */
  readonly recoveryWindowDays?: number;
}

export const SECRETS_MANAGER = awsStore('secretsmanager');

const CURRENT = 'AWSCURRENT';
const UNKNOWN_REVISION = 'For a revision that is unknown at plan, the provider plans an update that it cannot apply.';

const NAME_OR_ARN: Rule = {
  pattern: /^(arn:[a-z-]+:secretsmanager:[a-z0-9-]+:[0-9]{12}:secret:)?[A-Za-z0-9/_+=.@!-]+$/,
  message: "must be a secret's name, of letters, digits and /_+=.@-, or its ARN.",
};

export const SECRET_NAME: Rule = {
  pattern: /^[A-Za-z0-9/_+=.@-]+$/,
  maxLength: 512,
  message: "must be a secret's name, not an ARN: at most 512 letters, digits and /_+=.@-.",
};

export const BAD_RECOVERY_WINDOW = 'must be a whole number from 7 to 30, or 0 to delete at once.';

export interface SecretsManagerPlace {
  readonly name: Expr;
  readonly region?: Expr;
}

function secretsManagerEntry({ name, region }: SecretsManagerPlace, provider?: Entry['provider']): Entry {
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
  const source = storeSource(entry, [pinned ?? null, stage], (blocks) => read(blocks, place, stage, pinned));
  return given?.jsonField === undefined ? source : jsonField(source, [given.jsonField]);
}

/** The ID of the version that has `stage`, or null. */
function stagedVersion(blocks: Blocks, place: SecretsManagerPlace, stage: Term, dependsOn?: Expr[]): Expr {
  const body = { secret_id: place.name, region: place.region, depends_on: dependsOn };
  const block = blocks.data('aws_secretsmanager_secret_versions', 'version', body);
  const staged = loop('candidate', get(block, 'versions'), (each) => ({
    value: get(each, 'version_id'),
    filter: call('try', call('contains', get(each, 'version_stages'), stage), false),
  }));
  return call('try', get(staged, 0), null);
}

/** Gives '' for binary data. AWS stores no empty string. */
function open(blocks: Blocks, place: SecretsManagerPlace, version: Term, precondition?: Check): Expr {
  const block = blocks.ephemeral('aws_secretsmanager_secret_version', 'value', {
    secret_id: place.name,
    version_id: version,
    region: place.region,
    lifecycle: precondition && nested({ precondition: conditions([precondition]) }),
  });
  return call('try', call('coalesce', get(block, 'secret_string')), '');
}

function read(blocks: Blocks, place: SecretsManagerPlace, stage: Expr, pinned?: Expr): Reading {
  const { label } = secretsManagerEntry(place);
  const version = pinned ?? stagedVersion(blocks, place, stage);
  // Without an ID, the provider would read the current version in its place.
  const exists = {
    condition: op(version, '!=', null),
    message: template('No version of ', label, ' has the stage ', stage, '.'),
  };
  const message = template('needs ', label, ', which holds binary data. Store it as base64 text.');
  return {
    value: open(blocks, place, version, pinned ? undefined : exists),
    version,
    looksUpVersion: !pinned,
    checks: (value) => [{ condition: op(value, '!=', ''), message }],
  };
}

export function checkedSecretsManagerDestination(
  secretName: string,
  given?: AwsSecretsManagerDestinationOptions,
): Destination {
  const known = ['kmsKeyId', 'recoveryWindowDays', 'region', 'provider'] as const;
  const options = new Options('SecretDestination.awsSecretsManager', given, known);
  const name = options.argument('name', secretName, SECRET_NAME);
  const days = given?.recoveryWindowDays;
  const isValid = days === undefined || days === 0 || (Number.isInteger(days) && days >= 7 && days <= 30);
  if (!isValid) options.fail('recoveryWindowDays', BAD_RECOVERY_WINDOW);
  const settings = { kms_key_id: options.optionalText('kmsKeyId', NOT_BLANK), recovery_window_in_days: days };
  return secretsManagerDestination(
    { name, region: regionOf(options, name) },
    settings,
    options.provider(SECRETS_MANAGER),
  );
}

/** `settings` are arguments of the secret, which change without a new version. */
export function secretsManagerDestination(
  place: SecretsManagerPlace,
  settings: Body,
  provider?: Entry['provider'],
): Destination {
  const { name, region } = place;
  const entry = secretsManagerEntry(place, provider);
  return {
    entry,
    settings: [],
    write(blocks, write) {
      const secret = ownSecret(blocks, 'aws_secretsmanager_secret', { name, region, ...settings }, write);
      const resource = blocks.resource('aws_secretsmanager_secret_version', ENTRY, {
        secret_id: call('try', get(secret, 'arn'), name),
        region,
        secret_string_wo: write.value,
        secret_string_wo_version: write.revision,
        lifecycle: nested({ replace_triggered_by: noted(UNKNOWN_REVISION, write.dependsOn) }),
      });
      fixOwnership(blocks, entry, resource, write);
      const current = stagedVersion(blocks, place, CURRENT, [resource]);
      return { resource, created: get(resource, 'version_id'), current, locator: current };
    },
    readBack: (blocks, version) => open(blocks, place, version),
  };
}
