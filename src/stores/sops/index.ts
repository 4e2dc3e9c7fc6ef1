import type { StoreDefinition } from '../definition';
import { vals } from './reference';

export const sops: StoreDefinition = { vals };
