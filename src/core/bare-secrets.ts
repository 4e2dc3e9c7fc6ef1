// A secret that is pasted into JSON or YAML is read back as another: `abc #def` as `abc`.

/** A part of joined text: plain text, or a secret that is escaped or not. */
export type Piece = string | { readonly isEscaped: boolean };

const BARE = '\0';
const JSON_START = /^\s*(\[\s*)*(\{\s*"[^"]*"\s*:|\[\s*["\0])/;
/** The first line that is no comment is `key: ...`, perhaps in a list. */
const YAML_START = /^(\s*(#.*|---)\r?\n)*\s*(- +)?["']?(?<key>[\w./-]+)["']?:\s/;
const HTTP_HEADER = /^(authorization|cookie|(proxy|x)-[\w-]+|[\w-]+-(key|token))$/i;

/** A warning if the pieces are plainly JSON or YAML and have a secret that is not escaped. */
export function bareSecretWarnings(pieces: readonly Piece[]): string[] {
  const text = pieces.map((piece) => (typeof piece === 'string' ? piece : piece.isEscaped ? 'x' : BARE)).join('');
  const key = YAML_START.exec(text)?.groups?.key;
  const isHeader = key !== undefined && /^[A-Z]/.test(key) && HTTP_HEADER.test(key);
  // One that starts a line of YAML is a piece of the document, not a value.
  const isInYaml = key !== undefined && !isHeader && /[^\n]\0/.test(text);
  if (JSON_START.test(text) && text.includes(BARE)) return [warning('JSON', 'a quote, backslash or line break')];
  return isInYaml ? [warning('YAML', "a ' #', ': ', quote or line break")] : [];
}

function warning(format: string, trouble: string): string {
  return (
    `puts a secret into ${format} as it is, where ${trouble} in it would change the value or break the document. ` +
    `Build it with SecretValue.${format.toLowerCase()}(...), or give SecretValue.concat the secret as .quoted(), ` +
    'without quotes around it.'
  );
}
