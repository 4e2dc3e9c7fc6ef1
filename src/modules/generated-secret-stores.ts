import { kubernetesDestination } from '../kubernetes/destination';
import { DATA_KEY, NAMESPACE, OBJECT_NAME } from '../kubernetes/rules';
import { AWS_REGION } from '../stores/aws';
import { BAD_RECOVERY_WINDOW, SECRET_NAME, secretsManagerDestination } from '../stores/aws-secrets-manager/destination';
import { PARAMETER_NAME, ssmDestination } from '../stores/aws-ssm/destination';
import { gcpDestination } from '../stores/gcp-secret-manager/destination';
import { GCP_PROJECT, GCP_SECRET_ID } from '../stores/gcp-secret-manager/store';
import { infisicalDestination } from '../stores/infisical/destination';
import { INFISICAL_FOLDER, INFISICAL_NAME } from '../stores/infisical/store';
import { keyVaultDestination } from '../stores/key-vault/destination';
import { VAULT_ID } from '../stores/key-vault/rules';
import { KEY_VAULT_SECRET_NAME } from '../stores/key-vault/store';
import { NOT_BLANK } from '../stores/store';
import { vaultDestination } from '../stores/vault/destination';
import { VAULT_PATH } from '../stores/vault/store';
import type { Destination } from '../stores/write';
import { after, call, entries, get, op, or } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import type { Generated } from '../writers/generate';
import { types, validate, variable, type Output, type Variable } from './definition';
import { annotationKey, metadataVariables } from './secret-resource';

/** What one store adds to the generated-secret module. */
export interface StoreModule {
  readonly title: string;
  readonly variables: Record<string, Variable>;
  readonly destination: Destination;
  readonly outputs?: (generated: Generated) => Record<string, Output>;
}

/** A string variable. With a `fallback` it is optional. */
function text(
  name: string,
  description: string,
  rules: readonly Rule[],
  fallback?: string | null,
): Record<string, Variable> {
  const validations = rules.map((rule) => {
    const { condition, message } = validate(name, variable(name), rule);
    return { condition: fallback === null ? or(op(variable(name), '==', null), condition) : condition, message };
  });
  return { [name]: { description, type: types.string, default: fallback, validations } };
}

const name = variable('name');
const namespace = variable('namespace');
const awsPlace = { name, region: variable('region') };
const awsVariables = {
  ...text('region', "The region, if not the provider's.", [AWS_REGION], null),
  ...text('kms_key_id', 'The KMS key that encrypts the value, if not the one that AWS manages.', [NOT_BLANK], null),
};
const recoveryWindow = variable('recovery_window_days');

export const VAULT_STORE: StoreModule = {
  title: "Vault's KV engine, version 2",
  variables: {
    ...text('mount', 'Where the engine is mounted, such as secret.', VAULT_PATH),
    ...text('path', "The secret's path under the mount, without data/.", VAULT_PATH),
    ...text('field', "The secret's one field.", [NOT_BLANK]),
    ...text('namespace', "The Vault namespace, if not the provider's.", [NOT_BLANK], null),
  },
  destination: vaultDestination({ mount: variable('mount'), path: variable('path'), namespace }, variable('field')),
};

/** By the folder of their submodule. */
export const OTHER_STORES: Record<string, StoreModule> = {
  'aws-secrets-manager': {
    title: 'AWS Secrets Manager',
    variables: {
      ...text('name', "The secret's name.", [SECRET_NAME]),
      ...awsVariables,
      recovery_window_days: {
        description: 'How long a destroyed secret can be restored, and its name is taken. 0 deletes it at once.',
        type: types.number,
        default: 30,
        validations: [
          {
            condition: or(op(recoveryWindow, '==', 0), call('contains', call('range', 7, 31), recoveryWindow)),
            message: `recovery_window_days ${BAD_RECOVERY_WINDOW}`,
          },
        ],
      },
    },
    destination: secretsManagerDestination(awsPlace, {
      kms_key_id: variable('kms_key_id'),
      recovery_window_in_days: recoveryWindow,
    }),
  },
  'aws-ssm': {
    title: 'AWS Systems Manager Parameter Store',
    variables: { ...text('name', "The parameter's name.", [PARAMETER_NAME]), ...awsVariables },
    destination: ssmDestination(awsPlace, variable('kms_key_id')),
  },
  'key-vault': {
    title: 'Azure Key Vault',
    variables: {
      ...text('vault_id', "The vault's resource ID.", [VAULT_ID]),
      ...text('name', "The secret's name.", [KEY_VAULT_SECRET_NAME]),
    },
    destination: keyVaultDestination(variable('vault_id'), name),
  },
  'gcp-secret-manager': {
    title: 'Google Secret Manager',
    variables: {
      ...text('secret_id', "The secret's short ID.", [GCP_SECRET_ID]),
      ...text('project', "The project, if not the provider's.", [GCP_PROJECT], null),
    },
    destination: gcpDestination({ secret: variable('secret_id'), project: variable('project') }),
  },
  infisical: {
    title: 'Infisical',
    variables: {
      ...text('name', "The secret's name.", [INFISICAL_NAME]),
      ...text('project_id', "The project's ID, not its slug.", [NOT_BLANK]),
      ...text('environment', "The environment's slug, such as prod.", [NOT_BLANK]),
      ...text('folder', 'The folder of the secret.', [INFISICAL_FOLDER], '/'),
    },
    destination: infisicalDestination({
      name,
      projectId: variable('project_id'),
      environment: variable('environment'),
      folder: variable('folder'),
    }),
  },
  kubernetes: {
    title: 'a Kubernetes Secret, which Terraform cannot read back',
    variables: {
      ...text('name', "The Secret's name.", [OBJECT_NAME]),
      ...text('key', "The Secret's one key.", [DATA_KEY]),
      ...text('namespace', "The Secret's namespace.", [NAMESPACE], 'default'),
      ...metadataVariables,
    },
    destination: kubernetesDestination({
      name,
      namespace,
      key: variable('key'),
      labels: variable('labels'),
      annotations: variable('annotations'),
    }),
    outputs: ({ written, version }) => ({
      name: {
        description: "The Secret's name. Whatever uses it is applied after the Secret.",
        value: after(name, [get(written, 'id')]),
      },
      pod_annotations: {
        description: 'Annotations for a pod template. They change with the value, which rolls the pods.',
        value: entries([[annotationKey(name), call('tostring', version)]]),
      },
    }),
  },
};
