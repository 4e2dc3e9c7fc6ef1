import { noted } from '../terraform/body';
import { call, expr, get, op, template, type Expr } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import type { SecretSource } from '../value/source';
import { Options } from './options';
import { storeSource, withRevision, type Reading } from './read';
import { NOT_BLANK, type Blocks, type Entry, type Store, type StoreOptions } from './store';
import { ENTRY, lifecycleOf, type Destination, type Folder } from './write';

/** Names a folder of secrets in Infisical. */
export interface InfisicalLocation extends StoreOptions {
  /** The project's ID, not its slug. */
  readonly projectId: string;
  /** The environment's slug, such as `prod`. */
  readonly environment: string;
  /** @default '/' */
  readonly folder?: string;
}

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

/** Options of `SecretDestination.infisical`. */
export interface InfisicalDestinationOptions extends InfisicalLocation {
  /**
   * The secret's name.
   *
   * @default - each key of a PushSecret's `values` is a secret of its own
   */
  readonly name?: string;
}

export const INFISICAL: Store = {
  id: 'infisical',
  provider: 'infisical',
  requirement: { source: 'infisical/infisical', version: '>= 0.16.15' },
  lowestVersion: '0.16.15',
  install:
    "add 'infisical/infisical' to terraformProviders in cdktf.json, run cdktf get, then new InfisicalProvider(...)",
};

export const INFISICAL_FOLDER: Rule = {
  pattern: /^(\/|(\/[^/]+)+)$/,
  message: "must start with '/' and not end with one, such as /backend. The root is '/'.",
};

export const INFISICAL_NAME: Rule = {
  pattern: /^[^/:\r\n]+$/,
  message: "must be a secret's name, without '/' or ':'. Give the folder on its own.",
};

export interface InfisicalPlace {
  readonly name: Expr;
  readonly projectId: Expr;
  readonly environment: Expr;
  readonly folder: Expr;
}

function infisicalFolder(options: Options<InfisicalLocation>): Omit<InfisicalPlace, 'name'> {
  return {
    projectId: options.text('projectId', NOT_BLANK),
    environment: options.text('environment', NOT_BLANK),
    folder: options.optionalText('folder', INFISICAL_FOLDER) ?? expr('/'),
  };
}

function infisicalEntry(place: InfisicalPlace, provider?: Entry['provider']): Entry {
  const { name, projectId, environment, folder } = place;
  const label = template('the Infisical secret ', name, ' in ', environment, ':', folder);
  return { store: INFISICAL, provider, place: [name, projectId, environment, folder], label };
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

function address({ name, projectId, environment, folder }: InfisicalPlace): Record<string, Expr> {
  return { name, env_slug: environment, folder_path: folder, workspace_id: projectId };
}

function open(blocks: Blocks, place: InfisicalPlace): Expr {
  return blocks.ephemeral('infisical_secret', 'value', address(place));
}

function lookUp(blocks: Blocks, { name, projectId, environment, folder }: InfisicalPlace, dependsOn?: Expr[]): Expr {
  const body = {
    name,
    environment_slug: environment,
    folder_path: folder,
    project_id: projectId,
    depends_on: dependsOn,
  };
  return get(blocks.data('infisical_secret_metadata', 'version', body), 'secret_version');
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
