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
    keep_references: {
      description: 'Allows a value that holds a reference to another secret, which other readers replace.',
      type: 'bool',
      default: false,
    },
  },
  destination: (input) =>
    infisicalDestination(
      {
        name: input('name'),
        projectId: input('project_id'),
        environment: input('environment'),
        folder: input('folder'),
      },
      { kept: input('keep_references'), option: 'keep_references' },
    ),
};
