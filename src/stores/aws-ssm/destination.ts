import { Options } from '../../core/options';
import { nested, noted } from '../../terraform/body';
import { get, ref, when, type Expr } from '../../terraform/expression';
import type { Rule } from '../../terraform/rule';
import { regionOf, type AwsDestinationOptions } from '../aws';
import { NOT_BLANK, type Entry } from '../store';
import { ENTRY, type Destination } from '../write';
import { SSM, ssmEntry, open, type SsmPlace } from './store';

export const PARAMETER_NAME: Rule = {
  pattern: /^([\w.-]+|(\/[\w.-]+)+)$/,
  message: "must be a parameter's name, such as /prod/db/password, not an ARN.",
};

export function checkedSsmDestination(parameterName: string, given?: AwsDestinationOptions): Destination {
  const options = new Options('SecretDestination.awsSsm', given, ['kmsKeyId', 'region', 'provider']);
  const name = options.argument('name', parameterName, PARAMETER_NAME);
  const key = options.optionalText('kmsKeyId', NOT_BLANK);
  return ssmDestination({ name, region: regionOf(options, name) }, key, options.provider(SSM));
}

export function ssmDestination(place: SsmPlace, key?: Expr, provider?: Entry['provider']): Destination {
  return {
    entry: ssmEntry(place, provider),
    settings: [key ?? null],
    write(blocks, { value, revision, overwrite, dependsOn, protection }) {
      const ignored = noted(
        'An update of description or allowed_pattern alone would send an empty value.',
        ['overwrite', 'description', 'allowed_pattern'].map(ref),
      );
      const resource = blocks.resource('aws_ssm_parameter', ENTRY, {
        ...place,
        type: 'SecureString',
        key_id: key,
        value_wo: value,
        value_wo_version: revision,
        overwrite: noted('With false, the provider could not update its own parameter.', when(overwrite, true, null)),
        depends_on: dependsOn,
        lifecycle: nested({ ...protection, ignore_changes: ignored }),
      });
      return {
        resource,
        created: get(resource, 'id'),
        current: get(resource, 'version'),
        locator: get(resource, 'arn'),
      };
    },
    readBack: (blocks, arn) => get(open(blocks, place, arn), 'value'),
  };
}
