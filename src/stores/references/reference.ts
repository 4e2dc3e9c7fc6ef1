import type { TerraformProvider } from 'cdktf';
import type { Store } from '../store';

/** Options of `SecretValue.parse`. */
export interface ParseOptions {
  /**
   * A whole number of 1 or more, for references to SSM and Key Vault that pin no version. Raise it to deliver their
   * latest versions again. It also makes Infisical's be delivered again. The other stores need none.
   *
   * @default - such references are refused
   */
  readonly revision?: number;
  /**
   * Providers with an alias, at most one of each type. A reference uses the one that serves its store.
   *
   * @default - the stack's default providers
   */
  readonly providers?: TerraformProvider[];
  /**
   * Vault mounts that have a '/' in them, such as `teams/kv`. A reference does not say where its mount ends.
   *
   * @default - the first name of the path is the mount
   */
  readonly vaultMounts?: string[];
}

export function providerFor(store: Store, options: ParseOptions): TerraformProvider | undefined {
  const [provider, rival] = (options.providers ?? []).filter((each) => each.terraformResourceType === store.provider);
  if (rival) throw new Error(`providers has two of the type ${store.provider}. Keep one.`);
  return provider;
}

/** The options of a store that needs a pinned version or a revision. */
export function versionOrRevision<T>(
  version: T | undefined,
  options: ParseOptions,
): { version: T } | { revision: number } {
  if (version !== undefined) return { version };
  if (options.revision !== undefined) return { revision: options.revision };
  throw new Error(
    'this store does not tell its version without the value. Pin a version in the reference, or give the option ' +
      '{ revision: 1 } and raise it after each rotation.',
  );
}

export function versionNumber(text: string | undefined): number | undefined {
  if (text !== undefined && !/^[1-9][0-9]*$/.test(text)) throw new Error('the version must be a number of 1 or more.');
  return text === undefined ? undefined : Number(text);
}
