import { endsSecret, namesPublicValue, namesStoredSetting } from '../model/names';
import type { Field, Resource } from '../model/resource';
import { type SecretField, secretFields } from '../model/secret-fields';
import { textOf } from '../model/text';
import { type Catalog, isWithin } from './catalog';
import { type Arguments, isOverridden, isStore, labelsOf, purposeOf } from './exceptions';

/** Where a store of a provider without a schema most likely takes its value. */
const VALUES = ['value', 'plaintext_value', 'string_value', 'secret_value', 'text', 'data', 'payload'];

/** The switches by which a service hides a variable's value. */
const HIDING = ['sensitive', 'secured', 'is_secret'];

/** The first label is the entry's name in its store, which decides that it is a setting. */
function nameFrom(labels: readonly string[]): string {
  const [first = ''] = labels;
  return namesStoredSetting(first) ? first : labels.toReversed().join('.');
}

/** `terraform_data` keeps versions and descriptions under a secret's name, so there that name alone proves nothing. */
function isRecordOf(type: string, { field: { value } }: SecretField): boolean {
  return type === 'terraform_data' && value.kind === 'unknown' && !value.ref && !value.marks.secrets;
}

/** The secrets that a block is given, in write-only arguments too. */
export function argumentSecrets(
  catalog: Catalog,
  { type, address, body }: Pick<Resource, 'type' | 'address' | 'body'>,
  get: Arguments = (name) => body.get(name),
): SecretField[] {
  if (type === 'output') {
    // People also hide commands and the names of Secrets, which are written out.
    const isHidden =
      get('sensitive').text === 'true' &&
      get('value').value.kind !== 'literal' &&
      get('value').value.kind !== 'template';
    const holds = isHidden && endsSecret(address) && !namesPublicValue(address) ? 'store' : undefined;
    return secretFields(get('value'), { name: address, holds }, ['value']);
  }
  const { sensitive = [], writeOnly = {} } = catalog.block(type) ?? { sensitive: isStore(type) ? VALUES : [] };
  // A provider gives a twin to what it takes for a secret, whether or not it marks that sensitive.
  const marked = [...sensitive, ...Object.entries(writeOnly).flatMap(([plain, { argument }]) => [plain, argument])];

  const inArgument = (field: Field, path: readonly string[], owner: Field): SecretField[] => {
    const dotted = path.join('.');
    if (marked.includes(dotted)) {
      const hasTwin = sensitive.includes(dotted) && Object.hasOwn(writeOnly, dotted) && !isStore(type);
      const holds = purposeOf(type, dotted.replace(/_wo$/, ''), get) ?? (hasTwin ? 'store' : undefined);
      const isEntry = isStore(type) || dotted === 'value';
      const labels =
        path.at(-1) === 'name'
          ? []
          : path.length > 1
            ? [owner.get('name').text ?? '']
            : isEntry
              ? labelsOf(address, get)
              : [];
      const isOneValue = holds !== 'secret' && field.value.kind !== 'object' && labels.length > 0;
      const name = isOneValue ? nameFrom(labels) : holds === 'store' ? '' : dotted;
      return secretFields(field, { name, holds }, path);
    }
    // Many resources are one variable or setting, with its name beside its value.
    if (dotted === 'value') {
      const holds = HIDING.some((name) => get(name).text === 'true') ? 'store' : undefined;
      return secretFields(field, { name: nameFrom(labelsOf(address, get)), holds }, path);
    }
    if (/^(sensitive|secure)_\w*(vars|variables)$/.test(dotted))
      return secretFields(field, { name: '', holds: 'store' }, path);
    if (!marked.some((inner) => isWithin(inner, dotted))) return secretFields(field, { name: dotted }, path);
    return field
      .items()
      .flatMap((item) =>
        item.value.kind === 'object' ? inBlock(item, path) : secretFields(item, { name: dotted }, path),
      );
  };
  const inBlock = (block: Field, path: readonly string[]): SecretField[] =>
    block.entries().flatMap(({ key, field }) => inArgument(field, [...path, textOf(key) ?? '*'], block));
  return inBlock(body, []).filter((found) => !isOverridden({ type, body }, found) && !isRecordOf(type, found));
}
