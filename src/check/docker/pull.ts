// The pull secrets of a unit, level by level. Each level holds only what the one above it let through.
import { DOCKER_CONFIG, type Field, type Resource, perUnit } from '../model/resource';
import { isPlaceholder, textOf } from '../model/text';
import { type Value, isEmpty } from '../model/value';
import { type Credentials, credentialsOf } from './credentials';
import { describeServer } from './keyring';
import { CONFIG_KEY, type Content, type KubernetesSecret, LEGACY_KEY, type Section } from './secret';
import { contentOf, secretsOf, typeFor } from './secret';

export const CONFIG_FORM = '{"auths": {"SERVER": {"username": "USER", "password": "PASSWORD"}}}';

/** A Secret with the type or a key of a pull secret. */
export interface PullSecret extends KubernetesSecret {
  /** Absent when it is not known. */
  readonly type?: string;
  /** The key that the type calls for. */
  readonly expected?: string;
  readonly found?: { readonly key: string; readonly section: Section };
  /** A section that may yet have the expected key. */
  readonly unsure?: Section;
}

export const pullSecretsOf = perUnit(function* (unit): Generator<PullSecret> {
  const keys = [CONFIG_KEY, LEGACY_KEY];
  for (const secret of secretsOf(unit)) {
    const given = secret.body.get('type');
    const type = given.absent ? 'Opaque' : isPlaceholder(given.text ?? '') ? undefined : given.text;
    const present = keys.flatMap((key) => {
      const section = secret.sections.find(({ field }) => field.entries().some((entry) => textOf(entry.key) === key));
      return section ? { key, section } : [];
    });
    const expected = keys.find((key) => typeFor(key) === type);
    const found = present.find(({ key }) => key === expected) ?? present[0];
    const isMissing = expected !== undefined && found?.key !== expected;
    const unsure = isMissing
      ? secret.sections.find(({ field }) => field.get(expected).value.kind === 'unknown')
      : undefined;
    if (expected || found) yield { ...secret, type, expected, found, unsure };
  }
});

/** Replicators and operators start from an empty document, and say so in an annotation. */
function isManagedElsewhere({ resource, body }: KubernetesSecret, section: Section): boolean {
  const [metadata] = body.blocks('metadata');
  const annotations = metadata?.get('annotations').entries() ?? [];
  return (
    resource.declaration?.ignoresChanges(section.name) === true ||
    metadata?.get('ownerReferences').absent === false ||
    annotations.some(({ key }) => /replicat|reflect/.test(textOf(key) ?? ''))
  );
}

/** The key of a Secret that should hold a Docker config. */
export interface PullKey {
  readonly resource: Resource;
  readonly key: string;
  readonly section: Section;
  readonly field: Field;
  /** How a message names it. */
  readonly label: string;
  readonly content: Content;
  /** Whether something else is going to fill in the document. */
  readonly filledLater: boolean;
}

export const pullKeysOf = perUnit((unit) =>
  pullSecretsOf(unit).flatMap((secret): PullKey[] => {
    if (!secret.found || secret.hidden || secret.unsure) return [];
    const { key, section } = secret.found;
    const field = section.field.get(key);
    const [content, filledLater] = [contentOf(field, section.takesBase64), isManagedElsewhere(secret, section)];
    return [
      { resource: secret.resource, key, section, field, label: `${key} in ${section.name}`, content, filledLater },
    ];
  }),
);

/** A Docker config that is a JSON object. */
export interface PullDocument {
  readonly resource: Resource;
  readonly key: string;
  readonly document: Field;
  readonly auths: Field;
  readonly shape: 'servers' | 'no-auths' | 'unknown' | 'auths-not-object' | 'auths-in-legacy';
  readonly pasted: ReadonlySet<Value>;
  readonly filledLater: boolean;
}

/** A login directly under a key is one level too high, whatever that key turns out to be. */
function isLogin({ value }: Field): boolean {
  const fields = value.kind === 'object' ? [...value.fields] : [];
  return fields.some(([name, entry]) => /^(username|password|auth)$/i.test(name) && entry.value.kind !== 'object');
}

function shapeOf(document: Field, { value: auths }: Field, key: string): PullDocument['shape'] {
  if (key === LEGACY_KEY) return auths.kind === 'object' ? 'auths-in-legacy' : 'servers';
  const isLoose = document.value.kind === 'object' && document.value.loose.length > 0;
  if (isEmpty(auths) || (isLoose && document.entries().every(({ field }) => isLogin(field)))) return 'no-auths';
  return auths.kind === 'unknown' ? 'unknown' : auths.kind === 'object' ? 'servers' : 'auths-not-object';
}

export const pullDocumentsOf = perUnit((unit) =>
  [
    ...pullKeysOf(unit).flatMap(({ content, ...rest }) => (content.kind === 'document' ? { ...rest, ...content } : [])),
    ...unit.resources(DOCKER_CONFIG).map((resource) => {
      const key = resource.at.file.endsWith(LEGACY_KEY) ? LEGACY_KEY : CONFIG_KEY;
      return { resource, key, document: resource.body, pasted: new Set<Value>(), filledLater: false };
    }),
  ].map((one): PullDocument => {
    const auths = one.document.getAnyCase('auths');
    return { ...one, auths, shape: shapeOf(one.document, auths, one.key) };
  }),
);

/** One server with its credentials. */
export interface PullEntry {
  readonly resource: Resource;
  readonly owner: PullDocument;
  readonly server: Value;
  readonly field: Field;
  readonly label: string;
  readonly credentials: Credentials;
}

export const pullEntriesOf = perUnit((unit) =>
  pullDocumentsOf(unit).flatMap((owner) => {
    const servers =
      owner.shape !== 'servers' ? [] : (owner.key === LEGACY_KEY ? owner.document : owner.auths).entries();
    return servers.map(({ key: server, field }, position): PullEntry => {
      const label = describeServer(server.marks.secrets ? undefined : textOf(server), position);
      return { resource: owner.resource, owner, server, field, label, credentials: credentialsOf(field) };
    });
  }),
);

/** The entries in which the kubelet finds a user name and a password, which may be empty. */
export const pullLoginsOf = perUnit((unit) =>
  pullEntriesOf(unit).flatMap(({ credentials, ...entry }) =>
    credentials.kind === 'login' ? { ...entry, ...credentials } : [],
  ),
);
