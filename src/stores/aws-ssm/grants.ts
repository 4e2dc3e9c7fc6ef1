import { asArn, type AwsGrants } from '../aws';
import { parameterResource, SSM } from './store';

export const awsGrants: AwsGrants = {
  store: SSM,
  readValue: 'ssm:GetParameter',
  resources: (name, arnOf) => [asArn(name, () => arnOf(parameterResource(name)))],
};
