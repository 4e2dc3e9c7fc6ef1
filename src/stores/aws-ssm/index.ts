import type { StoreDefinition } from '../definition';
import { awsGrants } from './grants';
import { storeModule } from './module';
import { cloudFormation, vals } from './reference';

export const ssm: StoreDefinition = { vals, cloudFormation, awsGrants, module: storeModule };
