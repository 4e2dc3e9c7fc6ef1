import { Options } from '../../core/options';
import { noted } from '../../terraform/body';
import { call, get, op, type Expr } from '../../terraform/expression';
import type { Entry } from '../store';
import { ENTRY, lifecycleOf, type Destination, type Folder } from '../write';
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
}

export function checkedInfisicalDestination(given: InfisicalDestinationOptions): Destination | Folder {
  const known = ['name', 'projectId', 'environment', 'folder', 'provider'] as const;
  const options = new Options('SecretDestination.infisical', given, known);
  const [folder, provider] = [infisicalFolder(options), options.provider(INFISICAL)];
  const at = (name: Expr): Destination => infisicalDestination({ name, ...folder }, provider);
  return options.has('name') ? at(options.text('name', INFISICAL_NAME)) : { keyRule: INFISICAL_NAME, at };
}

export function infisicalDestination(place: InfisicalPlace, provider?: Entry['provider']): Destination {
  const message = 'has white space at an end, which Infisical would remove. Use trimmed() if that is harmless.';
  return {
    entry: infisicalEntry(place, provider),
    settings: [],
    noOverwrite: 'Delete the secret first, or use another name.',
    checks: (value) => [{ condition: op(call('trimspace', value), '==', value), message }],
    write(blocks, { value, plannedAt, dependsOn, protection }) {
      const rising = call('tonumber', call('formatdate', 'YYYYMMDDhhmmss', plannedAt));
      const resource = blocks.resource('infisical_secret', ENTRY, {
        ...address(place),
        value_wo: value,
        value_wo_version: noted('The provider refuses a number that falls.', rising),
        depends_on: dependsOn,
        lifecycle: lifecycleOf(protection),
      });
      return {
        resource,
        created: get(resource, 'id'),
        current: lookUp(blocks, place, [resource]),
        locator: place.name,
      };
    },
    readBack: (blocks, name) => get(open(blocks, { ...place, name }), 'value'),
  };
}
