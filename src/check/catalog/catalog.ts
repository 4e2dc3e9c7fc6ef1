import { hintsAtSecret, namesSecretMaker } from '../model/names';
import { SCHEMAS } from './generated';
import { type BlockSchema, type Schemas, type WriteOnly, providerOf } from './schema';

/** An ephemeral resource that can take the place of a resource or data source. */
export interface EphemeralForm {
  /** Without `ephemeral.`. */
  readonly type: string;
  readonly since: string;
}

/** Ephemeral resources that do the work of a block of another name, or of a resource that manages no object. */
const RENAMED = new Map(
  Object.entries({
    random_string: 'random_password',
    random_id: 'random_bytes',
    'data.google_secret_manager_secret_version_access': 'google_secret_manager_secret_version',
    'data.azurerm_key_vault_certificate_data': 'azurerm_key_vault_certificate',
    'data.infisical_secrets': 'infisical_secret',
    'data.vault_kv_secret': 'vault_generic_secret',
    kubernetes_token_request_v1: 'kubernetes_token_request_v1',
  }),
);

/** These resources exist only in state. An ephemeral namesake of any other would not manage its object. */
const GENERATOR = /^(random_|tls_private_key$|data\.aws_secretsmanager_random_password$)/;

export function isGenerator(type: string): boolean {
  return GENERATOR.test(type.replace(/^ephemeral\./, ''));
}

/** What providers' schemas say about secrets. A data source's type starts with `data.`. */
export class Catalog {
  private readonly providers: ReadonlyMap<string, Schemas[string]>;

  /** `extra` describes more providers, or other versions of the known ones. */
  constructor(...extra: Schemas[]) {
    this.providers = new Map([SCHEMAS, ...extra].flatMap((schemas) => Object.entries(schemas)));
  }

  /** `undefined` when the type's provider is not known, or the type sounds secret and is newer than its schema. */
  block(type: string): BlockSchema | undefined {
    const blocks = this.providers.get(providerOf(type))?.blocks;
    if (!blocks || Object.hasOwn(blocks, type)) return blocks?.[type];
    return namesSecretMaker(type) ? undefined : {};
  }

  /** Whether no schema describes the type, and its name hints at a secret. */
  isSuspect(type: string): boolean {
    return !this.block(type) && !type.startsWith('ephemeral.') && hintsAtSecret(type);
  }

  /** The write-only twin of the argument at the path, or of the one that the path leads into. */
  writeOnly(type: string, path: string): WriteOnly | undefined {
    return Object.entries(this.block(type)?.writeOnly ?? {}).find(([plain]) => isWithin(path, plain))?.[1];
  }

  /** Without a schema, the name's ending decides. */
  isWriteOnly(type: string, path: string): boolean {
    const twins = Object.values(this.block(type)?.writeOnly ?? {});
    return /_wo(\.|$)/.test(path) || twins.some(({ argument }) => isWithin(path, argument));
  }

  ephemeralForm(type: string): EphemeralForm | undefined {
    if (!type.startsWith('data.') && !isGenerator(type) && !RENAMED.has(type)) return undefined;
    const name = RENAMED.get(type) ?? type.replace(/^data\./, '');
    const since = this.block(`ephemeral.${name}`)?.since;
    return since === undefined ? undefined : { type: name, since };
  }
}

/** Whether a dotted path is the other, or leads into it. */
export function isWithin(path: string, outer: string): boolean {
  return path.startsWith(outer) && (path.length === outer.length || path[outer.length] === '.');
}
