import { Catalog } from '../catalog/catalog';
import { computedSecrets, isVaultMetadata } from '../catalog/exceptions';
import { namesCredential, namesPublicValue } from '../model/names';
import { type Path, arrayAt, dig, isRecord, textAt } from './document';

/** One resource instance, output or variable as a plan or state records it. */
export interface Snapshot {
  readonly address: string;
  readonly type: string;
  readonly values: unknown;
  /** The paths in `values` that Terraform or the provider marks sensitive. */
  readonly sensitive: readonly Path[];
  /** Where `values` lies in the document. */
  readonly path: Path;
}

export interface Stored {
  readonly snapshot: Snapshot;
  readonly attribute: string;
  readonly path: Path;
}

const CATALOG = new Catalog();
const secretAttributes = (type: string): string[] => [
  ...computedSecrets(CATALOG, type),
  ...(CATALOG.block(type)?.sensitive ?? []),
];

/** Shorter text turns up by chance in values that have nothing to do with the secret. */
const MIN_COPY_LENGTH = 8;

const APP = /azurerm_container_app(_job)?$/;

/** What the Helm provider stores in place of a value that it masks. */
const MASK = '(sensitive value)';

/** Visits the non-empty strings below `data`, except under keys that name something public. */
function eachText(data: unknown, path: Path, visit: (text: string, path: Path) => void): void {
  if (typeof data === 'string') {
    if (data !== '' && data !== MASK) visit(data, path);
  } else if (Array.isArray(data)) {
    data.forEach((item, index) => eachText(item, [...path, index], visit));
  } else if (isRecord(data)) {
    for (const key in data) if (data[key] && !isPublic(key)) eachText(data[key], [...path, key], visit);
  }
}

const publicNames = new Map<string, boolean>();

/** A large state asks about the same few names millions of times. */
function isPublic(name: string): boolean {
  if (publicNames.size > 10_000) publicNames.clear();
  if (!publicNames.has(name)) publicNames.set(name, name === 'type' || namesPublicValue(name));
  return publicNames.get(name) === true;
}

function parsed(text: unknown): unknown {
  try {
    return typeof text === 'string' && text.startsWith('{') ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** Where resources keep secrets whether or not the state marks them, which older versions of Terraform do not. */
function knownPaths({ type, values }: Snapshot): Path[] {
  const inEach = (...list: string[]): Path[] => arrayAt(values, ...list).map((_, index) => [...list, index, 'value']);
  if (type === 'helm_release') return inEach('set_sensitive');
  if (APP.test(type)) return inEach('secret');
  if (type.endsWith('aws_ssm_parameter')) return dig(values, 'type') === 'SecureString' ? [['value']] : [];
  if (type === 'azapi_resource' || type === 'azapi_update_resource')
    return inEach('body', 'value', 'properties', 'configuration', 'secrets').concat(
      inEach('body', 'properties', 'configuration', 'secrets'),
    );
  if (type.endsWith('azapi_resource_action'))
    return /^listSecrets$/i.test(textAt(values, 'action')) ? [['output']] : [];
  if (type === 'kubernetes_manifest') {
    const roots = [['manifest'], ['manifest', 'value']].filter((root) => dig(values, ...root, 'kind') === 'Secret');
    return roots.flatMap((root) => ['data', 'stringData'].map((name) => [...root, name]));
  }
  return secretAttributes(type).map((name) => [name]);
}

function secretPaths(snapshot: Snapshot): Path[] {
  const { type, values, address } = snapshot;
  // Providers mark these whole, although they hold versions, references or plain settings.
  if (type.includes('vault_') && isVaultMetadata(textAt(values, 'path'))) return [];
  if (type.endsWith('aws_ssm_parameter') || APP.test(type)) return knownPaths(snapshot);
  if ((type === 'output' || type === 'variable') && isPublic(address)) return [];
  const marked = snapshot.sensitive.filter(
    (path) => !isPublic(String(path.at(-1))) && !String(path.at(-1)).endsWith('_hash'),
  );
  return [...knownPaths(snapshot), ...marked];
}

function print(path: Path): string {
  const step = (key: string | number): string =>
    typeof key === 'number' ? `[${key}]` : /^[A-Za-z_][\w-]*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
  return path.map(step).join('').replace(/^\./, '');
}

/** Finds the attributes that are secret by their schema or marks, then unmarked copies of their values. */
export function storedSecrets(snapshots: readonly Snapshot[]): Stored[] {
  const found = new Map<string, Stored>();
  const secrets = new Set<string>();
  const keyOf = (snapshot: Snapshot, path: Path): string => `${snapshot.address} ${print(path)}`;
  const add = (snapshot: Snapshot, path: Path): void => {
    if (path.some((_, index) => found.has(keyOf(snapshot, path.slice(0, index + 1))))) return;
    found.set(keyOf(snapshot, path), { snapshot, attribute: print(path), path });
  };

  for (const snapshot of snapshots) {
    for (const path of secretPaths(snapshot).sort((a, b) => a.length - b.length)) {
      const isNamed = secretAttributes(snapshot.type).includes(String(path[0]));
      eachText(dig(snapshot.values, ...path), path, (text, at) => {
        // A revision's digest keeps the mark of the value it was made from.
        if (snapshot.type === 'terraform_data' && /^([0-9a-f]{32,}|\d+)$/.test(text)) return;
        add(snapshot, path);
        // Much else is kept beside a password, and is rightly repeated in plain attributes.
        const key = String(at.at(-1));
        const isItself = at.length === path.length && (isNamed || key === 'value') && !APP.test(snapshot.type);
        if (text.length >= MIN_COPY_LENGTH && (isItself || namesCredential(key))) secrets.add(text);
      });
    }
  }
  for (const snapshot of snapshots) {
    const isHelm = snapshot.type === 'helm_release';
    if (secrets.size === 0 && !isHelm) continue;
    eachText(snapshot.values, [], (text, path) => {
      let isCopy = secrets.has(text);
      // The release's merged values, as JSON: this is where a masking failure shows.
      if (isHelm && path[0] === 'metadata') eachText(parsed(text), [], (inner) => (isCopy ||= secrets.has(inner)));
      if (isCopy) add(snapshot, path);
    });
  }
  return [...found.values()];
}
