import { createReadStream, readFileSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { getBOMEncoding } from 'whatwg-encoding';
import { decodeText } from '../../text-file';
import { InputError, LIMITS, assertSize } from '../limits';

function textFrom(bytes: Buffer): string {
  if (bytes.toString('latin1', 0, 4) === 'PK\x03\x04') {
    throw new InputError('is a saved plan. Check the output of `terraform show -json` on it.');
  }
  const text = decodeText(bytes);
  if (text === undefined || text.includes('\0')) throw new InputError('is not text in UTF-8. Save it so.');
  return text;
}

function unreadable(error: unknown): InputError {
  if (error instanceof InputError) return error;
  return new InputError(`cannot be read (${(error as NodeJS.ErrnoException).code ?? 'unknown error'}).`);
}

/** `keepsMark` leaves a byte order mark at the start, as Terraform's `file` does. */
export function readText(file: string, limit: number, keepsMark = false): string {
  try {
    assertSize(statSync(file).size, limit);
    const bytes = readFileSync(file);
    return (keepsMark && getBOMEncoding(bytes) ? '\ufeff' : '') + textFrom(bytes);
  } catch (error) {
    throw unreadable(error);
  }
}

export function limitOf(file: string): number {
  return /\.ya?ml$/i.test(file) ? LIMITS.yamlBytes : LIMITS.jsonBytes;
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
  return textFrom(Buffer.concat(chunks));
}

/** A path on the command line may be a pipe, as `<(kubectl get ...)` is, whose size nothing tells in advance. */
export async function readNamed(file: string): Promise<string> {
  try {
    if (statSync(file).isFile()) return readText(file, limitOf(file));
    return await readStream(createReadStream(file), LIMITS.jsonBytes);
  } catch (error) {
    throw unreadable(error);
  }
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

export const SKIPPED = new Set(['.terraform', '.terragrunt-cache', 'node_modules', '.git']);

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
