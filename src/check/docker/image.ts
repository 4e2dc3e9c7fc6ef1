export interface Image {
  readonly host: string;
  /** Starts with a slash. Has neither tag nor digest. */
  readonly path: string;
}

export const HUB_HOST = 'docker.io';
export const HUB_INDEX = 'index.docker.io';

const MAX_LENGTH = 1024;
const LABEL = '[a-zA-Z0-9]([a-zA-Z0-9-]*[a-zA-Z0-9])?';
const HOST = new RegExp(`^(${LABEL}(\\.${LABEL})*|\\[[a-fA-F0-9:]+\\])(:[0-9]+)?$`);
const COMPONENT = /^[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*$/;
const DIGEST = /^(sha256:[a-f0-9]{64}|sha384:[a-f0-9]{96}|sha512:[a-f0-9]{128})$/;

/** Expands an image's name as the kubelet does before it looks for credentials. Gives the reason if it is no name. */
export function parseImage(reference: string): Image | string {
  if (reference.length > MAX_LENGTH) return 'it is too long';
  if (reference.includes('://')) return 'an image name has no scheme';
  if (/^[a-f0-9]{64}$/.test(reference)) return 'it is an image ID';
  const [tagged = '', ...digests] = reference.split('@');
  if (digests.length > 1 || !digests.every((digest) => DIGEST.test(digest))) return 'its digest is malformed';
  const parts = tagged.replace(/:\w[\w.-]{0,127}$/, '').split('/');
  const [first = ''] = parts;
  const hasHost = parts.length > 1 && (first === 'localhost' || /[.:A-Z]/.test(first));
  const host = hasHost && first !== HUB_INDEX ? first : HUB_HOST;
  const components = parts.slice(hasHost ? 1 : 0);
  if (host === HUB_HOST && components.length === 1) components.unshift('library');
  if (!HOST.test(host)) return 'its registry is not a host name';
  if (!components.every((component) => COMPONENT.test(component))) {
    return 'its repository must be lower-case letters, digits and separators, followed by at most one tag';
  }
  const path = components.join('/');
  return path.length > 255 ? 'it is too long' : { host, path: `/${path}` };
}
