import { Options } from '../../core/options';
import type { Blocks } from '../../terraform/blocks';
import { conditions, nested } from '../../terraform/body';
import { ruleCondition } from '../../terraform/conditions';
import { expr, get, hasToken, template, type Expr } from '../../terraform/expression';
import type { Rule } from '../../terraform/rule';
import { NOT_BLANK, type Entry, type Store, type StoreOptions } from '../store';

/** Names a folder of secrets in Infisical. */
export interface InfisicalLocation extends StoreOptions {
  /** The project's ID, not its slug. */
  readonly projectId: string;
  /** The environment's slug, such as `prod`. */
  readonly environment: string;
  /**
   * The path of the secret's folder.
   *
   * @default '/'
   */
  readonly folder?: string;
}

export const INFISICAL: Store = {
  id: 'infisical',
  title: 'Infisical',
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

/** The provider puts a name into a URL as it is, where `API#2` names the secret `API`. */
export const INFISICAL_NAME: Rule = {
  pattern: /^[^/:#?%\r\n]+$/,
  message: "must be a secret's name, without '/', ':', '#', '?' or '%'. Give the folder on its own.",
};

export interface InfisicalPlace {
  readonly name: Expr;
  readonly projectId: Expr;
  readonly environment: Expr;
  readonly folder: Expr;
}

export function infisicalFolder(options: Options<InfisicalLocation>): Omit<InfisicalPlace, 'name'> {
  return {
    projectId: options.text('projectId', NOT_BLANK),
    environment: options.text('environment', NOT_BLANK),
    folder: options.optionalText('folder', INFISICAL_FOLDER) ?? expr('/'),
  };
}

export function infisicalEntry(place: InfisicalPlace, provider?: Entry['provider']): Entry {
  const { name, projectId, environment, folder } = place;
  const label = template('the Infisical secret ', name, ' in ', environment, ':', folder);
  return { store: INFISICAL, provider, place: [name, projectId, environment, folder], label };
}

export function address({ name, projectId, environment, folder }: InfisicalPlace): Record<string, Expr> {
  return { name, env_slug: environment, folder_path: folder, workspace_id: projectId };
}

export function open(blocks: Blocks, place: InfisicalPlace): Expr {
  const named = {
    condition: ruleCondition(INFISICAL_NAME, place.name),
    message: template('The name of ', infisicalEntry(place).label, ' ', INFISICAL_NAME.message),
  };
  const lifecycle = hasToken(place.name) ? nested({ precondition: conditions([named]) }) : undefined;
  return blocks.ephemeral('infisical_secret', 'value', { ...address(place), lifecycle });
}

export function lookUp(
  blocks: Blocks,
  { name, projectId, environment, folder }: InfisicalPlace,
  dependsOn?: Expr[],
): Expr {
  const body = {
    name,
    environment_slug: environment,
    folder_path: folder,
    project_id: projectId,
    depends_on: dependsOn,
  };
  return get(blocks.data('infisical_secret_metadata', 'version', body), 'secret_version');
}
