import type { StoreDefinition } from '../definition';
import { storeModule } from './module';
import { vals } from './reference';

export const gcp: StoreDefinition = { vals, module: storeModule };
