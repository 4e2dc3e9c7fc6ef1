import type { Blocks } from '../../terraform/blocks';
import { get, template, type Expr } from '../../terraform/expression';
import type { Rule } from '../../terraform/rule';
import type { Entry, Store, StoreOptions } from '../store';

/** What the options of Google Secret Manager have. */
export interface GcpOptions extends StoreOptions {
  /**
   * The project's ID or number.
   *
   * @default - the provider's project
   */
  readonly project?: string;
}

export const GCP: Store = {
  id: 'gcp',
  title: 'Google',
  provider: 'google',
  requirement: { source: 'hashicorp/google', version: '>= 7.33.0, < 8.0.0' },
  lowestVersion: '7.33.0',
  defaulted: 'project',
  install: 'npm install @cdktf/provider-google, then new GoogleProvider(...)',
};

export const GCP_SECRET_ID: Rule = {
  pattern: /^[\w-]{1,255}$/,
  message: "must be a secret's short ID: 1 to 255 letters, digits, '_' and '-'. Give the project on its own.",
};

export const GCP_PROJECT: Rule = { pattern: /^[a-z0-9][a-z0-9.:-]*$/, message: "must be a project's ID or number." };

export interface GcpPlace {
  readonly secret: Expr;
  readonly project?: Expr;
}

export function gcpEntry({ secret, project }: GcpPlace, provider?: Entry['provider']): Entry {
  return { store: GCP, provider, place: [secret, project ?? null], label: template('the Google secret ', secret) };
}

export function lookUp(blocks: Blocks, place: GcpPlace, version?: Expr, dependsOn?: Expr[]): Expr {
  const body = { ...place, version, fetch_secret_data: false, depends_on: dependsOn };
  return blocks.data('google_secret_manager_secret_version', 'version', body);
}

export function open(blocks: Blocks, place: GcpPlace, version: Expr, base64?: true): Expr {
  const body = { ...place, version, is_secret_data_base64: base64 };
  return get(blocks.ephemeral('google_secret_manager_secret_version', 'value', body), 'secret_data');
}
