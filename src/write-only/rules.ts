import type { Rule } from '../terraform/rule';

/** Values that a provider does not pass on as they are, by the type of resource. */
export const VALUE_RULES: Readonly<Record<string, readonly Rule[]>> = {
  postgresql_role: [
    {
      pattern: /\\|^[Nn][Uu][Ll][Ll]$/,
      forbidden: true,
      message:
        'must not hold a backslash or be the word NULL: the postgresql provider would set another password. ' +
        'Choose one without.',
    },
  ],
};

/** Resources that need more than this guard, and what to use for them. */
export const BETTER_WAYS: Readonly<Record<string, string>> = {
  helm_release: 'is a helm_release, which drops its secrets at any other upgrade. Use HelmRelease.',
};
