import { UsageError } from './check';
import { type Credentials, credentialsOf } from './docker/credentials';
import { parseImage } from './docker/image';
import { describeServer, lookUp } from './docker/keyring';
import { CONFIG_KEY, type KubernetesSecret, LEGACY_KEY, contentOf, secretsOf, typeFor } from './docker/secret';
import { InputError } from './limits';
import { DOCKER_CONFIG, type Field, type Unit } from './model/resource';
import { textOf } from './model/text';
import { isEmpty } from './model/value';
import { formatOf, readDataFile } from './readers/data-file';

export interface Explanation {
  /** Whether the kubelet would send credentials for the image. */
  readonly authenticated: boolean;
  readonly lines: readonly string[];
}

interface Entry {
  readonly server: string;
  readonly name: string;
  readonly usable: boolean;
}

const CONTENT_FAULTS = {
  unknown: 'is a placeholder or is encrypted',
  'not-json': 'is not a JSON object',
  'not-base64': 'is not base64',
  'encoded-twice': 'is base64-encoded twice',
};

/** The map from servers to credentials, or why the kubelet finds none. */
function serversIn(document: Field, key: string): Field | string {
  const servers = key === LEGACY_KEY ? document : document.getAnyCase('auths');
  return servers.value.kind === 'object' && !isEmpty(servers.value) ? servers : 'it has no entry under "auths"';
}

function serversOf(secret: KubernetesSecret): Field | string {
  const key = [CONFIG_KEY, LEGACY_KEY].find((name) => typeFor(name) === secret.body.get('type').text);
  if (!key) return `its type is not ${typeFor(CONFIG_KEY)}`;
  const section = secret.sections.find(({ field }) => !field.get(key).absent);
  if (secret.hidden || !section) return secret.hidden ?? `it has no key ${key}`;
  const content = contentOf(section.field.get(key), section.takesBase64);
  return content.kind === 'document' ? serversIn(content.document, key) : `${key} ${CONTENT_FAULTS[content.kind]}`;
}

function entriesOf(address: string, servers: Field | string): Entry[] | string {
  if (typeof servers === 'string') return servers;
  const entries = servers.entries().map(({ key, field }, position) => {
    const server = textOf(key) ?? '';
    const credentials: Credentials = credentialsOf(field);
    const usable = credentials.kind === 'login' ? !isEmpty(credentials.password) : true;
    return { server, name: describeServer(server, position), usable, kind: credentials.kind };
  });
  const broken = entries.find(({ kind }) => kind !== 'login' && kind !== 'opaque');
  if (broken) return `${broken.name} is malformed, which makes the whole document unreadable`;
  return entries.map((entry) => ({ ...entry, name: `${entry.name} in ${address}` }));
}

function unitsIn(file: string, text: string): Unit[] {
  const format = formatOf(file, text);
  const found = format === 'hcl' ? [] : [...readDataFile(file, text, format)];
  const error = found.find((item) => item instanceof InputError);
  if (error) throw new UsageError(`${file}:${error.line}: This input ${error.message}`);
  return found.flatMap((item) => (typeof item === 'string' || item instanceof InputError ? [] : item));
}

/** Says which entries of the pull secrets in a file the kubelet would try for an image, and why not the others. */
export function explainPull(reference: string, file: string, text: string): Explanation {
  const image = parseImage(reference);
  if (typeof image === 'string') throw new UsageError(`IMAGE is not an image name: ${image}.`);
  const sources = unitsIn(file, text).flatMap((unit) => [
    ...[...secretsOf(unit)].map((secret) => [secret.resource.address, serversOf(secret)] as const),
    ...unit
      .resources(DOCKER_CONFIG)
      .map(
        ({ address, body }) => [address, serversIn(body, file.endsWith(LEGACY_KEY) ? LEGACY_KEY : CONFIG_KEY)] as const,
      ),
  ]);
  if (sources.length === 0) throw new UsageError(`${file} holds no Kubernetes Secret or Docker config.`);

  const read = sources.map(([address, servers]) => ({ address, entries: entriesOf(address, servers) }));
  const { matches, misses } = lookUp(
    read.flatMap(({ entries }) => (typeof entries === 'string' ? [] : entries)),
    image,
  );
  const authenticated = matches.some((entry) => entry.usable);
  const lines = [
    `The kubelet looks up ${image.host}${image.path}.`,
    ...matches.map(
      ({ name, usable }, index) =>
        `${index === 0 ? 'It uses' : 'If that fails, it tries'} ${name}${usable ? '' : ', which has no password'}.`,
    ),
    ...(matches.length === 0
      ? [`No entry matches, so nothing in this file is sent. Add an entry for ${image.host}.`]
      : []),
    ...misses.map(({ entry, reason }) => `It skips ${entry.name}: ${reason}.`),
    ...read.flatMap(({ address, entries }) =>
      typeof entries === 'string' ? `It ignores ${address}: ${entries}.` : [],
    ),
  ];
  return { authenticated, lines };
}
