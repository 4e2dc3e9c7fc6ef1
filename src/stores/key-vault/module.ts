import { and, call, get, object, op } from '../../terraform/expression';
import type { StoreModule } from '../module';
import { NOT_BLANK } from '../store';
import { knownAfter } from '../write';
import { keyVaultDestination, UTC_TIME } from './destination';
import { VAULT_ID } from './rules';
import { KEY_VAULT_SECRET_NAME } from './store';

export const storeModule: StoreModule = {
  folder: 'key-vault',
  title: 'Azure Key Vault',
  inputs: {
    name: { description: "The secret's name.", rules: [KEY_VAULT_SECRET_NAME] },
    vault_id: { description: "The vault's resource ID. It must be in the provider's subscription.", rules: [VAULT_ID] },
    expiration_date: {
      description: 'When the secret expires, in UTC, such as 2030-01-31T00:00:00Z.',
      rules: [UTC_TIME],
      default: null,
    },
    validity_days: {
      description: 'The secret expires this many days after each write. It excludes expiration_date.',
      type: 'number',
      default: null,
      check: (days, input) => ({
        condition: and(
          op(days, '>=', 1),
          op(call('floor', days), '==', days),
          op(input('expiration_date'), '==', null),
        ),
        message: 'must be a whole number of 1 or more, and excludes expiration_date.',
      }),
    },
    content_type: { description: 'A hint for readers, such as text/plain.', rules: [NOT_BLANK], default: null },
    tags: { description: 'Tags of the secret. Those that others add stay.', type: 'map', default: object({}) },
  },
  destination: (input) =>
    keyVaultDestination(input('vault_id'), input('name'), {
      expirationDate: input('expiration_date'),
      validityDays: input('validity_days'),
      contentType: input('content_type'),
      tags: input('tags'),
    }),
  outputs: ({ resource, writeId, current }) => ({
    url: {
      description: "The secret's URL, without a version. Whatever uses it is applied after the write.",
      value: get(resource, 'versionless_id'),
    },
    version: {
      description: "The secret's current version. A plan that writes does not know it yet.",
      value: knownAfter(writeId, current),
    },
  }),
};
