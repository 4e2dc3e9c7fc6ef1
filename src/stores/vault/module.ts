import type { StoreModule } from '../module';
import { NOT_BLANK } from '../store';
import { vaultDestination } from './destination';
import { VAULT_PATH } from './store';

export const storeModule: StoreModule = {
  folder: '.',
  title: "Vault's KV engine, version 2",
  inputs: {
    path: { description: "The secret's path under the mount, without data/.", rules: VAULT_PATH },
    mount: { description: 'Where the engine is mounted, such as secret.', rules: VAULT_PATH },
    field: { description: 'The field of a single value.', rules: [NOT_BLANK] },
    namespace: { description: "The Vault namespace, if not the provider's.", rules: [NOT_BLANK], default: null },
  },
  destination: (input) =>
    vaultDestination({ mount: input('mount'), path: input('path'), namespace: input('namespace') }, input('field')),
};
