import { Options } from '../../core/options';
import type { Blocks } from '../../terraform/blocks';
import { get, template, type Expr, type Term } from '../../terraform/expression';
import type { Rule } from '../../terraform/rule';
import { NOT_BLANK, type Entry, type Store, type StoreOptions } from '../store';

/** Names a secret of Vault's KV engine. */
export interface VaultLocation extends StoreOptions {
  /** Where the engine is mounted, such as `secret`. */
  readonly mount: string;
  /** The secret's path under the mount, without `data/`. */
  readonly path: string;
  /**
   * The Vault namespace that holds the mount.
   *
   * @default - the provider's namespace
   */
  readonly namespace?: string;
}

export const VAULT: Store = {
  id: 'vault',
  title: 'Vault',
  provider: 'vault',
  requirement: { source: 'hashicorp/vault', version: '>= 5.9.0, < 6.0.0' },
  lowestVersion: '5.8.0',
  install: 'npm install @cdktf/provider-vault, then new VaultProvider(...)',
};

export const VAULT_PATH: readonly Rule[] = [
  {
    pattern: /^[^/\r\n]+(\/[^/\r\n]+)*$/,
    message: "must be names joined by '/', with no '/' at either end, such as apps/db.",
  },
  {
    pattern: /(^|\/)\.\.?(\/|$)/,
    forbidden: true,
    message: "must not have '.' or '..' as a name. Give the full path.",
  },
];

export interface VaultPlace {
  readonly mount: Expr;
  readonly path: Expr;
  readonly namespace?: Expr;
}

export function vaultPlace(options: Options<VaultLocation>): VaultPlace {
  return {
    mount: options.text('mount', ...VAULT_PATH),
    path: options.text('path', ...VAULT_PATH),
    namespace: options.optionalText('namespace', NOT_BLANK),
  };
}

export function vaultEntry({ mount, path, namespace }: VaultPlace, provider?: Entry['provider']): Entry {
  const name = template(mount, '/', path);
  return { store: VAULT, provider, place: [name, namespace ?? null], label: template('the Vault secret ', name) };
}

/** Gives the secret's fields as JSON. */
export function open(blocks: Blocks, { mount, path, namespace }: VaultPlace, version: Term, dependsOn?: Expr[]): Expr {
  const body = { path: template(mount, '/data/', path), version, namespace, depends_on: dependsOn };
  const comment = 'Not vault_kv_secret_v2, which cannot read a secret in which any field is not text.';
  return get(blocks.ephemeral('vault_generic_secret', 'value', body, comment), 'data_json');
}
