import { readFileSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, assertSize } from '../limits';

/** Text as editors and shells save it: UTF-8 or UTF-16, with or without a byte order mark, with any line ending. */
export function decodeText(bytes: Buffer): string {
  const [first, second] = bytes;
  const little = (first === 0xff && second === 0xfe) || (first !== 0 && second === 0);
  const big = (first === 0xfe && second === 0xff) || (first === 0 && second !== 0);
  const even = bytes.subarray(0, bytes.length - (bytes.length % 2));
  const text = little
    ? even.toString('utf16le')
    : big
      ? Buffer.from(even).swap16().toString('utf16le')
      : bytes.toString();
  const body = text.replace(/^\ufeff+/, '');
  return body.includes('\r') ? body.replace(/\r+\n|\r+/g, '\n') : body;
}

function unreadable(error: unknown): InputError {
  if (error instanceof InputError) return error;
  return new InputError(`cannot be read (${(error as NodeJS.ErrnoException).code ?? 'unknown error'}).`);
}

export function readText(file: string, limit: number): string {
  try {
    assertSize(statSync(file).size, limit);
    return decodeText(readFileSync(file));
  } catch (error) {
    throw unreadable(error);
  }
}

/** The file name under which standard input is reported. */
export const STANDARD_INPUT = '<stdin>';

export async function readStream(stream: AsyncIterable<Buffer | string>, limit: number): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    assertSize((bytes += chunk.length), limit);
    chunks.push(Buffer.from(chunk));
  }
  return decodeText(Buffer.concat(chunks));
}

export interface Listing {
  readonly files: string[];
  readonly folders: string[];
}

/** The names of the regular files and folders in a folder, through links. Broken and looping links are left out. */
export function listFolder(folder: string): Listing {
  const listing: Listing = { files: [], folders: [] };
  for (const entry of readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
    let target: Pick<typeof entry, 'isFile' | 'isDirectory'> = entry;
    try {
      if (entry.isSymbolicLink()) target = statSync(join(folder, entry.name));
    } catch {
      continue;
    }
    if (target.isFile()) listing.files.push(entry.name);
    else if (target.isDirectory()) listing.folders.push(entry.name);
  }
  return listing;
}

const SKIPPED = new Set(['.terraform', '.terragrunt-cache', 'node_modules', '.git']);

/** Each folder below `root` with its files. `seen` holds real paths, so that no link leads to a folder twice. */
export function* walk(root: string, seen: Set<string>): Generator<{ folder: string; files: string[] | InputError }> {
  const pending = [root];
  const linked: string[] = [];
  // Links wait until the end, so that a folder is reported under its own name where it has one.
  for (let folder; (folder = pending.pop() ?? linked.shift()) !== undefined;) {
    try {
      const real = realpathSync.native(folder);
      if (seen.has(real)) continue;
      seen.add(real);
      const listing = listFolder(folder);
      for (const name of listing.folders.reverse()) {
        if (SKIPPED.has(name)) continue;
        const target = realpathSync.native(join(folder, name));
        if (target === join(real, name)) pending.push(join(folder, name));
        else if (!join(real, '/').startsWith(join(target, '/'))) linked.push(join(folder, name));
      }
      yield { folder, files: listing.files };
    } catch (error) {
      yield { folder, files: unreadable(error) };
    }
  }
}
