import { decodeJson, decodeYaml } from './decode';
import { namesCredential, namesPublicValue, namesStoredSetting, soundsSecret } from './names';
import type { Field } from './resource';
import { isCredential, isFiller, isMadeSecret, isPublic, literalAt, showsCredential, sourcesOf } from './secrecy';
import { base64Content, piecesOf, textOf, textWith } from './text';
import { type Place, type Source, type Value, isEmpty, literal, referenceOf } from './value';

/** A field that holds a secret. */
export interface SecretField {
  readonly field: Field;
  /** The keys that lead to it, without the indexes of lists, and on into documents that are given as text. */
  readonly path: readonly string[];
  readonly sources: readonly Source[];
}

/** What the place of a value says about it. */
export interface Context {
  /** The name that the value stands under. */
  readonly name: string;
  /** `secret`: the place is made for one. `store`: it is made for secrets, and people keep settings there too. */
  readonly holds?: 'secret' | 'store';
}

export function placeOf(field: Field | undefined): Place | undefined {
  return field && (field.at ?? placeOf(field.parent));
}

/** A key that may have a credential after it. Parsing is slow, and most documents have no such key. */
const KEY_IN_TEXT =
  /(pass(w(or)?d)?|pwd|token|key|secret|url|string)["']?([ \t]*:[ \t]*\S|,?\s+"?value"?[ \t]*:)|kind["']?: *["']?Secret\b/i;

/** False when `secretFields` can find nothing in the text, nor take it for a credential's name. */
export function mayHoldCredential(text: string): boolean {
  if (!/pass|pwd|token|secret|key|hook|connection|@/i.test(text)) return false;
  return (
    KEY_IN_TEXT.test(text) ||
    text.includes('=') ||
    showsCredential(text) ||
    (/^[\w.-]{1,99}$/.test(text) && namesCredential(text))
  );
}

