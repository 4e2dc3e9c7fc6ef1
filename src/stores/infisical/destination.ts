import { stampOf } from '../../core/confirmed-write';
import { Options } from '../../core/options';
import type { SourceCheck } from '../../core/source';
import { noted } from '../../terraform/body';
import { ruleCondition } from '../../terraform/conditions';
import { call, choose, get, op, ref, type Expr, type Term } from '../../terraform/expression';
import { ENTRY, type Destination, type Folder } from '../destination';
import type { Entry } from '../store';
import { lifecycleOf } from '../write';
import { NO_REFERENCE } from './source';
import {
  INFISICAL,
  INFISICAL_NAME,
  infisicalFolder,
  infisicalEntry,
  address,
  open,
  lookUp,
  type InfisicalLocation,
  type InfisicalPlace,
} from './store';

/** Options of `SecretDestination.infisical`. */
export interface InfisicalDestinationOptions extends InfisicalLocation {
  /**
   * The secret's name.
   *
   * @default - each key of a PushSecret's `values` is a secret of its own
   */
  readonly name?: string;
  /**
   * Writes a secret that holds a `${REFERENCE}`, which Infisical's other readers replace.
   *
   * @default - such a secret fails the plan
   */
  readonly keepReferences?: boolean;
}

export function checkedInfisicalDestination(given: InfisicalDestinationOptions): Destination | Folder {
  const known = ['name', 'projectId', 'environment', 'folder', 'keepReferences', 'provider'] as const;
  const options = new Options('SecretDestination.infisical', given, known);
  const [folder, provider] = [infisicalFolder(options), options.provider(INFISICAL)];
  const { keepReferences = false } = given;
  if (typeof keepReferences !== 'boolean') options.fail('keepReferences', 'must be true or false, not a token.');
  const references = { kept: keepReferences, option: 'keepReferences' };
  const at = (name: Expr): Destination => infisicalDestination({ name, ...folder }, references, provider);
  return options.has('name') ? at(options.text('name', INFISICAL_NAME)) : { keyRule: INFISICAL_NAME, at };
}

/** Infisical removes white space around a value, byte order marks too, but keeps one newline at its end. */
function survives(value: Expr): SourceCheck {
  const inner = call('trimsuffix', value, '\n');
  return {
    condition: op(call('trim', call('trimspace', inner), '\uFEFF'), '==', inner),
    message: 'has white space at an end, which Infisical would remove. Use trimmed() if that is harmless.',
  };
}

/** Whether a value may hold a reference, and what the user calls that option. */
interface References {
  readonly kept: Term;
  readonly option: string;
}

function staysText(value: Expr, { kept, option }: References): SourceCheck {
  return {
    condition: choose(kept, true, ruleCondition(NO_REFERENCE, value)),
    message: `has a \${reference}, which Infisical replaces for its other readers. Set ${option} if that is meant.`,
  };
}

export function infisicalDestination(
  place: InfisicalPlace,
  references: References,
  provider?: Entry['provider'],
): Destination {
  return {
    entry: infisicalEntry(place, provider),
    settings: [],
    noOverwrite: 'Import the secret with the ID write-only:PROJECT:ENVIRONMENT:FOLDER:NAME, or use another name.',
    checks: (value, isSecret) => [
      survives(value),
      ...(isSecret && references.kept !== true ? [staysText(value, references)] : []),
    ],
    write(blocks, { value, attempt, protection, guards }) {
      const ignored = noted('What others add stays.', ['metadata', 'tag_ids', 'secret_reminder'].map(ref));
      const resource = blocks.resource('infisical_secret', ENTRY, {
        ...address(place),
        value_wo: value,
        value_wo_version: noted('The provider refuses a number that falls.', stampOf(attempt)),
        depends_on: [attempt],
        lifecycle: lifecycleOf({ ...protection, ignore_changes: ignored }, guards),
      });
      const created = get(resource, 'id');
      return {
        resource,
        created,
        current: lookUp(blocks, place, [resource]),
        locator: place.name,
        versionBefore: (reading) => lookUp(reading, place),
      };
    },
    read: {
      written: (blocks, name) => get(open(blocks, { ...place, name }), 'value'),
      live: (blocks) => get(open(blocks, place), 'value'),
    },
  };
}
