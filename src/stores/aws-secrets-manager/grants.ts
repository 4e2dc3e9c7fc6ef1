import { knownText, template } from '../../terraform/expression';
import { asArn, type AwsGrants } from '../aws';
import { SECRETS_MANAGER } from './store';

/** A secret's ARN ends in six random characters, which an ARN from a user may lack. */
const SUFFIX = '-??????';

export const awsGrants: AwsGrants = {
  store: SECRETS_MANAGER,
  readValue: 'secretsmanager:GetSecretValue',
  lookUpVersion: 'secretsmanager:ListSecretVersionIds',
  resources(name, arnOf) {
    const known = knownText(name);
    if (!known?.startsWith('arn:')) return [asArn(name, () => arnOf(template('secret:', name, SUFFIX)))];
    const mayBeComplete = /-[A-Za-z0-9]{6}$/.test(known);
    return [...(mayBeComplete ? [template(name)] : []), template(name, SUFFIX)];
  },
};
