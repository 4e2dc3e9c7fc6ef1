/** How a file was encrypted, as in the `--input-type` of sops. */
export enum SopsFormat {
  /** A YAML document. */
  YAML = 'yaml',
  /** A JSON document. */
  JSON = 'json',
  /** A .env file. */
  DOTENV = 'dotenv',
  /** An INI file. */
  INI = 'ini',
  /** One value without fields, such as a private key. */
  BINARY = 'binary',
}

const EXTENSIONS: Readonly<Record<string, SopsFormat>> = {
  '.yaml': SopsFormat.YAML,
  '.yml': SopsFormat.YAML,
  '.json': SopsFormat.JSON,
  '.env': SopsFormat.DOTENV,
  '.ini': SopsFormat.INI,
};

export function formatOfName(path: string): SopsFormat | undefined {
  return Object.entries(EXTENSIONS).find(([extension]) => path.endsWith(extension))?.[1];
}

/** A pattern for one string in what `jsonencode` gives. */
export const JSON_STRING = String.raw`"(?:[^"\\]|\\.)*"`;
