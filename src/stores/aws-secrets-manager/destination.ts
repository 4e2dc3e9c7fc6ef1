import { Options } from '../../core/options';
import { nested, noted, type Body } from '../../terraform/body';
import { call, get } from '../../terraform/expression';
import type { Rule } from '../../terraform/rule';
import { regionOf, type AwsDestinationOptions } from '../aws';
import { NOT_BLANK, type Entry } from '../store';
import { ENTRY, fixOwnership, ownSecret, type Destination } from '../write';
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
