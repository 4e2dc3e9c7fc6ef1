import { AZAPI_SOURCE } from '../azure/azapi-provider';
import { AZAPI_MINIMUM, NO_VAULT_ID } from '../azure/rules';
import { declareLatestVersions } from '../azure/versions';
import { VAULT_ID } from '../stores/key-vault/rules';
import { op } from '../terraform/expression';
import {
  declareUrls,
  declareVaultIds,
  ModuleDeclarations,
  needsShared,
  optionalRule,
  SECRET_NAMES,
  SECRET_VAULT_IDS,
  SECRETS,
} from './container-app-common';
import { types, variable, type ModuleDefinition } from './definition';

const to = new ModuleDeclarations();
const versions = declareLatestVersions(to, declareUrls(to), declareVaultIds(to, SECRET_NAMES));

export const keyVaultVersions: ModuleDefinition = {
  name: 'key-vault-versions',
  description:
    'Finds the latest version of Key Vault secrets at every plan, and reads no value. Given to the Container App ' +
    'modules, it makes the next apply roll out a rotation. See `docs/container-apps-rotation.md`.',
  providers: { azapi: { source: AZAPI_SOURCE, version: `>= ${AZAPI_MINIMUM}, < 3.0.0` } },
  variables: {
    secrets: SECRETS,
    vault_id: {
      description: 'The resource ID of the vault.',
      type: types.string,
      default: null,
      validations: [
        optionalRule('vault_id', VAULT_ID),
        needsShared(op(variable('vault_id'), '!=', null), SECRET_NAMES, 'secret_vault_ids', `vault_id ${NO_VAULT_ID}`),
      ],
    },
    secret_vault_ids: SECRET_VAULT_IDS,
  },
  main: to.main,
  outputs: {
    versions: {
      description: 'The version of each secret, for `secret_versions`. A URL that has a version keeps it.',
      value: versions,
    },
  },
};
