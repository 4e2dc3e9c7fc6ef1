import { addressOf } from '../../hcl/module';
import { Blocked } from '../blocked';
import type { Changes } from '../changes';
import type { Located } from '../project';
import { argumentOf, attributeRead, literalOf, referenceOf, repeatOf, resolved, typeOf } from '../uses';

/** How the module generated-secret takes over one type of resource. */
export interface StoreForm {
  readonly module: string;
  readonly provider: string;
  /** The module's variable for each argument. One with none is left to `place`, or has no meaning there. */
  readonly arguments: Readonly<Record<string, string | undefined>>;
  /** Arguments that the module lacks, and without which the entry stays as it is. */
  readonly drops?: readonly string[];
  /** The module's output for each attribute. */
  readonly outputs?: Readonly<Record<string, ((call: string) => string) | undefined>>;
  /** The module's resource that the entry moves to. Without one, the entry is forgotten and written over. */
  readonly movesTo?: string;
  /** The lines that say where the entry is. */
  place(changes: Changes, entry: Located & { readonly form: StoreForm }): () => string[];
}

const passedOn: StoreForm['place'] = (changes, { module, block, form }) => {
  const editor = changes.editor(module, block);
  return () =>
    [...block.body().attributes].flatMap(([name, attribute]) => {
      const variable = form.arguments[name];
      return variable ? `${variable} = ${editor.code(attribute.expression())}` : [];
    });
};

/** For a version of a secret that stays the user's own resource. The module takes its name, and no ID or ARN. */
function inSecret(argument: string, type: string, attributes: readonly string[]): StoreForm['place'] {
  return (changes, entry) => {
    const { module, block } = entry;
    const given = argumentOf(block, argument);
    const value = given && resolved(module, given);
    const reference = referenceOf(value);
    const secret = reference && module.blocks.get(reference.address);
    const isOwn =
      secret &&
      typeOf(secret).replace('data.', '') === type &&
      reference.steps.length === (repeatOf(secret) ? 2 : 1) &&
      (value === given || !repeatOf(secret)) &&
      attributeRead(reference);
    if (!isOwn && !(given && /^(?!projects\/)[^:]+$/.test(literalOf(value) ?? ':'))) {
      throw new Blocked(
        block.at,
        `the name of the secret of ${addressOf(block)} cannot be told. Refer to its ${type} in ${argument}.`,
      );
    }
    const instance =
      given && value === given
        ? changes
            .editor(module, block)
            .code(given)
            .replace(/\.\w+$/, '')
        : reference?.address;
    const others = passedOn(changes, entry);
    const names = isOwn
      ? attributes.map((name) => `${name} = ${instance}.${name}`)
      : [`${attributes[0]} = ${JSON.stringify(literalOf(value))}`];
    return () => [
      ...names,
      ...others().filter((line) => !names.some((name) => name.split(' ')[0] === line.split(' ')[0])),
      'overwrite = true',
    ];
  };
}

export const STORES: Readonly<Record<string, StoreForm | undefined>> = {
  vault_kv_secret_v2: {
    module: 'generated-secret',
    provider: 'vault',
    arguments: { mount: 'mount', name: 'path', namespace: 'namespace' },
    drops: ['delete_all_versions', 'disable_read'],
    place: passedOn,
  },
  aws_secretsmanager_secret_version: {
    module: 'generated-secret/aws-secrets-manager',
    provider: 'aws',
    arguments: { secret_id: undefined, region: 'region' },
    place: inSecret('secret_id', 'aws_secretsmanager_secret', ['name']),
  },
  aws_ssm_parameter: {
    module: 'generated-secret/aws-ssm',
    provider: 'aws',
    arguments: {
      name: 'name',
      region: 'region',
      key_id: 'kms_key_id',
      type: undefined,
      overwrite: undefined,
    },
    drops: ['description', 'allowed_pattern'],
    place: passedOn,
  },
  azurerm_key_vault_secret: {
    module: 'generated-secret/key-vault',
    provider: 'azurerm',
    arguments: {
      name: 'name',
      key_vault_id: 'vault_id',
      content_type: 'content_type',
      expiration_date: 'expiration_date',
      tags: 'tags',
    },
    outputs: {
      id: (call) => `"\${${call}.url}/\${${call}.version}"`,
      versionless_id: (call) => `${call}.url`,
      version: (call) => `${call}.version`,
    },
    movesTo: 'azurerm_key_vault_secret.entry',
    place: passedOn,
  },
  google_secret_manager_secret_version: {
    module: 'generated-secret/gcp-secret-manager',
    provider: 'google',
    arguments: { secret: undefined, project: 'project', deletion_policy: undefined },
    place: inSecret('secret', 'google_secret_manager_secret', ['secret_id', 'project']),
  },
};
