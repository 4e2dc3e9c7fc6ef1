import type { SecretSource } from '../../core/source';
import { secretsManagerSource } from '../aws-secrets-manager/source';
import { SECRETS_MANAGER } from '../aws-secrets-manager/store';
import { ssmSource } from '../aws-ssm/source';
import { SSM } from '../aws-ssm/store';
import { providerFor, versionNumber, versionOrRevision, type ParseOptions } from './reference';

/** How many of the segments between colons an ARN takes up. */
const ARN_SEGMENTS = { secretsmanager: 7, ssm: 6 };

/** `body` is what stands between `{{resolve:` and `}}`. */
export function cloudFormationReference(body: string, options: ParseOptions): SecretSource {
  const [service = '', ...segments] = body.split(':');
  const takeName = (length: number): string => segments.splice(0, segments[0] === 'arn' ? length : 1).join(':');
  const optional = (): (string | undefined)[] => segments.map((segment) => segment || undefined);

  if (service === 'secretsmanager') {
    const secretId = takeName(ARN_SEGMENTS.secretsmanager);
    const [kind = 'SecretString', jsonField, versionStage, versionId] = optional();
    if (kind !== 'SecretString') throw new Error("the segment after the secret's ID must be SecretString or empty.");
    if (segments.length > 4) throw new Error('it has a segment after the version ID. A JSON key cannot hold a colon.');
    const provider = providerFor(SECRETS_MANAGER, options);
    return secretsManagerSource(secretId, { jsonField, versionStage, versionId, provider });
  }
  if (service === 'ssm-secure' || service === 'ssm') {
    const name = takeName(ARN_SEGMENTS.ssm);
    if (segments.length > 1) throw new Error('it has a segment after the version. Write NAME or NAME:VERSION.');
    const version = versionOrRevision(versionNumber(optional()[0]), options);
    return ssmSource(name, { ...version, provider: providerFor(SSM, options) });
  }
  const named = /^[\w-]{1,32}$/.test(service) ? `the service ${service}` : 'its service';
  throw new Error(`${named} is not supported. Use secretsmanager, ssm-secure or ssm.`);
}
