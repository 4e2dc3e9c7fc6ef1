import { Catalog } from './catalog/catalog';
import { UsageError } from './check';
import { credentialsOf } from './docker/credentials';
import { HUB_HOST, HUB_INDEX, parseImage } from './docker/image';
import { describeServer, keyOf, lookUp } from './docker/keyring';
import { CONFIG_KEY, type KubernetesSecret, LEGACY_KEY, contentOf, secretsOf, typeFor } from './docker/secret';
import { InputError } from './limits';
import { DOCKER_CONFIG, type Field, type Resource, type Unit } from './model/resource';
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

/** Why a Secret gives no entry. One that `isFatal` fails the pull, whatever the Pod's other Secrets hold. */
interface Fault {
  readonly reason: string;
  readonly isFatal?: boolean;
}

const CONTENT_FAULTS = {
  unknown: 'is a placeholder or is encrypted',
  'not-json': 'is not a JSON object',
  'not-base64': 'is not base64',
  'encoded-twice': 'is base64-encoded twice',
  'byte-order-mark': 'starts with a byte order mark',
};

function entriesIn({ address }: Resource, document: Field, key: string): Entry[] | Fault {
  const servers = key === LEGACY_KEY ? document : document.getAnyCase('auths');
  if (servers.value.kind !== 'object' && !servers.absent) return { reason: '"auths" is not an object', isFatal: true };
  if (isEmpty(servers.value)) return { reason: 'it has no entry under "auths"' };
  const entries = servers.entries().map(({ key: given, field }, position) => {
    const [server, credentials] = [textOf(given) ?? '', credentialsOf(field)];
    const usable = credentials.kind !== 'login' || !isEmpty(credentials.password);
    return { server, name: describeServer(server, position), usable, kind: credentials.kind };
  });
  const broken = entries.find(({ kind }) => kind !== 'login' && kind !== 'opaque');
  if (broken)
    return { reason: `${broken.name} is malformed, which makes the whole document unreadable`, isFatal: true };
  return entries.map((entry) => ({ ...entry, name: `${entry.name} in ${address}` }));
}

function entriesOf(secret: KubernetesSecret): Entry[] | Fault {
  const key = [CONFIG_KEY, LEGACY_KEY].find((name) => typeFor(name) === secret.body.get('type').text);
  if (!key) return { reason: `its type is not ${typeFor(CONFIG_KEY)}` };
  const section = secret.sections.find(({ field }) => !isEmpty(field.get(key).value));
  if (secret.hidden || !section) return { reason: secret.hidden ?? `it has nothing under the key ${key}` };
  const content = contentOf(section.field.get(key), section.takesBase64);
  if (content.kind === 'document') return entriesIn(secret.resource, content.document, key);
  return { reason: `${key} ${CONTENT_FAULTS[content.kind]}`, isFatal: content.kind !== 'unknown' };
}

function unitsIn(file: string, text: string): Unit[] {
  const format = formatOf(file, text);
  const found = format === 'hcl' ? [] : [...readDataFile(file, text, format, new Catalog())];
  const error = found.find((item) => item instanceof InputError);
  if (error) throw new UsageError(`${file}:${error.line}: This input ${error.message}`);
  return found.flatMap((item) => (typeof item === 'string' || item instanceof InputError ? [] : item));
}

/** Says which entries of the pull secrets in a file the kubelet would try for an image, and why not the others. */
export function explainPull(reference: string, file: string, text: string): Explanation {
  const image = parseImage(reference);
  if (typeof image === 'string') throw new UsageError(`IMAGE is not an image name: ${image}.`);
  const key = file.endsWith(LEGACY_KEY) ? LEGACY_KEY : CONFIG_KEY;
  const read = unitsIn(file, text).flatMap((unit) => [
    ...[...secretsOf(unit)].map((secret) => ({ address: secret.resource.address, entries: entriesOf(secret) })),
    ...unit.resources(DOCKER_CONFIG).map((config) => ({
      address: config.address,
      entries: unit.comment ? { reason: 'JSON has no comments', isFatal: true } : entriesIn(config, config.body, key),
    })),
  ]);
  if (read.length === 0) throw new UsageError(`${file} holds no Kubernetes Secret or Docker config.`);

  const lookup = `The kubelet looks up ${image.host}${image.path}.`;
  const faults = read.flatMap(({ address, entries }) => (Array.isArray(entries) ? [] : { address, ...entries }));
  const fatal = faults
    .filter(({ isFatal }) => isFatal)
    .map(({ address, reason }) => `It cannot read ${address}: ${reason}.`);
  if (fatal.length > 0) {
    const outcome = 'So it fails each pull of a Pod that names that Secret, and tries no other credentials.';
    return { authenticated: false, lines: [lookup, ...fatal, outcome] };
  }
  const { matches, misses } = lookUp(
    read.flatMap(({ entries }) => (Array.isArray(entries) ? entries : [])),
    image,
  );
  const authenticated = matches.some((entry) => entry.usable);
  const isMistaken = image.host !== HUB_HOST && matches.some(({ server }) => keyOf(server)?.host === HUB_INDEX);
  const lines = [
    lookup,
    ...(isMistaken ? [`It takes ${image.host}, which has no dot or port, for a user of Docker Hub.`] : []),
    ...matches.map(
      ({ name, usable }, index) =>
        `${index === 0 ? 'It uses' : 'If that fails, it tries'} ${name}${usable ? '' : ', which has no password'}.`,
    ),
    ...(matches.length === 0
      ? [`No entry matches, so nothing in this file is sent. Add an entry for ${image.host}.`]
      : []),
    ...misses.map(({ entry, reason }) => `It skips ${entry.name}: ${reason}.`),
    ...faults.map(({ address, reason }) => `It ignores ${address}: ${reason}.`),
  ];
  return { authenticated, lines };
}
