import type { Field } from '../model/resource';
import { type Piece, base64Content, identityOf, isPlaceholder, piecesOf, unwrapped } from '../model/text';
import { type Value, isEmpty, marked, template } from '../model/value';
import { isUnfilled } from './secret';

/** What the kubelet makes of one entry: a login, or why the entry cannot be used. */
export type Credentials =
  | { readonly kind: 'login'; readonly username: Value; readonly password: Value; readonly source: Field }
  /** `auth` is there, and what it holds is not known. */
  | { readonly kind: 'opaque'; readonly source: Field }
  /** Any of these makes the kubelet drop the whole document. */
  | { readonly kind: 'malformed' | 'not-base64' | 'no-colon'; readonly source: Field };

function isText(value: Value): boolean {
  if (value.kind === 'literal') return typeof value.value === 'string' || value.value === null;
  return value.kind !== 'list' && value.kind !== 'object';
}

const hasColon = (piece: Piece): boolean => typeof piece === 'string' && piece.includes(':');

function same(a: Piece | undefined, b: Piece | undefined): boolean {
  if (typeof a !== 'object' || typeof b !== 'object') return a === b;
  return a === b || (identityOf(a) !== undefined && identityOf(a) === identityOf(b));
}

function fromAuth(auth: Field, beside: readonly Piece[]): Credentials {
  // An unknown piece might hold the colon, unless it is the user name or the password.
  const isPlain = (value: Value): boolean =>
    piecesOf(value).every((piece) => typeof piece === 'string' || beside.some((other) => same(piece, other)));
  const decoded = base64Content(auth.value, 'optional');
  const pieces = piecesOf(decoded ?? auth.value);
  const at = pieces.findIndex(hasColon);
  const isComputed = unwrapped(auth.value).kind === 'encoded';
  if (at < 0 && isUnfilled(auth.value) && !isComputed) return { kind: 'opaque', source: auth };
  if (!decoded) {
    const isWrong = at >= 0 || isPlain(auth.value);
    return { kind: isWrong && !isPlaceholder(auth.text ?? '') ? 'not-base64' : 'opaque', source: auth };
  }
  if (at < 0) {
    const inner = unwrapped(decoded);
    const isWrong =
      (inner.kind === 'encoded' && inner.codec === 'base64') || (isPlain(decoded) && !isUnfilled(decoded));
    return { kind: isWrong ? 'no-colon' : 'opaque', source: auth };
  }
  const joint = pieces[at] as string;
  const colon = joint.indexOf(':');
  const [username, secret] = [
    [...pieces.slice(0, at), joint.slice(0, colon)],
    [joint.slice(colon + 1), ...pieces.slice(at + 1)],
  ].map((parts) => marked(template(parts), decoded.marks)) as [Value, Value];
  return { kind: 'login', username, password: secret, source: auth };
}

/** As the kubelet reads an entry: `auth`, where it is set, replaces `username` and `password`. */
export function credentialsOf(entry: Field): Credentials {
  const fields = ['username', 'password', 'auth', 'email'].map((name) => entry.getAnyCase(name));
  const [username, password, auth] = fields as [Field, Field, Field];
  if (entry.value.kind === 'unknown') return { kind: 'opaque', source: entry };
  if (entry.value.kind !== 'object' && !entry.absent) return { kind: 'malformed', source: entry };
  const wrong = fields.find((field) => !isText(field.value));
  if (wrong) return { kind: 'malformed', source: wrong };
  if (!isEmpty(auth.value) && auth.text !== '')
    return fromAuth(
      auth,
      [username, password].flatMap(({ value }) => piecesOf(value)),
    );
  return { kind: 'login', username: username.value, password: password.value, source: password };
}

/** Whether two texts certainly differ, whatever their unknown pieces turn out to be. */
export function differ(a: Value, b: Value): boolean {
  const unknowns = (value: Value): Piece[] => piecesOf(value).filter((piece) => typeof piece !== 'string');
  const [ours, theirs] = [unknowns(a), unknowns(b)];
  if (ours.length !== theirs.length || !ours.every((piece, index) => same(piece, theirs[index]))) return false;
  return !agree(a, b);
}

/** Whether two texts are certainly the same. */
export function agree(a: Value, b: Value): boolean {
  const [left, right] = [piecesOf(a), piecesOf(b)];
  return left.length === right.length && left.every((piece, index) => same(piece, right[index]));
}
