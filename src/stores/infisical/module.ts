import type { StoreModule } from '../module';
import { NOT_BLANK } from '../store';
import { infisicalDestination } from './destination';
import { INFISICAL_FOLDER, INFISICAL_NAME } from './store';

export const storeModule: StoreModule = {
  folder: 'infisical',
  title: 'Infisical',
  inputs: {
    name: { description: "The secret's name.", rules: [INFISICAL_NAME] },
    project_id: { description: "The project's ID, not its slug.", rules: [NOT_BLANK] },
    environment: { description: "The environment's slug, such as prod.", rules: [NOT_BLANK] },
    folder: { description: 'The folder of the secret. It must exist.', rules: [INFISICAL_FOLDER], default: '/' },
  },
  destination: (input) =>
    infisicalDestination({
      name: input('name'),
      projectId: input('project_id'),
      environment: input('environment'),
      folder: input('folder'),
    }),
};
