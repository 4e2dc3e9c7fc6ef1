import type { SecretSource } from '../../core/source';
import {
  providerFor,
  versionNumber,
  within,
  type CloudFormationSyntax,
  type ParseOptions,
  type ValsSyntax,
} from '../references/reference';
import { ssmSource } from './source';
import { SSM } from './store';

export const vals: ValsSyntax = {
  scheme: 'awsssm',
  parameters: ['region', 'version', 'mode'],
  source({ path, query, fields }, options) {
    if ((query.mode ?? 'singleparam') !== 'singleparam') throw new Error('the parameter mode must be singleparam.');
    // Without that mode, vals takes the fragment for the rest of the parameter's name.
    const [below, inside] = query.mode ? [[], fields] : [fields, []];
    const name = [/^(\/|arn:)/.test(path) ? path : `/${path}`, ...below].join('/');
    return within(parameter(name, query.version, options, query.region), inside);
  },
};

export const cloudFormation: CloudFormationSyntax = {
  services: ['ssm-secure', 'ssm'],
  arnSegments: 6,
  source(name, segments, options) {
    if (segments.length > 1) throw new Error('it has a segment after the version. Write NAME or NAME:VERSION.');
    return parameter(name, segments[0], options);
  },
};

function parameter(name: string, pinned: string | undefined, options: ParseOptions, region?: string): SecretSource {
  const version = versionNumber(pinned);
  const revision = version === undefined ? options.revision : undefined;
  return ssmSource(name, { version, revision, region, provider: providerFor(SSM, options) });
}
