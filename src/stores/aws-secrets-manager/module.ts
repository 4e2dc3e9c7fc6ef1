import { call, op, or } from '../../terraform/expression';
import { AWS_INPUTS } from '../aws';
import type { StoreModule } from '../module';
import { BAD_RECOVERY_WINDOW, SECRET_NAME, secretsManagerDestination } from './destination';

export const storeModule: StoreModule = {
  folder: 'aws-secrets-manager',
  title: 'AWS Secrets Manager',
  inputs: {
    name: { description: "The secret's name.", rules: [SECRET_NAME] },
    ...AWS_INPUTS,
    recovery_window_days: {
      description: 'How long a destroyed secret can be restored, and its name is taken. 0 deletes it at once.',
      type: 'number',
      default: 30,
      check: (days) => ({
        condition: or(op(days, '==', 0), call('contains', call('range', 7, 31), days)),
        message: BAD_RECOVERY_WINDOW,
      }),
    },
  },
  destination: (input) =>
    secretsManagerDestination(
      { name: input('name'), region: input('region') },
      { kms_key_id: input('kms_key_id'), recovery_window_in_days: input('recovery_window_days') },
    ),
};
