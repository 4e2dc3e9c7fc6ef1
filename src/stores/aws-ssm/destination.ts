import { Options } from '../../core/options';
import { noted } from '../../terraform/body';
import { call, decodedLength, get, op, ref, when, type Expr } from '../../terraform/expression';
import type { Rule } from '../../terraform/rule';
import { regionOf, type AwsDestinationOptions } from '../aws';
import { ENTRY, type Destination } from '../destination';
import { NOT_BLANK, type Entry } from '../store';
import { lifecycleOf, mayExist } from '../write';
import { SSM, ssmEntry, open, parameterArn, type SsmPlace } from './store';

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

const MAX_BYTES = 8192;

export function ssmDestination(place: SsmPlace, key?: Expr, provider?: Entry['provider']): Destination {
  const message = `is longer than the ${MAX_BYTES} bytes that an SSM parameter holds. Use Secrets Manager.`;
  return {
    entry: ssmEntry(place, provider),
    settings: [key ?? null],
    checks: (value) => [{ condition: op(decodedLength(call('base64encode', value)), '<=', MAX_BYTES), message }],
    write(blocks, write) {
      const ignored = noted(
        'An update of description or allowed_pattern alone would send an empty value.',
        ['overwrite', 'description', 'allowed_pattern'].map(ref),
      );
      const resource = blocks.resource('aws_ssm_parameter', ENTRY, {
        ...place,
        type: 'SecureString',
        tier: noted('Standard, unless the value is too long for that.', 'Intelligent-Tiering'),
        key_id: key,
        value_wo: write.value,
        value_wo_version: write.revision,
        overwrite: noted(
          'With false, the provider could not update its own parameter.',
          when(mayExist(write), true, null),
        ),
        depends_on: [write.attempt],
        lifecycle: lifecycleOf({ ...write.protection, ignore_changes: ignored }, write.guards),
      });
      const current = get(resource, 'version');
      return {
        resource,
        created: get(resource, 'id'),
        current,
        locator: get(resource, 'arn'),
        // The provider plans an update with the version that it has just read.
        versionBefore: () => current,
      };
    },
    read: {
      written: (blocks, arn) => get(open(blocks, place, arn), 'value'),
      live(blocks) {
        const ask = (type: string, attribute: string): Expr => get(blocks.data(type, attribute, {}), attribute);
        const region = call('coalesce', place.region ?? null, ask('aws_region', 'region'));
        return get(open(blocks, place, parameterArn(place.name, region, ask)), 'value');
      },
    },
    readPlain: (blocks, _, dependsOn) =>
      get(blocks.data('aws_ssm_parameter', 'text', { ...place, depends_on: dependsOn }), 'value'),
  };
}
