// Where one resource of a plan or state holds secrets.
import { argumentSecrets } from '../catalog/arguments';
import { type Catalog, isWithin } from '../catalog/catalog';
import {
  computedSecrets,
  isFilled,
  isNamedSecret,
  isStore,
  isVaultMetadata,
  labelsOf,
  purposeOf,
} from '../catalog/exceptions';
import { namesCredential, namesPublicValue, namesSecretMaker, namesStoredSetting } from '../model/names';
import { Field } from '../model/resource';
import { mayHoldCredential, placeOf } from '../model/secret-fields';
import { fromData } from '../model/text';
import { type Path, arrayAt, dig, isRecord, textAt } from '../readers/document';

/** Stands for a value that is known only after apply. */
export const UNKNOWN_VALUE = Symbol('known after apply');

/** One resource instance, output or variable as a plan or state records it. */
export interface Snapshot {
  readonly address: string;
  readonly type: string;
  readonly values: unknown;
  /** The paths in `values` that Terraform or the provider marks sensitive. */
  readonly sensitive: readonly Path[];
  /** Where `values` lies in the document. */
  readonly path: Path;
  /** A plan's account of the arguments that the block sets. */
  readonly expressions?: unknown;
  /** The values that an update in a plan starts from. */
  readonly before?: unknown;
}

export interface SecretPath {
  readonly path: Path;
  /** The provider makes or reads it. */
  readonly isComputed?: boolean;
  /** The place is made for one secret, so that the same text elsewhere is a copy. */
  readonly isItself?: boolean;
}

export const dotted = (path: Path): string => path.filter((step) => typeof step === 'string').join('.');

/** The paths that a schema's path stands for, with an index for each block that it leads through. */
function expanded(data: unknown, names: readonly string[], path: Path = []): Path[] {
  const [name, ...rest] = names;
  if (name === undefined) return [path];
  if (Array.isArray(data)) return data.flatMap((item, index) => expanded(item, names, [...path, index]));
  if (data === UNKNOWN_VALUE) return [path];
  return isRecord(data) && data[name] ? expanded(data[name], rest, [...path, name]) : [];
}

/** What the references of an argument name, without the shorter forms that a plan lists beside each. */
export function referencesOf({ expressions }: Snapshot, path: Path): string[] {
  const inside = (data: unknown): unknown[] =>
    typeof data !== 'object' || data === null
      ? []
      : 'references' in data
        ? [...arrayAt(data, 'references')]
        : Object.values(data).flatMap(inside);
  const all = inside(dig(expressions, ...path.slice(0, 1))).map(String);
  return all.filter((one, index) => !all[index - 1]?.startsWith(`${one}.`) && !all[index - 1]?.startsWith(`${one}[`));
}

/** An argument is also unknown when it is left for the provider to fill, or is made of IDs that are yet to be. */
function mayBeGivenSecret(snapshot: Snapshot, path: Path): boolean {
  const { expressions, values } = snapshot;
  if (expressions === undefined || dig(values, ...path) !== UNKNOWN_VALUE) return true;
  // A plan leaves dynamic blocks out of its account.
  if (dig(expressions, ...path.slice(0, 1)) === undefined) return path.length > 1;
  return !referencesOf(snapshot, path).every((one) => namesPublicValue(one) && !one.startsWith('random_'));
}

/** Places that no schema marks, or that it marks whole although they also hold names and references. */
function particularPaths({ type, values }: Snapshot): Path[] | undefined {
  const all = (...paths: string[]): Path[] => paths.flatMap((path) => expanded(values, path.split('.')));
  if (/azurerm_container_app(_job)?$/.test(type)) return all('secret.value', 'secrets.value');
  // Without decryption, the value is ciphertext.
  if (type === 'data.aws_ssm_parameter' && dig(values, 'with_decryption') === false) return [];
  if (/aws_ssm_parameter$/.test(type)) return dig(values, 'type') === 'SecureString' ? all('value') : [];
  if (/^(data\.)?vault_/.test(type) && isVaultMetadata(textAt(values, 'path'))) return [];
  return undefined;
}

function unmarkedPaths({ type, values }: Snapshot): Path[] {
  const all = (...paths: string[]): Path[] => paths.flatMap((path) => expanded(values, path.split('.')));
  if (type === 'terraform_data') return all('store.output', 'store.sensitive_output');
  if (/^azapi_(update_)?resource$/.test(type)) {
    return all(...['body.value', 'body'].map((body) => `${body}.properties.configuration.secrets.value`)).filter(
      (path) => path.length > 2,
    );
  }
  if (type !== 'kubernetes_manifest') return [];
  const roots = ['manifest', 'manifest.value'].filter((root) => dig(values, ...root.split('.'), 'kind') === 'Secret');
  return all(...roots.flatMap((root) => [`${root}.data`, `${root}.stringData`]));
}

