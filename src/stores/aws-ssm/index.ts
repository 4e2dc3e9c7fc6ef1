import type { StoreDefinition } from '../definition';
import { awsGrants } from './grants';
import { cloudFormation, vals } from './reference';

export const ssm: StoreDefinition = { vals, cloudFormation, awsGrants };
