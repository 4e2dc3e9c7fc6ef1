import {
  endsSecret,
  namesCredential,
  namesPassword,
  namesPublicFile,
  namesPublicValue,
  soundsSecret,
  words,
} from './names';
import type { Field } from './resource';
import { base64Content, isPlaceholder, piecesOf, unwrapped } from './text';
import type { Marks, Place, Reference, Source, Value } from './value';
import { isEmpty, joinMarks, list, mapEntries, referenceOf, withoutSecret } from './value';

export function literalAt(at: Place | undefined): Source {
  return { kind: 'literal', address: at ? `${at.file}:${at.line}` : '', at };
}

/** How a message names sources. */
export function describeSources(sources: readonly Source[]): string {
  const names = [
    ...new Set(sources.map(({ kind, address }) => (kind === 'literal' ? 'a credential that is written out' : address))),
  ];
  return names.length > 3 ? `${names.slice(0, 3).join(', ')} and more` : names.join(', ');
}

/** A name from the input in quotes, or `fallback` when it is unknown or might be a value in the wrong place. */
export function quoted({ text, value }: Field, fallback: string): string {
  return text !== undefined && !value.marks.secrets && /^[\w.\\[\]/-]{1,120}$/.test(text) ? `"${text}"` : fallback;
}

/** Attributes that say nothing, so that the name of their block tells what they hold. */
const PLAIN_ATTRIBUTES = /^(value|result|data|outputs?|\d+|\*.*)$/;

/** The last step of a reference that says what it is. */
export function nameOf(ref: Reference): string {
  return (
    ref.path.findLast((step) => !PLAIN_ATTRIBUTES.test(step)) ?? ref.address.slice(ref.address.lastIndexOf('.') + 1)
  );
}

/** An ID, a host or the like: what it is put into does not make it a secret. */
export function isPublic(value: Value): boolean {
  if (value.marks.secrets) return false;
  if (value.marks.hash || isEmpty(value)) return true;
  if (value.marks.source?.kind === 'file' && namesPublicFile(value.marks.source.address)) return true;
  if (value.kind === 'literal') return typeof value.value === 'boolean' || isPlaceholder(String(value.value));
  if (value.kind === 'encoded') return isPublic(value.of);
  const ref = referenceOf(value);
  if (!ref)
    return (
      value.kind === 'template' &&
      value.parts.some((part) => typeof part !== 'string') &&
      value.parts.every((part) => typeof part === 'string' || isPublic(part))
    );
  // A resource's attribute that could be a secret has a source.
  return (
    (ref.type !== '' && !value.marks.source) ||
    (value.marks.source?.kind !== 'generator' && namesPublicValue(nameOf(ref)))
  );
}

/** A word that people write where a value is wanted and not used. */
const FILLER =
  /^(true|false|null|none|auto|x+|\*+|-|dummy|todo|tbd|unused|unset|disabled|enabled|required|optional|empty|redacted|n\/a)$|placeholder|(change|replace|update|set)[-_ ]?(me|this|it)|^your[-_ ]|example/i;

export function isFiller(text: string): boolean {
  return text.trim() === '' || isPlaceholder(text) || FILLER.test(text.slice(0, 200));
}

/** A setting, a sentence, a URL, a file, a path in a store, or a hash with its scheme. Base64 has slashes too, but also capitals. */
const NOT_A_CREDENTIAL =
  /^\d{1,5}$|^[/$@<%]|\s|:\/\/|^(arn|urn|secret|env|file):|^(os\.environ|env)[./]|^(\.{1,2}|~)\/|^[a-z][-a-z0-9_.]*(\/[-a-z0-9_.]+)+$|\.(pem|txt|json|p12|key)$|^\{[A-Z0-9]+\}/;

/** Words alone, one of which names a credential: this is the name of a Secret or of its key. */
const isName = (text: string): boolean =>
  /^([A-Za-z]+([_.-][A-Za-z]+)+|[a-z]+[A-Z][a-z]+|password|secret|token|key|apikey)$/.test(text) &&
  /passw|secret|token|key|cred/i.test(text);

/** `rootPassword: my-secret-pw` is a poor password. Among the names of keys, or repeating its own, it is a name. */
function isNameAt(text: string, place: string): boolean {
  if (!isName(text)) return false;
  const [own, given] = [words(place), words(text)];
  const isOwnName = given.lastIndexOf('_') > 0 && own.endsWith(given);
  return !/passw(or)?d$/.test(own) || /secret|key|map|name/.test(own) || isOwnName;
}

