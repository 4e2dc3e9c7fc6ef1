import { Options } from '../../core/options';
import type { SecretSource } from '../../core/source';
import { checked } from '../../core/transforms';
import type { Blocks } from '../../terraform/blocks';
import { ruleCondition } from '../../terraform/conditions';
import { get, template } from '../../terraform/expression';
import type { Rule } from '../../terraform/rule';
import { storeSource, unchangedSincePlan, withRevision, type Reading } from '../read';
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
   * A whole number of 1 or more, or text. Change it to deliver the secret again. A secret that is deleted and made again
   * needs that if it reaches the version that it had, since the provider tells nothing else about it.
   *
   * @default - only a new version of the secret is delivered
   */
  readonly revision?: number | string;
  /**
   * Delivers a `${REFERENCE}` in the value as that text. The provider cannot have it expanded.
   *
   * @default - such a value fails the plan
   */
  readonly keepReferences?: boolean;
}

/** What Infisical takes for a reference to another secret. */
export const NO_REFERENCE: Rule = {
  pattern: /\$\{[\w.@-]+( +[\w@-]+)*\}/,
  forbidden: true,
  message:
    'whose value has a ${reference} that the provider does not expand. Read each part and join them with ' +
    'SecretValue.concat, or give SecretValue.infisical { keepReferences: true } if that text is meant.',
};

export function infisicalSource(given: InfisicalOptions): SecretSource {
  const known = ['name', 'projectId', 'environment', 'folder', 'revision', 'keepReferences', 'provider'] as const;
  const options = new Options('SecretValue.infisical', given, known);
  const place = { name: options.text('name', INFISICAL_NAME), ...infisicalFolder(options) };
  const { keepReferences = false } = given;
  if (typeof keepReferences !== 'boolean') options.fail('keepReferences', 'must be true or false, not a token.');
  const entry = infisicalEntry(place, options.provider(INFISICAL));
  const current = storeSource(entry, [], (blocks) => readCurrent(blocks, place));
  const source = withRevision(current, options.revision());
  if (keepReferences) return source;
  return checked(source, ({ value, label }) => ({
    condition: ruleCondition(NO_REFERENCE, value),
    message: template('needs ', label, ', ', NO_REFERENCE.message),
  }));
}

/** The provider cannot read an earlier version, so a rotation between plan and apply stops the apply. */
function readCurrent(blocks: Blocks, place: InfisicalPlace): Reading {
  const version = lookUp(blocks, place);
  const block = open(blocks, place);
  const check = unchangedSincePlan(infisicalEntry(place), get(block, 'version'), version);
  return { value: get(block, 'value'), version, shownVersion: version, checks: () => [check] };
}
