import { type Catalog, isGenerator, isWithin } from '../catalog/catalog';
import {
  type Arguments,
  computedSecrets,
  expires,
  hasPublicKeys,
  isFilled,
  isNamedSecret,
  isStore,
  mayBeSecret,
  mayBeSetting,
  purposeOf,
  readsMetadata,
} from '../catalog/exceptions';
import { argumentSecrets } from '../catalog/arguments';
import type { Block } from '../hcl/ast';
import { endsSecret, namesCredential, namesPublicValue, namesSecretMaker } from '../model/names';
import { Field } from '../model/resource';
import { type Reference, type Source, type Value, NULL } from '../model/value';

/** A resource, data source or unread module that an expression refers to. */
export interface Target {
  readonly type: string;
  readonly address: string;
  readonly block: Block | undefined;
  /** For each instance that sets the argument, an object that holds it alone. */
  argument(name: string): Value;
}

/** Attributes that are made of an argument of another name. */
const MADE_OF = new Map(
  Object.entries({
    'terraform_data.output': 'input',
    'data.cloudinit_config.rendered': 'part',
    'data.template_cloudinit_config.rendered': 'part',
    'data.null_data_source.outputs': 'inputs',
    'data.kubectl_path_documents.documents': 'sensitive_vars',
    'vault_generic_secret.data': 'data_json',
    'vault_kv_secret.data': 'data_json',
    'vault_kv_secret_v2.data': 'data_json',
  }),
);

export function sourceOf(type: string, address: string, block?: Pick<Block, 'at'>): Source {
  const kind = isGenerator(type) ? 'generator' : /^(data|ephemeral)\./.test(type) ? 'read' : 'attribute';
  return { kind, address, at: block?.at };
}

/** Tells which of a block's attributes are secrets: those that its provider makes, and the arguments that were given one. */
export function attributeMarks(catalog: Catalog, target: Target): Pick<Reference, 'marksAt' | 'secretBelow'> {
  const { type, address, block } = target;
  const instances = (name: string): Field[] => new Field(target.argument(name)).items();
  const get: Arguments = (name) => instances(name)[0]?.get(name) ?? new Field(NULL);

  const source = sourceOf(type, address, block);
  const namesIn = (steps: readonly string[]): string[] => {
    const isKeyed = ['count', 'for_each'].some((name) => block?.body().attributes.has(name));
    return steps.slice(isKeyed ? 1 : 0).filter((step) => !/^(\d+$|\*)/.test(step));
  };
  const makesSecret = (): boolean => isFilled(type, address, get) && !mayBeSetting(type, address, get);

  const secretBelow: Reference['secretBelow'] = (steps) => {
    const path = namesIn(steps).join('.');
    const isAbove = (attribute: string): boolean => path === '' || attribute.startsWith(`${path}.`);
    const isHeld = mayBeSecret(type)
      ? path === '' && isNamedSecret(type, address, get)
      : catalog.block(type)
        ? computedSecrets(catalog, type).some(isAbove) && makesSecret()
        : path === '' && namesSecretMaker(type) && !isStore(type);
    return isHeld ? source : undefined;
  };

  const marksAt: Reference['marksAt'] = (steps) => {
    const last = steps.at(-1) ?? '';
    if (mayBeSecret(type)) {
      const isGenerated = source.kind === 'generator';
      if (isGenerated && !/^(result|hex|dec|id|b64_\w+)$/.test(last)) return undefined;
      const isNamed = (isGenerated || /^(content|body)/.test(last)) && isNamedSecret(type, address, get);
      return isNamed || namesCredential(last) ? { secrets: [source] } : { source };
    }
    if (hasPublicKeys(type) || readsMetadata(type, get) || (namesPublicValue(last) && last !== 'secret_id'))
      return undefined;
    const names = namesIn(steps);
    const [first] = names;
    if (first === undefined) return undefined;
    const path = names.join('.');

    const made = computedSecrets(catalog, type).find((attribute) => isWithin(path, attribute));
    if (made && makesSecret()) {
      return { secrets: [source], ...(expires(type) && { expiring: `${address}.${made}` }) };
    }
    // An entry in a store without a schema gives back what it was given, under whatever name.
    const isEntry = !catalog.block(type) && isStore(type) && !get('value').absent;
    const argument = MADE_OF.get(`${type}.${first}`) ?? (isEntry ? 'value' : first);
    const wanted = [argument, ...names.slice(1)].join('.').replace(/^store\.(sensitive_)?output/, 'store.input');
    const given = type === 'module' ? [] : instances(argument);
    const held = given
      .flatMap((body) => argumentSecrets(catalog, { type, address, body }, get))
      .filter((found) => isWithin(found.path.join('.'), wanted) || isWithin(wanted, found.path.join('.')));
    if (held.length > 0)
      return {
        secrets: [...new Map(held.flatMap(({ sources }) => sources).map((one) => [one.address, one])).values()],
      };
    if (given.length > 0) return {};
    if (made) return path !== made && namesCredential(last) ? { secrets: [source] } : { partOf: source, source };

    const schema = type === 'module' ? undefined : catalog.block(type);
    if (schema)
      return schema.sensitive?.includes(path) && (!block || purposeOf(type, path, get) === 'secret')
        ? { secrets: [source] }
        : undefined;
    const isMade =
      namesSecretMaker(type) &&
      (/^(value|computed|data|map|raw|result|client_configuration)(\.|$)/.test(path) || endsSecret(first));
    return isMade || namesCredential(last) ? { secrets: [source] } : { source };
  };
  return { marksAt, secretBelow };
}