/** The JSON or YAML document that a text holds, if one may hide a secret under a key. */
function documentIn(value: Value): Value | undefined {
  if (value.kind === 'encoded') return value.of;
  if (value.kind === 'unknown' || (value.kind === 'literal' && value.marks.secrets)) return undefined;
  const text = textWith(value, () => 'x');
  if (!KEY_IN_TEXT.test(text) || !/^\s*[{[]|:\s/.test(text)) return undefined;
  const json = /^\s*[{[]/.test(text) ? decodeJson(value).result : undefined;
  const document = typeof json === 'object' ? json : decodeYaml(value);
  return document?.kind === 'object' || document?.kind === 'list' ? document : undefined;
}

/** The password of a URL, and what follows `NAME=` in a script or a file of settings where the name is a credential's. */
function assignedIn(value: Value): Value[] {
  const pieces = piecesOf(value);
  const hasScheme = pieces.some((piece) => typeof piece === 'string' && piece.includes('://'));
  return pieces.flatMap((piece, index) => {
    if (typeof piece !== 'string') return [];
    if (showsCredential(piece)) return literal(piece, value.kind === 'literal' ? value.marks : undefined);
    const [after, rest] = [pieces[index + 1], pieces[index + 2]];
    const isLogin = /:$/.test(piece) && typeof rest === 'string' && rest.startsWith('@') && hasScheme;
    if (isLogin && typeof after === 'object' && !isPublic(after) && after.marks.source) return after;
    return [
      ...piece.matchAll(/(?<![\w$-])([\w-]{1,64})(?: ?= ?|(?<=PASSWORD) (?='))(["']?)([^\s"';&]{0,256})/g),
    ].flatMap((match) => {
      const [all, name = '', , text = ''] = match;
      if (!namesCredential(name)) return [];
      const next = match.index + all.length === piece.length ? pieces[index + 1] : undefined;
      const given =
        typeof next === 'object' ? (text ? undefined : next) : /[($`\\[]/.test(text) ? undefined : literal(text);
      return given && isCredential(given, name) ? given : [];
    });
  });
}

/** Text that no one would choose as a setting. */
const looksRandom = (text: string): boolean =>
  /^[\w+/=!@#$%^&*~-]{16,}$/.test(text) && [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(text));

const isBlank = (value: Value, text: string): boolean =>
  isFiller(text) ||
  (text.length < 200 &&
    /^[ -~]+$/.test(textOf(base64Content(value) ?? value) ?? '') &&
    isFiller(textOf(base64Content(value) ?? value) ?? ''));

function isSecretHere(value: Value, { name, holds }: Context): boolean {
  if (holds === undefined)
    return namesCredential(name)
      ? isCredential(value, name)
      : isMadeSecret(value, name.slice(name.lastIndexOf('.') + 1));
  const text = textOf(value);
  if (isPublic(value) || (text !== undefined && holds === 'store' && isBlank(value, text))) return false;
  if (holds === 'secret') return true;
  if (text === undefined) return !namesStoredSetting(name) && (value.marks.source !== undefined || soundsSecret(name));
  return (
    !namesPublicValue(name) &&
    !/^https?:\/\/|^-----BEGIN (CERT|PUBLIC)/.test(text) &&
    (soundsSecret(name) || looksRandom(text.slice(0, 200)))
  );
}

/** Text that only a variable's name or flag made a secret, and that is used as a name or an ID. */
function isOnlyCalledSecret({ marks }: Value, { holds }: Context, path: readonly string[]): boolean {
  const isGuessed = marks.partOf !== undefined || marks.secrets?.every(({ kind }) => kind === 'literal') === true;
  return (
    isGuessed &&
    holds !== 'secret' &&
    /(^|_)(name|id|ids|arn)$/.test(path.at(-1) ?? '') &&
    namesPublicValue(path.at(-1) ?? '')
  );
}

function inText(field: Field, context: Context, path: readonly string[]): SecretField[] {
  const { value } = field;
  if (isOnlyCalledSecret(value, context, path)) return [];
  const ref = referenceOf(value);
  const owner = value.marks.secrets ? undefined : ref?.secretBelow?.(ref.path);
  if (owner) return [{ field, path, sources: [owner] }];
  const document = documentIn(value);
  const isWhole = document?.kind !== 'object' && document?.kind !== 'list';
  const inner = document
    ? secretFields(field.with(document), isWhole ? context : { name: '', holds: context.holds && 'store' }, path)
    : [];
  if (inner.length > 0 || (document && !value.marks.secrets)) return inner;
  const held =
    value.marks.secrets || isSecretHere(value, context) ? [value] : value.kind === 'unknown' ? [] : assignedIn(value);
  if (held.length === 0) return [];
  const fallback = literalAt(placeOf(field));
  return [{ field, path, sources: held.flatMap((part) => sourcesOf(part, fallback)) }];
}

/** The innermost fields that hold a secret: by where the value comes from, or by where it stands. */
export function secretFields(field: Field, context: Context, path: readonly string[] = []): SecretField[] {
  const { value } = field;
  if (isEmpty(value)) return [];
  if (value.kind === 'list') return field.items().flatMap((item) => secretFields(item, context, path));
  if (value.kind !== 'object') return inText(field, context, path);
  // In a list of variables, the name stands beside the value.
  const label = ['name', 'key', 'Name'].map((key) => field.get(key).value).find((name) => !isEmpty(name));
  const isPair = label !== undefined && ['value', 'Value'].some((key) => value.fields.has(key));
  return field.entries().flatMap(({ key, field: child }) => {
    const step = key.marks.secrets ? '*' : (textOf(key) ?? '*');
    const isValue = isPair && /^value$/i.test(step);
    const name = `${context.name}.${isValue ? textWith(label, () => 'x') : step}`;
    const holds = isPair && !isValue ? undefined : isPair ? context.holds : context.holds && 'store';
    const isData = (step === 'data' || step === 'stringData') && field.get('kind').text === 'Secret';
    return secretFields(child, isData ? { name: '', holds: 'store' } : { name, holds }, [...path, step]);
  });
}
