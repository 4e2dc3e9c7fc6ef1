import { Options } from '../../core/options';
import { noted, type Body } from '../../terraform/body';
import { call, get, loop, ref, template, when, type Expr } from '../../terraform/expression';
import type { Rule } from '../../terraform/rule';
import { regionOf, type AwsDestinationOptions } from '../aws';
import { ENTRY, type Destination, type WriteBlocks } from '../destination';
import { knownFromFirstWrite, lateGuards, MARK } from '../marks';
import { fixOwnership, ownSecret } from '../own-secret';
import { NOT_BLANK, type Entry } from '../store';
import { lifecycleOf } from '../write';
import { SECRETS_MANAGER, CURRENT, secretsManagerEntry, stagedVersion, open, type SecretsManagerPlace } from './store';

/** Options of `SecretDestination.awsSecretsManager`. */
export interface AwsSecretsManagerDestinationOptions extends AwsDestinationOptions {
  /**
   * How long a destroyed secret can be restored, and its name is taken: 7 to 30, or 0 to delete it at once.
   *
   * @default 30
   */
  readonly recoveryWindowDays?: number;
}
const UNKNOWN_REVISION = 'For a revision that is unknown at plan, the provider plans an update that it cannot apply.';

export const SECRET_NAME: Rule = {
  pattern: /^[A-Za-z0-9/_+=.@-]+$/,
  maxLength: 512,
  message: "must be a secret's name, not an ARN: at most 512 letters, digits and /_+=.@-.",
};

export const BAD_RECOVERY_WINDOW = 'must be a whole number from 7 to 30, or 0 to delete at once.';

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
      const id = call('try', get(secret, 'arn'), name);
      const marks = write.generation && marksOf(blocks, place, knownFromFirstWrite(blocks, entry, write, id));
      const resource = blocks.resource('aws_secretsmanager_secret_version', ENTRY, {
        secret_id: id,
        region,
        secret_string_wo: write.value,
        secret_string_wo_version: write.revision,
        version_stages: write.generation && [CURRENT, template(`${MARK}-`, write.generation.mark)],
        lifecycle: lifecycleOf(
          {
            replace_triggered_by: noted(UNKNOWN_REVISION, [write.attempt]),
            ignore_changes: marks && noted("Someone else's version stays current.", [ref('version_stages')]),
          },
          lateGuards(write, marks ?? []),
        ),
      });
      fixOwnership(blocks, entry, resource, write);
      const created = get(resource, 'version_id');
      const current = blocks.local(
        'current',
        when(write.begins(), created, stagedVersion(blocks, place, CURRENT, [resource])),
        'The list of versions may lag behind a write.',
      );
      return { resource, created, secret: get(resource, 'secret_id'), current, locator: current, marks };
    },
    read: {
      written: (blocks, version) => open(blocks, place, version),
      live: (blocks) => open(blocks, place, null),
    },
    readPlain(blocks, version) {
      const body = { secret_id: name, version_id: version, region };
      return get(blocks.data('aws_secretsmanager_secret_version', 'text', body), 'secret_string');
    },
  };
}

/** A mark is a staging label of the version that was written. */
function marksOf(blocks: WriteBlocks, { region }: SecretsManagerPlace, id: Expr): Expr {
  const body = { secret_id: blocks.local('secret_id', id), region };
  const versions = get(blocks.data('aws_secretsmanager_secret_versions', 'before', body), 'versions');
  const stages = call(
    'try',
    call(
      'flatten',
      loop('version', versions, (each) => ({ value: get(each, 'version_stages') })),
    ),
    [],
  );
  return blocks.local(
    'marks',
    loop('stage', stages, (stage) => ({
      value: call('trimprefix', stage, `${MARK}-`),
      filter: call('try', call('startswith', stage, `${MARK}-`), false),
    })),
  );
}
