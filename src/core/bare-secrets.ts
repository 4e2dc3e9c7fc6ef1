import type { BoundSecret } from './source';

// A secret that is pasted into JSON or YAML is read back as another: `abc #def` as `abc`.

/** A part of joined text: plain text, or a secret. */
export type Piece = string | Pick<BoundSecret, 'fits'>;

const BARE = '\0';
const STAND_INS = { anywhere: 'x', whole: '\uE000' };
/** A whole value that is not where a value starts: it is in quotes again, or after other text. */
const MISPLACED = /(?<!(^|[\n[{,]|":|([:-]|[&!]\S+)\s)\s*)\uE000/;
const JSON_START = /^\s*(\[\s*)*(\{\s*"[^"]*"\s*:|\[\s*["\0\uE000])/;
/** The first line that is no comment is `key: ...`, perhaps in a list. */
const YAML_START = /^(\s*(#.*|---)\r?\n)*\s*(- +)?["']?(?<key>[\w./-]+)["']?:\s/;
const HTTP_HEADER = /^(authorization|cookie|(proxy|x)-[\w-]+|[\w-]+-(key|token))$/i;

/** A warning if the pieces are plainly JSON or YAML and have a secret that is not escaped for its place. */
export function bareSecretWarnings(pieces: readonly Piece[]): string[] {
  const text = pieces
    .map((piece) => (typeof piece === 'string' ? piece : piece.fits ? STAND_INS[piece.fits] : BARE))
    .join('');
  const key = YAML_START.exec(text)?.groups?.key;
  const isHeader = key !== undefined && /^[A-Z]/.test(key) && HTTP_HEADER.test(key);
  const [isJson, isYaml] = [JSON_START.test(text), key !== undefined && !isHeader];
  if (isJson && text.includes(BARE)) return [warning('JSON', 'a quote, backslash or line break')];
  // One that starts a line of YAML is a piece of the document, not a value.
  if (isYaml && /[^\n]\0/.test(text)) return [warning('YAML', "a ' #', ': ', quote or line break")];
  return (isJson || isYaml) && MISPLACED.test(text) ? [QUOTED_TWICE] : [];
}

const QUOTED_TWICE =
  'puts a quoted secret or a document inside a value of JSON or YAML, where its own quotes would break the value or ' +
  'become part of it. Remove the quotes around it, or join the whole value first and give that .quoted().';

function warning(format: string, trouble: string): string {
  return (
    `puts a secret into ${format} as it is, where ${trouble} in it would change the value or break the document. ` +
    `Build it with SecretValue.${format.toLowerCase()}(...), or give SecretValue.concat the secret as .quoted(), ` +
    'without quotes around it.'
  );
}
