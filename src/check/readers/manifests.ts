import { LIMITS, tooDeep } from '../limits';
import { DOCKER_CONFIG, Field, type Resource, SECRET_MANIFEST, type Unit } from '../model/resource';
import { fromData } from '../model/text';
import { type DataDocument, type Path, dig, isRecord, placeIn } from './document';

const DOCKER_KEYS = ['auths', 'credsStore', 'credHelpers'];

/** A name that is safe to print: anything else in its place might be a value. */
function nameOf(data: unknown): string {
  const parts = ['namespace', 'name'].map((key) => dig(data, 'metadata', key));
  return parts.filter((part) => typeof part === 'string' && /^[a-z0-9][-.a-z0-9]{0,252}$/.test(part)).join('/');
}

function resourceAt(document: DataDocument, path: Path, type: string, address: string): Resource {
  const at = placeIn(document, path);
  const value = fromData(dig(document.data, ...path), { place: (here) => placeIn(document, here) }, path);
  return { type, address, at, body: new Field(value, at) };
}

function secretsIn(document: DataDocument, data: unknown, path: Path, implied = false): Resource[] {
  if (path.length > LIMITS.nesting) throw tooDeep(document.lineOf([]));
  const kind = dig(data, 'kind');
  if (kind === 'Secret' || (implied && kind === undefined)) {
    // Other APIs have a kind of this name too.
    const isCore = (dig(data, 'apiVersion') ?? 'v1') === 'v1';
    return isCore ? [resourceAt(document, path, SECRET_MANIFEST, `Secret ${nameOf(data)}`.trimEnd())] : [];
  }
  const isList = kind === 'List' || kind === 'SecretList';
  const [items, at] = isList ? [dig(data, 'items'), [...path, 'items']] : [path.length === 0 ? data : undefined, path];
  if (!Array.isArray(items)) return [];
  return items.flatMap((item, index) => secretsIn(document, item, [...at, index], kind === 'SecretList'));
}

/** Whether the data is what Docker writes, or one of the forms that people mistake for it. */
function isDockerConfig(data: unknown): boolean {
  if (!isRecord(data)) return false;
  const isEntry = (key: string): boolean =>
    /^(https?:\/\/)?[\w*-]+[.:]/.test(key) && ['auth', 'password'].some((name) => dig(data, key, name) !== undefined);
  return Object.keys(data).some((key) => DOCKER_KEYS.includes(key) || isEntry(key));
}

/** The Kubernetes Secrets or the Docker config in a document. `undefined` when it holds neither. */
export function readManifests(document: DataDocument, mayBeDockerConfig: boolean): Unit | undefined {
  const isDocker = mayBeDockerConfig && isDockerConfig(document.data);
  const found = isDocker
    ? [resourceAt(document, [], DOCKER_CONFIG, 'Docker config')]
    : secretsIn(document, document.data, []);
  const type = isDocker ? DOCKER_CONFIG : SECRET_MANIFEST;
  return found.length === 0
    ? undefined
    : { origin: 'document', comment: document.comment, resources: (...types) => (types.includes(type) ? found : []) };
}
