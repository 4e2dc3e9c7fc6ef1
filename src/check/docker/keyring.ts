import { HUB_HOST, HUB_INDEX, type Image } from './image';

/** The host and path that the kubelet files a server under. `undefined` when it cannot read the server as a URL. */
export function keyOf(server: string): Image | undefined {
  const [rest = ''] = server.replace(/^https?:\/\//, '').split(/[?#]/, 1);
  const slash = rest.includes('/') ? rest.indexOf('/') : rest.length;
  const host = rest.slice(rest.lastIndexOf('@', slash) + 1, slash);
  // eslint-disable-next-line no-control-regex -- Go's URL parser refuses them.
  if (/[\x00-\x1f\x7f]/.test(server) || /[ %\\^`{|}]/.test(host)) return undefined;
  if (
    !/^\[[^\]]*\](:\d*)?$/.test(host) &&
    (host.startsWith('[') || !/^\d*$/.test(host.includes(':') ? host.slice(host.lastIndexOf(':') + 1) : ''))
  ) {
    return undefined;
  }
  let path: string;
  try {
    path = decodeURIComponent(rest.slice(slash)).replace(/^\/v[12]\//, '/');
  } catch {
    return undefined;
  }
  return { host, path: path === '/' ? '' : path };
}

function split(host: string): { labels: string[]; port: string } {
  const [, name = host, port = ''] = /^\[([^\]]*)\]:(\d*)$/.exec(host) ?? /^([^:[\]]*):(\d*)$/.exec(host) ?? [];
  return { labels: name.split('.'), port };
}

/** Whether a label matches a pattern with `*`, `?` and `[a-z]`, in time that is at most the product of their lengths. */
function globMatches(pattern: string, label: string): boolean {
  let reachable = new Set([0]);
  for (const [token] of pattern.matchAll(/\[[^\]]{0,255}\]|./gs)) {
    const ranges = token.length > 1 ? [...token.slice(1, -1).matchAll(/(.)(?:-(.))?/gs)] : undefined;
    const accepts = (character: string): boolean =>
      ranges?.some(([, low = '', high = low]) => low <= character && character <= high) ??
      (token === '?' || token === character);
    const from = Math.min(...reachable);
    reachable = new Set(
      token === '*'
        ? Array.from({ length: label.length - from + 1 }, (_, index) => from + index)
        : [...reachable].filter((at) => at < label.length && accepts(label.charAt(at))).map((at) => at + 1),
    );
    if (reachable.size === 0) return false;
  }
  return reachable.has(label.length);
}

/** Why the key does not serve the image, or `undefined` when it does. */
function mismatch(key: Image, image: Image): string | undefined {
  const [wanted, actual] = [split(key.host), split(image.host)];
  if (wanted.labels.length !== actual.labels.length) {
    return key.host.includes('*') ? 'a * stands for one label, and the number of labels differs' : 'the host differs';
  }
  if (!wanted.labels.every((label, index) => globMatches(label, actual.labels[index] ?? ''))) {
    return key.host.toLowerCase() === image.host.toLowerCase() ? 'the host differs in case' : 'the host differs';
  }
  if (wanted.port !== actual.port) return 'the port differs (ports are compared as text, and none is not 443)';
  return image.path.startsWith(key.path) ? undefined : "the entry's path is not a prefix of the image's";
}

export interface Lookup<T> {
  /** In the order that the kubelet tries them. */
  readonly matches: readonly T[];
  readonly misses: readonly { readonly entry: T; readonly reason: string }[];
}

/** The entries that the kubelet picks for an image. */
export function lookUp<T extends { readonly server: string }>(entries: readonly T[], image: Image): Lookup<T> {
  const judged = entries.map((entry) => {
    const key = keyOf(entry.server);
    const reason = key ? mismatch(key, image) : 'the kubelet cannot read the server as a URL';
    return { entry, key: key ? key.host + key.path : '', reason };
  });
  const direct = judged.some(({ reason }) => reason === undefined);
  // The kubelet takes any host without a dot or a port, such as localhost, for a user of Docker Hub.
  const mayBeHub = image.host === HUB_HOST || !/[.:]/.test(image.host);
  for (const candidate of judged) {
    if (!mayBeHub || candidate.key !== HUB_INDEX) continue;
    candidate.reason = direct ? "Docker Hub's default entry is used only when no other matches" : undefined;
  }
  // The kubelet sorts its keys in reverse, which puts a longer path before a shorter one.
  const matches = judged
    .filter(({ reason }) => reason === undefined)
    .sort((a, b) => (a.key < b.key ? 1 : a.key > b.key ? -1 : 0));
  return {
    matches: matches.map(({ entry }) => entry),
    misses: judged.flatMap(({ entry, reason }) => (reason === undefined ? [] : { entry, reason })),
  };
}

/** How a message names an entry. Anything but a plain server might be a credential in the wrong place. */
export function describeServer(server: string | undefined, position: number): string {
  const shown = server?.replace(/^([a-zA-Z]+:\/\/)?[^]*@/, '$1') ?? '';
  const isPlain =
    shown.length <= 200 &&
    /^([a-zA-Z]+:\/\/)?(localhost|[\w*-]+(\.[\w*-]+)+|[\w-]+(?=:\d))(:\d+)?(\/[\w./-]*)?$/.test(shown);
  return isPlain ? `the entry for ${shown}` : `entry ${position + 1}`;
}
