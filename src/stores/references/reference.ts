import type { TerraformProvider } from 'cdktf';
import type { SecretSource } from '../../core/source';
import { jsonField } from '../../core/transforms';
import type { Store } from '../store';

/** Options of `SecretValue.parse`. */
export interface ParseOptions {
  /**
   * A whole number of 1 or more, or text, for references to SSM, Key Vault, Infisical and Vault's KV version 1 that
   * pin no version. Change it to deliver their latest values again.
   *
   * @default - a store that tells its version is followed, and any other is refused
   */
  readonly revision?: number | string;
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
  /**
   * Vault mounts of KV version 1. References to them need `revision`.
   *
   * @default - every mount is KV version 2
   */
  readonly vaultKv1Mounts?: string[];
}

/** The parts of `ref+SCHEME://PATH?QUERY#/FIELD/FIELD`, decoded. */
export interface ValsUri {
  readonly path: string;
  readonly query: Readonly<Record<string, string | undefined>>;
  readonly fields: readonly string[];
}

/** How vals names a store's secrets. An error's message follows the name of the reference. */
export interface ValsSyntax {
  readonly scheme: string;
  readonly parameters: readonly string[];
  source(uri: ValsUri, options: ParseOptions): SecretSource;
}

/** How CloudFormation names a store's secrets: `{{resolve:SERVICE:NAME:SEGMENT:SEGMENT}}`. */
export interface CloudFormationSyntax {
  readonly services: readonly string[];
  /** How many of the segments between colons a name takes up that is an ARN. */
  readonly arnSegments: number;
  /** An empty segment is undefined. */
  source(name: string, segments: readonly (string | undefined)[], options: ParseOptions): SecretSource;
}

export function within(source: SecretSource, fields: readonly string[]): SecretSource {
  return fields.length > 0 ? jsonField(source, fields) : source;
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
): { version: T } | { revision: number | string } {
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