/** A cheap first look, since a large state has millions of values. */
function hasHint(data: unknown): boolean {
  if (typeof data === 'string') return mayHoldCredential(data);
  if (typeof data !== 'object' || data === null) return false;
  for (const key in data) {
    const inner = (data as Record<string, unknown>)[key];
    if (inner && (namesCredential(key) || hasHint(inner))) return true;
  }
  return false;
}

/** What the rules for source files find in the values, by names and formats. */
function writtenPaths(catalog: Catalog, { type, address, values }: Snapshot): Path[] {
  const isWanted = ([name, inner]: [string, unknown]): boolean =>
    type === 'output' || (Boolean(inner) && namesCredential(name)) || hasHint(inner);
  const hinted = Object.entries(isRecord(values) ? values : {}).filter(isWanted);
  if (hinted.length === 0) return [];
  const body = new Field(
    fromData(Object.fromEntries(hinted), { place: (path) => ({ file: '', line: 0, owner: path }) }),
  );
  return argumentSecrets(catalog, { type, address, body }).flatMap(({ field }) => {
    const path = placeOf(field)?.owner as Path | undefined;
    return path ? [path] : [];
  });
}

/** A value's type, and the lines in which this package's records say where each secret is from. */
const DESCRIPTION = /^(input|output)\.(type|(value\.)?sources)\./;

export function secretPaths(catalog: Catalog, snapshot: Snapshot): SecretPath[] {
  const { type, values, address } = snapshot;
  if (type === 'output' || type === 'variable') {
    const isSecret = snapshot.sensitive.length > 0 && !namesPublicValue(address);
    const isWritten = (): boolean => writtenPaths(catalog, { ...snapshot, type: 'output' }).length > 0;
    return isSecret || isWritten() ? [{ path: ['value'], isItself: isSecret }] : [];
  }
  const get = (name: string): Field => new Field(fromData(dig(values, name) ?? null));
  const isSetting = isStore(type) && namesStoredSetting(labelsOf(address, get)[0] ?? '');
  const isGiven = (path: Path): boolean =>
    mayBeGivenSecret(snapshot, path) && !(isSetting && typeof dig(values, ...path) !== 'object');
  const schema = catalog.block(type);
  const made = isNamedSecret(type, address, get)
    ? ['result', 'hex', 'content']
    : schema
      ? computedSecrets(catalog, type)
      : namesSecretMaker(type) && isRecord(values)
        ? Object.keys(values).filter(namesCredential)
        : [];
  const isMade = (path: Path): boolean => made.some((one) => isWithin(dotted(path), one));

  const particular = particularPaths(snapshot);
  if (particular) {
    const own = particular
      .filter(isGiven)
      .map((path) => ({ path, isItself: path.length === 1, isComputed: isMade(path) }));
    return type.includes('container_app')
      ? [...own, ...writtenPaths(catalog, snapshot).map((path) => ({ path }))]
      : own;
  }
  const computed =
    made.length > 0 && isFilled(type, address, get) ? made.flatMap((one) => expanded(values, one.split('.'))) : [];
  const given = (schema?.sensitive ?? [])
    .filter(
      (one) =>
        purposeOf(type, one, get) !== undefined && !schema?.sensitive?.some((inner) => inner.startsWith(`${one}.`)),
    )
    .flatMap((one) => expanded(values, one.split('.')));
  const isPlain = (path: Path): boolean =>
    namesPublicValue(String(path.at(-1))) || String(path.at(-1)).endsWith('_hash');
  const marked = snapshot.sensitive.filter((path) => !isPlain(path) && !isMade(path));
  return [
    ...computed.map((path) => ({ path, isComputed: true, isItself: true })),
    ...given.filter(isGiven).map((path) => ({ path, isItself: true })),
    ...unmarkedPaths(snapshot).map((path) => ({ path, isItself: true })),
    ...marked.filter(isGiven).map((path) => ({ path })),
    ...writtenPaths(catalog, snapshot)
      .filter((path) => !isMade(path) && !(type === 'terraform_data' && DESCRIPTION.test(dotted(path))))
      .map((path) => ({ path })),
  ];
}
