import { Options } from '../../core/options';
import type { SecretSource } from '../../core/source';
import { jsonField } from '../../core/transforms';
import type { Blocks } from '../../terraform/blocks';
import { expr, knownText, op, template, type Expr } from '../../terraform/expression';
import type { Rule } from '../../terraform/rule';
import { regionOf, regionToAsk, type AwsOptions } from '../aws';
import { storeSource, type Reading } from '../read';
import { NOT_BLANK } from '../store';
import { SECRETS_MANAGER, CURRENT, secretsManagerEntry, stagedVersion, open, type SecretsManagerPlace } from './store';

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
  /**
   * The ID of one version to pin.
   *
   * @default - the version that has `versionStage`, so a rotation lands with the next apply
   */
  readonly versionId?: string;
}

const NAME_OR_ARN: Rule = {
  pattern: /^(arn:[a-z-]+:secretsmanager:[a-z0-9-]+:[0-9]{12}:secret:)?[A-Za-z0-9/_+=.@!-]+$/,
  message: "must be a secret's name, of letters, digits and /_+=.@-, or its ARN.",
};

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
  const asked = { name, region: regionToAsk(name, place.region) };
  const wanted = pinned ?? (knownText(stage) === CURRENT ? null : stage);
  const source = storeSource(entry, [pinned ?? null, stage], (blocks) => read(blocks, asked, stage, pinned), wanted);
  return given?.jsonField === undefined ? source : jsonField(source, [given.jsonField]);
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
    shownVersion: version,
    looksUpVersion: !pinned,
    checks: (value) => [{ condition: op(value, '!=', ''), message }],
  };
}
