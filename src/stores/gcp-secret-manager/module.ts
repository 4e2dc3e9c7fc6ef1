import type { StoreModule } from '../module';
import { gcpDestination } from './destination';
import { GCP_PROJECT, GCP_SECRET_ID } from './store';

export const storeModule: StoreModule = {
  folder: 'gcp-secret-manager',
  title: 'Google Secret Manager',
  inputs: {
    secret_id: { description: "The secret's short ID.", rules: [GCP_SECRET_ID] },
    project: { description: "The project, if not the provider's.", rules: [GCP_PROJECT], default: null },
  },
  destination: (input) => gcpDestination({ secret: input('secret_id'), project: input('project') }),
};
