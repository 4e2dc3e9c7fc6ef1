import { AWS_INPUTS } from '../aws';
import type { StoreModule } from '../module';
import { PARAMETER_NAME, ssmDestination } from './destination';

export const storeModule: StoreModule = {
  folder: 'aws-ssm',
  title: 'AWS Systems Manager Parameter Store',
  inputs: { name: { description: "The parameter's name.", rules: [PARAMETER_NAME] }, ...AWS_INPUTS },
  destination: (input) => ssmDestination({ name: input('name'), region: input('region') }, input('kms_key_id')),
};