/** Formats that are a credential wherever they stand: a private key, a URL with a password, a chat's webhook. */
export function showsCredential(text: string): boolean {
  if (
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s*[\w+/]{20}|hooks\.slack\.com\/services\/T\w{6,20}\/B\w{6,20}\/(?!X{4})\w{20}/.test(
      text,
    )
  )
    return true;
  const password = (/:\/\/[\w.-]{0,64}:([^\s@/:$%{<]{3,128})@[\w-]/.exec(text) ??
    /^[\w-]{1,64}:([^\s@/:$%{<]{3,128})@(?:tcp\(|[\w.-]{1,99}:\d{2,5}(?:\/|$))/.exec(text))?.[1];
  return password !== undefined && !isFiller(password) && !isName(password);
}

/** Whether a value that stands under a credential's name is one. */
export function isCredential(value: Value, name: string): boolean {
  if (value.kind === 'list' || value.kind === 'object' || isPublic(value)) return false;
  const [only, ...rest] = piecesOf(base64Content(value) && value.kind === 'encoded' ? value.of : value);
  if (rest.length > 0 || only === undefined) return false;
  if (typeof only === 'string') {
    const text = only.slice(0, 1000).trim();
    if (/^(admin|root|user)$/.test(text)) return namesPassword(name);
    if (/ur[il]$/i.test(name)) return showsCredential(text);
    return showsCredential(text) || !(isFiller(text) || NOT_A_CREDENTIAL.test(text) || isNameAt(text, name));
  }
  const ref = referenceOf(only);
  const { source } = only.marks;
  if (source && (source.kind !== 'variable' || namesPassword(name))) return true;
  return ref
    ? namesCredential(nameOf(ref)) || (source !== undefined && soundsSecret(nameOf(ref)))
    : source !== undefined && soundsSecret(source.address);
}

/** Whether a value is a secret under a name that may as well be that of a Secret or its key. */
export function isMadeSecret(value: Value, name: string): boolean {
  const { source } = unwrapped(value).marks;
  return (
    source?.kind === 'generator' && unwrapped(value).kind === 'unknown' && endsSecret(name) && !namesPublicValue(name)
  );
}

/** Where a value that its use shows to be a secret was born. */
export function sourcesOf(value: Value, fallback: Source): readonly Source[] {
  const { secrets, partOf, source } = value.marks;
  const ref = referenceOf(value);
  const named = ref?.type ? [ref.address, ...ref.path.filter((step) => /^[\w-]+$/.test(step))].join('.') : undefined;
  return secrets ?? [partOf ?? source ?? (named ? { kind: 'attribute', address: named } : fallback)];
}

function mapLeaves(value: Value, change: (leaf: Value, key?: string) => Value, key?: string): Value {
  if (value.kind === 'object') return mapEntries(value, (entry, name) => mapLeaves(entry.value, change, name ?? key));
  if (value.kind !== 'list') return change(value, key);
  return {
    ...list(
      value.items.map((item) => mapLeaves(item, change, key)),
      value.open,
    ),
    isSet: value.isSet,
  };
}

const withMarks = (value: Value, marks: Marks): Value => ({ ...value, marks: joinMarks(value.marks, marks) });

/** Marks every leaf that may be a secret. `fallback` is the source of what has none. */
export function asSecret(value: Value, fallback: Source): Value {
  return mapLeaves(value, (leaf, key) =>
    isPublic(leaf) || (key !== undefined && namesPublicValue(key))
      ? leaf
      : withMarks(leaf, { secrets: sourcesOf(leaf, fallback) }),
  );
}

/** A value that a local or a template's variable calls a credential is one wherever it goes. */
export function underName(value: Value, name: string, at: Place | undefined): Value {
  return !value.marks.secrets && namesCredential(name) && isCredential(value, name)
    ? asSecret(value, literalAt(at))
    : value;
}

/** People mark a whole object of settings sensitive for the sake of one attribute. */
export function asPartlySecret(value: Value, fallback: Source): Value {
  return mapLeaves(value, (leaf, key) => {
    if (isPublic(leaf) || leaf.marks.secrets) return leaf;
    const secrets = sourcesOf(leaf, fallback);
    if (key === undefined) return withMarks(leaf, { secrets, partOf: secrets[0] });
    return withMarks(leaf, soundsSecret(key) && !namesPublicValue(key) ? { secrets } : { partOf: secrets[0] });
  });
}

export function declassified(value: Value): Value {
  return value.marks.secrets ? mapLeaves(value, (leaf) => ({ ...leaf, marks: withoutSecret(leaf.marks) })) : value;
}
