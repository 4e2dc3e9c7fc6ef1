import { Options } from '../../core/options';
import type { SecretSource } from '../../core/source';
import { base64Decoded } from '../../core/transforms';
import type { Blocks } from '../../terraform/blocks';
import { get, type Expr } from '../../terraform/expression';
import type { Rule } from '../../terraform/rule';
import { storeSource, type Reading } from '../read';
import { GCP, GCP_SECRET_ID, GCP_PROJECT, gcpEntry, lookUp, open, type GcpOptions, type GcpPlace } from './store';

/** Options of `SecretValue.gcpSecretManager`. */
export interface GcpSecretManagerOptions extends GcpOptions {
  /**
   * A version's number or alias. An alias is followed when it moves.
   *
   * @default 'latest'
   */
  readonly version?: string;
}

const VERSION: Rule = { pattern: /^([1-9][0-9]*|[A-Za-z][\w-]*)$/, message: "must be a version's number or alias." };

export function gcpSource(secretId: string, given?: GcpSecretManagerOptions): SecretSource {
  const options = new Options('SecretValue.gcpSecretManager', given, ['project', 'version', 'provider']);
  const secret = options.argument('secretId', secretId, GCP_SECRET_ID);
  const place = { secret, project: options.optionalText('project', GCP_PROJECT) };
  const version = given?.version === 'latest' ? undefined : options.optionalText('version', VERSION);
  const entry = gcpEntry(place, options.provider(GCP));
  const encoded = storeSource(entry, [version ?? null], (blocks) =>
    read(blocks, place, lookUp(blocks, place, version)),
  );
  return { ...base64Decoded(encoded), describe: encoded.describe };
}

/** Gives base64, since a payload may be any bytes. */
function read(blocks: Blocks, place: GcpPlace, found: Expr): Reading {
  return {
    value: open(blocks, place, get(found, 'version'), true),
    // A secret that is removed and made again counts from 1 again.
    version: [get(found, 'version'), get(found, 'create_time')],
    shownVersion: get(found, 'version'),
  };
}
