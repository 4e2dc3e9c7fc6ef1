import { Options } from '../../core/options';
import type { SecretSource } from '../../core/source';
import type { Blocks } from '../../terraform/blocks';
import { get, op, template } from '../../terraform/expression';
import { storeSource, withRevision, type Reading } from '../read';
import {
  INFISICAL,
  INFISICAL_NAME,
  infisicalFolder,
  infisicalEntry,
  open,
  lookUp,
  type InfisicalLocation,
  type InfisicalPlace,
} from './store';

/** Options of `SecretValue.infisical`. */
export interface InfisicalOptions extends InfisicalLocation {
  /** The secret's name. */
  readonly name: string;
  /**
   * A whole number of 1 or more. Raise it to deliver the secret again. Give it for a
   * secret whose value refers to other secrets: their rotation leaves its own version as it is.
   *
   * @default - only a new version of the secret is delivered
   */
  readonly revision?: number;
}

export function infisicalSource(given: InfisicalOptions): SecretSource {
  const known = ['name', 'projectId', 'environment', 'folder', 'revision', 'provider'] as const;
  const options = new Options('SecretValue.infisical', given, known);
  const place = { name: options.text('name', INFISICAL_NAME), ...infisicalFolder(options) };
  const revision = options.revision();
  const source = storeSource(infisicalEntry(place, options.provider(INFISICAL)), [], (blocks) =>
    readCurrent(blocks, place),
  );
  return withRevision(source, revision);
}

/** The provider cannot read an earlier version, so a rotation between plan and apply stops the apply. */
function readCurrent(blocks: Blocks, place: InfisicalPlace): Reading {
  const version = lookUp(blocks, place);
  const block = open(blocks, place);
  const message = template('needs ', infisicalEntry(place).label, ', which has changed since the plan. Plan again.');
  return {
    value: get(block, 'value'),
    version,
    checks: () => [{ condition: op(get(block, 'version'), '==', version), message }],
  };
}
