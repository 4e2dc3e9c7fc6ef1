import { providerFor, within, type CloudFormationSyntax, type ValsSyntax } from '../references/reference';
import { secretsManagerSource } from './source';
import { SECRETS_MANAGER } from './store';

export const vals: ValsSyntax = {
  scheme: 'awssecrets',
  parameters: ['region', 'version_stage', 'version_id'],
  source({ path, query, fields }, options) {
    const { region, version_stage: versionStage, version_id: versionId } = query;
    const provider = providerFor(SECRETS_MANAGER, options);
    return within(secretsManagerSource(path, { region, versionStage, versionId, provider }), fields);
  },
};

export const cloudFormation: CloudFormationSyntax = {
  services: ['secretsmanager'],
  arnSegments: 7,
  source(secretId, segments, options) {
    const [kind = 'SecretString', jsonField, versionStage, versionId] = segments;
    if (kind !== 'SecretString') throw new Error("the segment after the secret's ID must be SecretString or empty.");
    if (segments.length > 4) throw new Error('it has a segment after the version ID. A JSON key cannot hold a colon.');
    const provider = providerFor(SECRETS_MANAGER, options);
    return secretsManagerSource(secretId, { jsonField, versionStage, versionId, provider });
  },
};
